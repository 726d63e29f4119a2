"""From tokens to spans, each with the one sense that its neighbours support."""

import re

from shelftalk.interpreters.rules.amounts import read_amount, read_position
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.senses import (
    ENDS,
    STEPS,
    Amount,
    Attitude,
    Comparator,
    Cue,
    Degree,
    Name,
    Position,
    Quality,
    Sense,
    Span,
    Stance,
    Value,
    Word,
    attribute_of,
    possible_senses,
    sense_beside,
    stance_of,
    text_at,
    touching,
)
from shelftalk.interpreters.rules.value_fit import value_fit
from shelftalk.interpreters.rules.vocabulary import LONGEST_PHRASE, Vocabulary, vocabulary_of
from shelftalk.products import BRAND, PRICE
from shelftalk.state.constraints import UPPER, Op
from shelftalk.text.files import word_list
from shelftalk.text.tokens import Token, tokenise, written
from shelftalk.text.words import terms

_MEASUREMENTS = re.compile(r"\d{2,3}x\d{2,3}(?:x\d{2,3})?\b")  # "160x200"


def tag(tokens: list[Token], vocabulary: Vocabulary) -> list[Span]:
    """The longest meaningful run at each token, with all its senses."""
    spans, start = [], 0
    while start < len(tokens):
        senses, end = _longest(tokens, start, vocabulary)
        run = tokens[start:end]
        is_describing = senses[0] is Cue.FILLER and run[0].term in vocabulary.describing and len(run) == 1
        senses = (Word(in_catalog=True), *senses[1:]) if is_describing else senses
        spans.append(Span(written(run), senses[0], senses[1:], any(token.marked for token in run), not run[0].joint))
        start = end
    return spans


def _longest(tokens: list[Token], start: int, vocabulary: Vocabulary) -> tuple[tuple[Sense, ...], int]:
    if tokens[start].number and (size := _MEASUREMENTS.match(written(tokens[start : start + 8]))):
        in_catalog = set(terms(size[0])) <= vocabulary.profile.words.keys()
        return (Word(in_catalog),), start + len(tokenise(size[0]))
    readings = _phrases_at(tokens, start, vocabulary)
    for sense, end in filter(None, (read_amount(tokens, start, vocabulary), read_position(tokens, start))):
        readings[end] = (*readings.get(end, ()), sense)
    end = max(readings, default=start + 1)
    if tokens[start].text[0].isalpha() and (not readings or _continues_code(tokens, end, vocabulary)):
        return _loose_word(tokens, start, end, vocabulary)
    return readings.get(end, (Cue.FILLER,)), end


def _phrases_at(tokens: list[Token], start: int, vocabulary: Vocabulary) -> dict[int, tuple[Sense, ...]]:
    """The senses of each phrase that starts here, by where it ends."""
    readings: dict[int, tuple[Sense, ...]] = {}
    words: tuple[str, ...] = ()
    is_dotted = False
    for end, token in enumerate(tokens[start : start + 2 * LONGEST_PHRASE], start + 1):
        if words and _is_inside_a_phrase(token):
            is_dotted |= token.term == "."
            continue
        words += (token.term,)
        senses = vocabulary.senses.get(words, ())
        if is_dotted:  # only a brand runs on past a full stop: "U.S. Polo Assn."
            senses = tuple(sense for sense in senses if attribute_of(sense) == BRAND)
        if senses:
            readings[end] = senses
    return readings


def _is_inside_a_phrase(token: Token) -> bool:
    """ "2-in-1", "Black/White", "Hats & Gloves"."""
    return token.term == "&" or (token.term in ("-", "/", '"', ".") and not token.joint)


def _loose_word(tokens: list[Token], start: int, end: int, vocabulary: Vocabulary) -> tuple[tuple[Sense, ...], int]:
    while _continues_code(tokens, end, vocabulary):
        end += 1
    in_catalog = all(token.term in vocabulary.profile.words for token in tokens[start:end] if token.is_word)
    return (Word(in_catalog),), end


def _continues_code(tokens: list[Token], index: int, vocabulary: Vocabulary) -> bool:
    """Whether a word runs on, as in "MIL-STD-461" or "LPDDR5X", but not in "under900"."""
    if index >= len(tokens) or tokens[index].joint == " ":
        return False
    token, before = tokens[index], tokens[index - 1]
    if before.number is not None:
        return not token.joint and token.text.isalpha()
    if (before.term,) in vocabulary.senses and before.term != "-":
        return False
    return token.is_word or (token.term == "-" and index + 1 < len(tokens) and not tokens[index + 1].joint)


def senses_of(tokens: list[Token], context: Context) -> list[Sense]:
    """Of some words that are read by themselves."""
    return [span.sense for span in resolve(tag(tokens, vocabulary_of(context.profile)), context)]


def resolve(spans: list[Span], context: Context) -> list[Span]:
    """Choose each span's sense, left to right."""
    spans = list(spans)
    for index, span in enumerate(spans):
        senses = span.senses
        fit = {sense: _fit(sense, spans, index, context) for sense in senses}
        best = max(senses, key=lambda sense: fit[sense])
        known = Word(in_catalog=isinstance(best, Value | Name) and len(span.text) > 1 and Cue.FILLER not in senses)
        spans[index] = span.meaning(best if fit[best] >= 0 else known if known.in_catalog else Cue.FILLER)
    return spans


def _fit(sense: Sense, spans: list[Span], index: int, context: Context) -> float:
    """How well the neighbours support a sense. Zero is neutral, and below it the sense is impossible here."""
    match sense:
        case Value():
            return value_fit(sense, spans, index, context)
        case Amount():
            return _amount_fit(sense, spans, index, context)
        case Position():
            return _position_fit(sense, spans, index, context)
        case Quality():
            return _quality_fit(sense, spans, index, context)
        case Degree():
            return _degree_fit(spans, index, context)
        case Name():
            return _name_fit(sense, spans, index, context)
        case Comparator():
            return _comparator_fit(sense, spans, index)
        case Attitude():
            return _attitude_fit(sense, spans, index)
        case Cue():
            return _cue_fit(sense, spans, index)
    return 0


def _position_fit(position: Position, spans: list[Span], index: int, context: Context) -> float:
    listed = context.memory.listing.variant_ids
    is_in_a_story = not context.has_shown_products and len(spans) > 10
    is_a_date = max(position.places) > max(10, len(listed)) and spans[index].text[-1].isalpha()
    return 2 if _is_reference(spans, index) and not (is_in_a_story or is_a_date) else -1


def _quality_fit(quality: Quality, spans: list[Span], index: int, context: Context) -> float:
    following = context.facet(attribute_of(touching(spans, index, 1)))
    if spans[index].text.lower() in following.concept.modifiers:  # "light blue"
        return -1
    return 0.5 if context.applies(quality.attribute) else -0.5


def _degree_fit(spans: list[Span], index: int, context: Context) -> float:
    near = (*possible_senses(spans, index, 1), *possible_senses(spans, index, -1))
    return 2 if any(isinstance(sense, Name) and context.facet(sense.attribute).is_ordered for sense in near) else 0


def _name_fit(name: Name, spans: list[Span], index: int, context: Context) -> float:
    facet, before = context.facet(name.attribute), touching(spans, index, -1)
    if Cue.FILLER in spans[index].senses:  # "make"
        return 1 if before in (Cue.ANY, Cue.THE, Cue.WH) or stance_of(before) is Stance.INDIFFERENT else -1
    applies = context.applies(name.attribute)
    if facet.concept.part and not applies:
        return -1  # an "HDMI cable" has no HDMI ports
    most = max(facet.magnitudes.values(), default=0)
    too_many = isinstance(before, Amount) and not before.unit and before.number > 2 * most
    fit = 0.2 if applies and not too_many else 0
    return fit + 0.1 * (name.attribute == context.memory.asked_about)


def _attitude_fit(attitude: Attitude, spans: list[Span], index: int) -> float:
    if touching(spans, index, -1) is Cue.THAN:  # "more a wish than a must"
        return -1
    ends_in_in = attitude.side == "after" and spans[index].text.endswith(" in")
    return -1 if ends_in_in and isinstance(touching(spans, index, 1), Amount | Word) else 0  # "back in 2019"


def _cue_fit(cue: Cue, spans: list[Span], index: int) -> float:
    span, before = spans[index], touching(spans, index, -1)
    match cue:
        case Cue.COMMA:
            return -1 if _parts_nothing(span, before) else 0
        case Cue.WHICH if Cue.WITH in span.senses:  # "which has the best battery?"
            return 1 if before in (None, Cue.STOP, Cue.QUESTION_MARK, Cue.TURN, Cue.AND, Cue.THANKS) else -1
        case Cue.RULE if isinstance(before, Value) or before is Cue.THE:  # "the HP ban"
            return 1
        case Cue.RULE if span.others:
            return -0.1
        case Cue.FORMER if before is Cue.OWNER:
            return 1
    return 0


def _parts_nothing(sign: Span, before: Sense | None) -> bool:
    """As in "Condition: new" and "sub-1k"."""
    if sign.text == ":":
        return isinstance(before, Name | Value)
    return sign.text == "-" and sign.glued and isinstance(before, Comparator)


def _comparator_fit(comparator: Comparator, spans: list[Span], index: int) -> float:
    """ "Three tops" is no budget."""
    span, after = spans[index], touching(spans, index, 1)
    if Cue.AND in span.others:  # "$900+", against "$900 plus a case"
        return 1 if span.glued or after in ENDS or isinstance(after, Name) else -1
    near = (sense for step in STEPS[comparator.side] for sense in possible_senses(spans, index, step))
    return float(any(isinstance(sense, Amount) and _can_be_bounded(sense, span) for sense in near))


def _can_be_bounded(amount: Amount, comparator: Span) -> bool:
    return bool(amount.unit or amount.currencies) or amount.number > 12 or not comparator.others


def _amount_fit(amount: Amount, spans: list[Span], index: int, context: Context) -> float:
    """Against a value that is written like a number: "4k", "3060", "1080p"."""
    before, after = possible_senses(spans, index, -1), possible_senses(spans, index, 1)
    named = [context.facet(sense.attribute) for sense in (*before, *after) if isinstance(sense, Name)]
    if amount.unit:
        is_backed = any(facet.unit and facet.unit.symbol == amount.unit for facet in named)
    else:
        is_backed = _is_capped(before, after) or PRICE in (context.memory.asked_about, *(facet.name for facet in named))
    return 3 if is_backed else 0


def _is_capped(before: tuple[Sense, ...], after: tuple[Sense, ...]) -> bool:
    if any(isinstance(s, Comparator) and s.op in (*UPPER, Op.AROUND) and s.side != "after" for s in before):
        return True
    return any(isinstance(s, Comparator) and s.op in UPPER and s.side != "before" for s in after)


def _is_reference(spans: list[Span], index: int) -> bool:
    """ "The second one" and "#2" point at the list; "my first laptop" and "the first time" do not."""
    before, after = touching(spans, index, -1), touching(spans, index, 1)
    text, following = spans[index].text.lower(), text_at(spans, index + 1)
    is_picked = before is Cue.THE and following in word_list("english.words.picked")
    is_the_subject = text.startswith("#") and (before is Cue.VERB or not index)  # "does #2 run small?"
    if is_picked or is_the_subject:
        return True
    if before is Cue.OWNER:
        return False
    if isinstance(after, Word | Name) or following in word_list("english.words.periods"):
        return isinstance(after, Name) and not text[-1].isalpha()
    return _stands_for_a_product(spans, index)


def _stands_for_a_product(spans: list[Span], index: int) -> bool:
    """Of a place with no noun after it."""
    text, before, after = spans[index].text.lower(), touching(spans, index, -1), touching(spans, index, 1)
    is_counted = text[-1].isdigit() or text.endswith(("one", "two", "three"))
    if is_counted or text_at(spans, index + 1) in ("one", "ones", "one's"):
        return stance_of(sense_beside(spans, index, 1)) is not Stance.PAST
    listed = isinstance(sense_beside(spans, index, -1, frozenset({Cue.AND, Cue.OR, Cue.COMMA, Cue.COMPARE})), Position)
    return before in (Cue.THE, Cue.COMPARE, Cue.CART) or listed or (isinstance(before, Attitude) and after in ENDS)
