"""A question on which of two named things is better, however it is put: "A or B?", "is A worth the extra over B?"."""

from itertools import groupby, pairwise, takewhile

from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.references import Absent, point_at
from shelftalk.interpreters.rules.senses import (
    Amount,
    Cue,
    Name,
    Position,
    Span,
    Stance,
    Value,
    Word,
    attribute_of,
    stance_of,
    touching,
)
from shelftalk.interpreters.rules.spelling import corrected
from shelftalk.interpreters.rules.tagging import resolve, tag
from shelftalk.interpreters.rules.vocabulary import vocabulary_of
from shelftalk.interpreters.rules.wordlist import found_in, text_of
from shelftalk.products import BRAND, CATEGORY, MODEL, USE_CASE
from shelftalk.state.commands import Command, Describe
from shelftalk.text.dictionary import is_english
from shelftalk.text.files import word_list
from shelftalk.text.tokens import tokenise
from shelftalk.text.words import terms

MOST = 4
_BETWEEN = ("or", "against", "over")


def rivalry(message: str, context: Context) -> list[Command]:
    tokens = tokenise(message)
    cues = [text_of(tokens[start:end]).lower() for start, end in found_in(tokens, "other.rivalry")]
    is_opposed = any(token.term == "against" for token in tokens)
    if not (cues or is_opposed or ("?" in message and any(token.term in _BETWEEN for token in tokens))):
        return []
    vocabulary = vocabulary_of(context.profile)
    spans = resolve(tag(corrected(tokens, vocabulary), vocabulary), context)
    cues += ["against"] * _are_set_against(spans)
    is_asked = "?" in message or any(span.sense is Cue.WHICH for span in spans[:-1])
    is_faint = not is_asked and set(cues) <= set(word_list("errands.words.weak_rivalry"))
    if is_faint or any(map(_steers_a_search, spans)) or _is_on_policy(spans):
        return []
    names = _names(spans, context)
    wants = any(
        stance_of(span.sense) in (Stance.WANT, Stance.NEED) or span.sense in (Cue.STOCKED, Cue.ANY)
        for span in takewhile(lambda own: not _is_a_make(own), spans)
    )
    # With no word of comparing, it takes two particular products, and no wish to see any.
    is_bare = wants or any(context.facet(BRAND).matching(name) for name in names)
    if not 2 <= len(names) <= MOST or (not cues and is_bare):
        return []
    senses = [span.sense for span in spans]
    attributes = [own.attribute for own in senses if isinstance(own, Name) and context.facet(own.attribute).is_ordered]
    purposes = [value for own in senses if isinstance(own, Value) and own.attribute == USE_CASE for value in own.values]
    return [Describe(aspect="compare", names=names, attributes=list(dict.fromkeys(attributes)), values=purposes)]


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
    return any(own.sense is Cue.POLICY and before.sense is not Cue.OWNER for before, own in pairwise(spans))


def _names(spans: list[Span], context: Context) -> list[str]:
    """Each run of words that starts with a brand, a line or a word from a title, as far as it goes on naming."""

    def may_name(span: Span) -> bool:
        if span.text.lower() == "v":
            return False
        is_bare = isinstance(span.sense, Amount) and not span.sense.currencies
        is_titled = isinstance(span.sense, Word | Value) or (span.marked and span.sense is Cue.FILLER)
        return is_bare or (
            is_titled and all(context.in_a_title((word,)) for word in terms(span.text.removesuffix("s")))
        )

    names: list[str] = []
    for is_name, group in groupby(spans, key=lambda span: _is_a_make(span) or may_name(span)):
        run = list(group)
        start = next((n for n, span in enumerate(run) if _is_a_make(span) or _is_proper(run, n, context)), len(run))
        for end in range(len(run), start, -1) if is_name else ():
            name = "".join(("" if span.glued else " ") + span.text for span in run[start:end]).strip()
            if not isinstance(point_at(name, context), Absent):
                names.append(name)
                break
    # "Dell" adds nothing to "Dell XPS".
    whole = [
        name for name in names if not any(set(terms(name)) < set(terms(other)) for other in names if " " not in name)
    ]
    return list({terms(name): name for name in whole}.values())


def _is_a_make(span: Span) -> bool:
    return isinstance(span.sense, Value) and span.sense.attribute in (BRAND, MODEL)


def _is_proper(run: list[Span], index: int, context: Context) -> bool:
    span = run[index]
    is_rare = context.profile.share(terms(span.text)) < 0.1
    names_a_kind = attribute_of(touching(run, index, 1)) == CATEGORY and context.profile.share(terms(span.text)) < 0.01
    return isinstance(span.sense, Word) and is_rare and (span.marked or names_a_kind or not is_english(span.text))
