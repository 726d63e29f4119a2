"""A question about products, as a command."""

from shelftalk.catalog_db.facets import Facet
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.forms import match, matches, substances_in, things_in
from shelftalk.interpreters.rules.routing import Ask, is_question
from shelftalk.interpreters.rules.senses import (
    Cue,
    Degree,
    Mention,
    Name,
    Position,
    Quality,
    Related,
    Sense,
    Value,
    Word,
    attribute_of,
    compares,
    is_a_value_of,
    of_type,
    places_in,
)
from shelftalk.interpreters.rules.wordlist import says
from shelftalk.products import BRAND, CATEGORY, FEATURE, INGREDIENT_LIST, MATERIAL, MODEL, PRICE, SALE, USE_CASE
from shelftalk.state.commands import Aspect, Describe
from shelftalk.state.turn import Intent
from shelftalk.text.files import bundled
from shelftalk.text.words import terms

MOST_CHECKED = 4


def inquiry(ask: Ask, context: Context) -> Describe:
    is_on_stock = bool(match("questions.on_stock", ask.text)) and not says(ask.text, "words.on_contents")
    senses, question = _asked_about(ask, context, is_on_stock=is_on_stock), _question(ask)
    attributes = [name for name in dict.fromkeys(map(attribute_of, senses)) if name not in ("", FEATURE, USE_CASE)]
    aspect = _aspect(ask, attributes)
    if not aspect and is_on_stock and not ask.has_any(Word):
        aspect = "stock"
    return Describe(
        positions=list(map(context.from_the_top, places_in(senses))),
        attributes=_with_the_price(attributes, ask),
        values=_values(senses),
        aspect=aspect,
        question="" if _is_open(ask, senses) else question,
        contains=[] if aspect else _contents_asked(question, context),
        which=_which(ask),
    )


def _asked_about(ask: Ask, context: Context, *, is_on_stock: bool) -> list[Sense]:
    """Its senses, less those that only seem to name an attribute."""
    senses = ask.senses
    if not (is_on_stock or ask.has(Cue.WHICH)):  # "does it run small?" asks for no size
        senses = [sense for sense in senses if not _is_a_choice(context.facet(attribute_of(sense)))]
    if ask.has(Cue.WITH) or says(ask.text, "relations.compatible_with"):  # "does it work with a Mac?" asks for no brand
        senses = [sense for sense in senses if attribute_of(sense) not in (BRAND, MODEL)]
    return senses if _asks_what_it_is(ask) else _less_the_kinds(senses)


def _asks_what_it_is(ask: Ask) -> bool:
    """ "Is it a tablet?"."""
    return any(clause.senses[0] is Cue.VERB and len(clause.things) == 1 for clause in ask.clauses)


def _less_the_kinds(senses: list[Sense]) -> list[Sense]:
    return [sense for sense in senses if not is_a_value_of(sense, CATEGORY)]


def _values(senses: list[Sense]) -> list[str]:
    named = [name for value in of_type(senses, Value) for name in value.values]
    return [*named, *(related.which for related in of_type(senses, Related))]


def _with_the_price(attributes: list[str], ask: Ask) -> list[str]:
    if match("picking.on_sale", ask.text):
        return [SALE]
    asks_the_price = "how much" in ask.text.lower() and not (attributes or ask.has_any(Word))
    return [PRICE] if asks_the_price else attributes


def _is_open(ask: Ask, senses: list[Sense]) -> bool:
    """Whether it asks nothing in particular: "tell me about it", "the Stefan looks nice"."""
    if not any(map(is_question, ask.clauses)) and not says(ask.text, "words.questioning"):
        return True
    if ask.has_any(Word | Value | Name | Quality):
        return False
    is_asked = ask.has(Cue.WH) or any(clause.asked for clause in ask.clauses)
    return ask.has(Cue.DETAILS) or not is_asked or len(senses) < 4


def _which(ask: Ask) -> str:
    if mentions := of_type(ask.senses, Mention):
        return mentions[0].which
    if ask.has_any(Position):
        return ""
    if ask.has(Cue.THEM, Cue.WHICH):
        return "them"
    return "it" if ask.has(Cue.IT, Cue.DETAILS) and ask.intent is not Intent.COMPARE else ""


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
    named = [thing for found in matches("questions.on_contents", question) for thing in things_in(found)]
    known = substances_in(question, context.profile, or_materials=True)
    asked = (
        [thing for found in matches("questions.on_known", question, known) for thing in things_in(found)]
        if known
        else []
    )
    diets = bundled("goods")["questions"]["diets"] if context.facet(INGREDIENT_LIST).values else {}
    asked += (diets[word] for word in terms(question) if word in diets)
    return list(dict.fromkeys(asked or named))[:MOST_CHECKED]


def _aspect(ask: Ask, attributes: list[str]) -> Aspect | None:
    if ask.has_any(Related):
        return "fits"
    graded = next(filter(compares, ask.senses), None)
    if graded and (ask.has(Cue.WHICH, Cue.THEM) or len(places_in(ask.senses)) > 1):
        return "best" if graded.direction == "high" else "least"
    return "compare" if _is_a_comparison(ask) and not attributes else None


def _is_a_comparison(ask: Ask) -> bool:
    asks_the_better = any(degree.direction == "better" for degree in of_type(ask.senses, Degree))
    return ask.intent is Intent.COMPARE or (ask.has(Cue.WHICH, Cue.WH) and asks_the_better)
