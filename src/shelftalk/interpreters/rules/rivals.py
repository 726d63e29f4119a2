"""A question on which of two named things is better, however it is put: "A or B?", "is A worth the extra over B?"."""

from itertools import groupby, islice, pairwise, takewhile

from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.references import Absent, point_at
from shelftalk.interpreters.rules.senses import (
    Amount,
    Cue,
    Name,
    Position,
    Sense,
    Span,
    Stance,
    Value,
    Word,
    attribute_of,
    is_asking,
    of_type,
    stance_of,
    touching,
    values_of,
)
from shelftalk.interpreters.rules.spelling import corrected
from shelftalk.interpreters.rules.tagging import resolve, tag
from shelftalk.interpreters.rules.vocabulary import vocabulary_of
from shelftalk.interpreters.rules.wordlist import Run, found_in, text_of
from shelftalk.products import BRAND, CATEGORY, MODEL, USE_CASE
from shelftalk.state.commands import Command, Describe
from shelftalk.text.dictionary import is_english
from shelftalk.text.files import word_list
from shelftalk.text.tokens import tokenise
from shelftalk.text.words import terms

MOST, MOST_TRIED = 4, 8  # names
LONGEST_NAME = 12  # spans
_BETWEEN = ("or", "against", "over")


def rivalry(message: str, context: Context) -> list[Command]:
    tokens = tokenise(message)
    cues = [text_of(tokens[start:end]).lower() for start, end in found_in(tokens, "other.rivalry")]
    if not (cues or _has_a_link(message, tokens)):
        return []
    vocabulary = vocabulary_of(context.profile)
    spans = resolve(tag(corrected(tokens, vocabulary), vocabulary), context)
    if _are_set_against(spans):
        cues.append("against")
    if _is_something_else(message, spans, cues):
        return []
    names = _names(spans, context)
    if not 2 <= len(names) <= MOST or not (cues or _are_particular(names, spans, context)):
        return []
    return [_comparing(names, [span.sense for span in spans], context)]


def _has_a_link(message: str, tokens: Run) -> bool:
    links = _BETWEEN if "?" in message else ("against",)
    return any(token.term in links for token in tokens)


def _is_something_else(message: str, spans: list[Span], cues: list[str]) -> bool:
    is_asked = "?" in message or any(span.sense is Cue.WHICH for span in spans[:-1])
    is_faint = not is_asked and set(cues) <= set(word_list("errands.words.weak_rivalry"))
    return is_faint or any(map(_steers_a_search, spans)) or _is_on_policy(spans)


def _are_particular(names: list[str], spans: list[Span], context: Context) -> bool:
    """With no word of comparing, it takes two particular products, and no wish to see any."""
    lead = takewhile(lambda span: not _is_a_make(span), spans)
    wants = any(is_asking(span.sense) or span.sense is Cue.ANY for span in lead)
    return not wants and not context.facet(BRAND).matching(*names)


def _comparing(names: list[str], senses: list[Sense], context: Context) -> Describe:
    measures = (name.attribute for name in of_type(senses, Name) if context.facet(name.attribute).is_ordered)
    return Describe(
        aspect="compare", names=names, attributes=list(dict.fromkeys(measures)), values=values_of(senses, USE_CASE)
    )


def _are_set_against(spans: list[Span]) -> bool:
    """ "The Air against the XPS", unlike "I am against HP"."""
    named = [span for span in spans if span.sense is not Cue.THE]
    triples = zip(named, named[1:], named[2:], strict=False)
    return any(word.text.lower() == "against" and _is_a_make(one) and _is_a_make(other) for one, word, other in triples)


def _steers_a_search(span: Span) -> bool:
    is_a_sum = isinstance(span.sense, Amount) and bool(span.sense.currencies)
    refuses = stance_of(span.sense) in (Stance.AVOID, Stance.INDIFFERENT) and span.text.lower() not in (
        "against",
        "no",
        "nothing",
        "besides",
    )
    return is_a_sum or refuses or isinstance(span.sense, Position)


def _is_on_policy(spans: list[Span]) -> bool:
    return any(span.sense is Cue.POLICY and before.sense is not Cue.OWNER for before, span in pairwise(spans))


def _names(spans: list[Span], context: Context) -> list[str]:
    """Each run of words that starts with a brand, a line or a word from a title, as far as it goes on naming."""
    runs = (list(run) for may_name, run in groupby(spans, key=lambda span: _may_name(span, context)) if may_name)
    found = (name for run in runs if (name := _name_in(run, context)))
    names = list(islice(found, MOST_TRIED))
    whole = (name for name in names if not _adds_nothing(name, names))
    return list({terms(name): name for name in whole}.values())


def _may_name(span: Span, context: Context) -> bool:
    if _is_a_make(span):
        return True
    if isinstance(span.sense, Amount):
        return not span.sense.currencies
    may_be_titled = isinstance(span.sense, Word | Value) or (span.marked and span.sense is Cue.FILLER)
    if not may_be_titled or span.text.lower() == "v":
        return False
    return all(context.in_a_title((word,)) for word in terms(span.text.removesuffix("s")))


def _name_in(run: list[Span], context: Context) -> str:
    start = next((n for n, span in enumerate(run) if _is_a_make(span) or _is_proper(run, n, context)), len(run))
    for end in range(min(len(run), start + LONGEST_NAME), start, -1):
        name = "".join(("" if span.glued else " ") + span.text for span in run[start:end]).strip()
        if not isinstance(point_at(name, context), Absent):
            return name
    return ""


def _adds_nothing(name: str, names: list[str]) -> bool:
    """As "Dell" does to "Dell XPS"."""
    return " " not in name and any(set(terms(name)) < set(terms(other)) for other in names)


def _is_a_make(span: Span) -> bool:
    return isinstance(span.sense, Value) and span.sense.attribute in (BRAND, MODEL)


def _is_proper(run: list[Span], index: int, context: Context) -> bool:
    span = run[index]
    is_rare = context.profile.share(terms(span.text)) < 0.1
    names_a_kind = attribute_of(touching(run, index, 1)) == CATEGORY and context.profile.share(terms(span.text)) < 0.01
    return isinstance(span.sense, Word) and is_rare and (span.marked or names_a_kind or not is_english(span.text))
