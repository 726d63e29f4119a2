"""A question about products, as a command."""

from itertools import groupby

from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.routing import Ask
from shelftalk.interpreters.rules.senses import Cue, Mention, Position, Quality, Related, Value, Word, attribute_of
from shelftalk.interpreters.rules.wordlist import has
from shelftalk.products import FEATURE, PRICE, USE_CASE
from shelftalk.state.commands import Aspect, Describe
from shelftalk.state.turn import Intent
from shelftalk.text.tokens import tokenise


def inquiry(ask: Ask, context: Context) -> Describe:
    senses, count = ask.senses, len(context.memory.listing.variant_ids)
    places = [n if n > 0 else count + 1 + n for sense in senses if isinstance(sense, Position) for n in sense.places]
    attributes = [name for name in dict.fromkeys(map(attribute_of, senses)) if name and name not in (FEATURE, USE_CASE)]
    asks_the_price = "how much" in ask.text.lower() and not attributes
    aspect = _aspect(ask, attributes)
    values = [value for sense in senses if isinstance(sense, Value) for value in sense.values]
    values += [sense.which for sense in senses if isinstance(sense, Related)]
    is_single = ask.has(Cue.IT, Cue.DETAILS) and not ask.has(Cue.THEM, Cue.WHICH) and ask.intent is not Intent.COMPARE
    mentioned = next((sense.which for sense in senses if isinstance(sense, Mention)), "")
    return Describe(
        positions=places,
        attributes=[*attributes, *[PRICE] * asks_the_price],
        values=values or ([] if attributes or aspect or asks_the_price else _loose_words(ask)),
        aspect=aspect,
        which=mentioned or ("" if places else "it" if is_single else "them" if ask.has(Cue.THEM, Cue.WHICH) else ""),
    )


def _aspect(ask: Ask, attributes: list[str]) -> Aspect | None:
    graded = next((sense for sense in ask.senses if isinstance(sense, Quality) and sense.grade != "plain"), None)
    several = sum(len(sense.places) for sense in ask.senses if isinstance(sense, Position)) > 1
    is_choice = ask.has(Cue.WHICH, Cue.WH) and any(getattr(sense, "direction", "") == "better" for sense in ask.senses)
    if any(isinstance(sense, Related) for sense in ask.senses):
        return "fits"
    if graded and (ask.has(Cue.WHICH, Cue.THEM) or several):
        return "best" if graded.direction == "high" else "least"
    if (ask.intent is Intent.COMPARE and not attributes) or (is_choice and not attributes):
        return "compare"
    return (
        "stock"
        if has(tokenise(ask.text), "aspects.stock") and not ("how many" in ask.text.lower() and attributes)
        else None
    )


def _loose_words(ask: Ask) -> list[str]:
    """What is asked about and has no attribute: "is it dishwasher safe?"."""
    runs = []
    for clause in ask.clauses if not ask.has(Cue.DETAILS) else ():
        for is_word, spans in groupby(clause.spans, key=lambda span: isinstance(span.sense, Word)):
            runs += [" ".join(span.text for span in spans).lower()] * (
                is_word and (clause.asked or clause.senses[0] is Cue.VERB)
            )
    return [run[:60] for run in runs[:3]]
