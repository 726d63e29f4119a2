"""A question about products, as a command."""

from shelftalk.catalog_db.facets import Facet
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.forms import match, matches, substances_in, things_in
from shelftalk.interpreters.rules.routing import Ask, is_question
from shelftalk.interpreters.rules.senses import (
    Cue,
    Mention,
    Name,
    Position,
    Quality,
    Related,
    Value,
    Word,
    attribute_of,
)
from shelftalk.interpreters.rules.wordlist import says
from shelftalk.products import BRAND, CATEGORY, FEATURE, INGREDIENT_LIST, MATERIAL, MODEL, PRICE, SALE, USE_CASE
from shelftalk.state.commands import Aspect, Describe
from shelftalk.state.turn import Intent
from shelftalk.text.files import bundled
from shelftalk.text.words import terms

MOST_CHECKED = 4


def inquiry(ask: Ask, context: Context) -> Describe:
    senses, count, question = ask.senses, len(context.memory.listing.variant_ids), _question(ask)
    has_words = any(isinstance(sense, Word) for sense in senses)
    is_on_stock = bool(match("questions.on_stock", ask.text)) and not says(ask.text, "words.on_contents")
    if not (is_on_stock or ask.has(Cue.WHICH)):  # "does it run small?" asks for no size
        senses = [own for own in senses if not _is_a_choice(context.facet(attribute_of(own)))]
    if ask.has(Cue.WITH) or says(ask.text, "relations.compatible_with"):  # "does it work with a Mac?" asks for no brand
        senses = [own for own in senses if attribute_of(own) not in (BRAND, MODEL)]
    if not any(clause.senses[0] is Cue.VERB and len(clause.things) == 1 for clause in ask.clauses):  # "is it a tablet?"
        senses = [own for own in senses if not (isinstance(own, Value) and own.attribute == CATEGORY)]
    places = [n if n > 0 else count + 1 + n for sense in senses if isinstance(sense, Position) for n in sense.places]
    attributes = [name for name in dict.fromkeys(map(attribute_of, senses)) if name and name not in (FEATURE, USE_CASE)]
    asks_the_price = "how much" in ask.text.lower() and not (attributes or has_words)
    is_on_sale = bool(match("picking.on_sale", ask.text))
    aspect = _aspect(ask, attributes) or ("stock" if is_on_stock and not has_words else None)
    values = [value for sense in senses if isinstance(sense, Value) for value in sense.values]
    values += [sense.which for sense in senses if isinstance(sense, Related)]
    is_single = ask.has(Cue.IT, Cue.DETAILS) and not ask.has(Cue.THEM, Cue.WHICH) and ask.intent is not Intent.COMPARE
    mentioned = next((sense.which for sense in senses if isinstance(sense, Mention)), "")
    is_open = not any(isinstance(own, Word | Value | Name | Quality) for own in ask.senses)
    is_open = is_open and (
        ask.has(Cue.DETAILS) or not any(clause.asked or clause.has(Cue.WH) for clause in ask.clauses) or len(senses) < 4
    )
    is_open |= not any(map(is_question, ask.clauses)) and not says(
        ask.text, "words.questioning"
    )  # "the Stefan looks nice"
    return Describe(
        positions=places,
        attributes=[SALE] if is_on_sale else [*attributes, *[PRICE] * asks_the_price],
        values=values,
        aspect=aspect,
        question="" if is_open else question,
        contains=[] if aspect else _contents_asked(question, context),
        which=mentioned or ("" if places else "it" if is_single else "them" if ask.has(Cue.THEM, Cue.WHICH) else ""),
    )


def _is_a_choice(facet: Facet) -> bool:
    return facet.attribute.option and facet.role != MATERIAL


def _question(ask: Ask) -> str:
    """Without the product's name, which says nothing of what is asked."""
    words = (
        " ".join("it" if isinstance(span.sense, Position | Mention) else span.text for span in clause.spans)
        for clause in ask.clauses
    )
    return ", ".join(words).replace("the it", "it")


def _contents_asked(question: str, context: Context) -> list[str]:
    named = [own for found in matches("questions.on_contents", question) for own in things_in(found)]
    known = substances_in(question, context.profile, or_materials=True)
    asked = (
        [own for found in matches("questions.on_known", question, known) for own in things_in(found)] if known else []
    )
    diets = bundled("goods")["questions"]["diets"] if context.facet(INGREDIENT_LIST).values else {}
    asked += (diets[word] for word in terms(question) if word in diets)
    return list(dict.fromkeys(asked or named))[:MOST_CHECKED]


def _aspect(ask: Ask, attributes: list[str]) -> Aspect | None:
    graded = next((sense for sense in ask.senses if isinstance(sense, Quality) and sense.grade != "plain"), None)
    several = sum(len(sense.places) for sense in ask.senses if isinstance(sense, Position)) > 1
    is_choice = ask.has(Cue.WHICH, Cue.WH) and any(getattr(sense, "direction", "") == "better" for sense in ask.senses)
    if any(isinstance(sense, Related) for sense in ask.senses):
        return "fits"
    if graded and (ask.has(Cue.WHICH, Cue.THEM) or several):
        return "best" if graded.direction == "high" else "least"
    return "compare" if (ask.intent is Intent.COMPARE or is_choice) and not attributes else None
