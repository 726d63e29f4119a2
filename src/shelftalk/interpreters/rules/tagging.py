"""From tokens to spans, each with the one sense that its neighbours support."""

import re

from shelftalk.interpreters.rules.amounts import read_amount, read_position
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.senses import (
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
    sense_beside,
    stance_of,
    touching,
)
from shelftalk.interpreters.rules.vocabulary import LONGEST_PHRASE, Vocabulary
from shelftalk.interpreters.rules.wordlist import says
from shelftalk.products import BRAND, CATEGORY, FEATURE, MODEL, PRICE, USE_CASE
from shelftalk.state.constraints import UPPER, Op
from shelftalk.text.dictionary import is_english
from shelftalk.text.files import word_list
from shelftalk.text.tokens import Token, tokenise, written
from shelftalk.text.words import is_function_word, terms

FEW, MANY = 3, 1000  # products. In a large shop, an English word that is the brand of so few is seldom meant as one
_MEASUREMENTS = re.compile(r"\d{2,3}x\d{2,3}(?:x\d{2,3})?\b")  # "160x200"
_ARTICLES = frozenset({Cue.FILLER, Cue.THE})
_ENDS = (None, Cue.STOP, Cue.QUESTION_MARK, Cue.COMMA)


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
    readings: dict[int, tuple[Sense, ...]] = {}
    words: tuple[str, ...] = ()
    dotted = False
    for end, token in enumerate(tokens[start : start + 2 * LONGEST_PHRASE], start + 1):
        if words and token.term in ("-", "/", "&", '"') and (token.term == "&" or not token.joint):
            continue  # "2-in-1", "Black/White", "Hats & Gloves"
        if words and token.term == "." and not token.joint:
            dotted = True  # only a brand runs on past a full stop: "U.S. Polo Assn."
            continue
        words += (token.term,)
        if senses := tuple(s for s in vocabulary.senses.get(words, ()) if not dotted or attribute_of(s) == BRAND):
            readings[end] = senses
    for sense, end in filter(None, (read_amount(tokens, start, vocabulary), read_position(tokens, start))):
        readings[end] = (*readings.get(end, ()), sense)
    end = max(readings, default=start + 1)
    if tokens[start].number and (size := _MEASUREMENTS.match(written(tokens[start : start + 8]))):
        return (Word(in_catalog=set(terms(size[0])) <= vocabulary.profile.words.keys()),), start + len(
            tokenise(size[0])
        )
    if tokens[start].text[0].isalpha() and (not readings or _continues_code(tokens, end, vocabulary)):
        while _continues_code(tokens, end, vocabulary):
            end += 1
        parts = [token.term for token in tokens[start:end] if token.is_word]
        return (Word(all(part in vocabulary.profile.words for part in parts)),), end
    return readings.get(end, (Cue.FILLER,)), end


def _continues_code(tokens: list[Token], index: int, vocabulary: Vocabulary) -> bool:
    """Whether a word runs on, as in "MIL-STD-461" or "LPDDR5X", but not in "under900"."""
    if index >= len(tokens) or tokens[index].joint == " " or tokens[index - 1].number is not None:
        return index < len(tokens) and not tokens[index].joint and tokens[index].text.isalpha()
    token, before = tokens[index], tokens[index - 1]
    if (before.term,) in vocabulary.senses and before.term != "-":
        return False
    return token.is_word or (token.term == "-" and index + 1 < len(tokens) and not tokens[index + 1].joint)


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
            return _value_fit(sense, spans, index, context)
        case Amount():
            return _amount_fit(sense, spans, index, context)
        case Position():
            is_a_date = not (context.memory.listing.variant_ids or context.memory.discussed) and len(spans) > 10
            is_a_date |= (
                max(sense.places) > max(10, len(context.memory.listing.variant_ids)) and spans[index].text[-1].isalpha()
            )
            return 2 if _is_reference(spans, index) and not is_a_date else -1
        case Quality(attribute=attribute):
            after = touching(spans, index, 1)
            shade = spans[index].text.lower() in context.facet(attribute_of(after)).concept.modifiers
            return -1 if shade else 0.5 if context.applies(attribute) else -0.5
        case Degree():
            named = (
                context.facet(a.attribute)
                for step in (1, -1)
                for a in _senses(spans, index, step)
                if isinstance(a, Name)
            )
            return 2 if any(facet.is_ordered for facet in named) else 0
        case Name(attribute=attribute) if Cue.FILLER in spans[index].senses:  # "make"
            before = touching(spans, index, -1)
            return 1 if before in (Cue.ANY, Cue.THE, Cue.WH) or stance_of(before) is Stance.INDIFFERENT else -1
        case Cue.COMMA if spans[index].text == ":" and isinstance(touching(spans, index, -1), Name | Value):
            return -1  # "Condition: new"
        case Cue.COMMA if spans[index].glued and isinstance(touching(spans, index, -1), Comparator):
            return -(spans[index].text == "-")  # "sub-1k"
        case Comparator() if Cue.AND in spans[index].others:  # "$900+", against "$900 plus a case"
            after = touching(spans, index, 1)
            return 1 if spans[index].glued or after in _ENDS or isinstance(after, Name) else -1
        case Attitude() if touching(spans, index, -1) is Cue.THAN:  # "more a wish than a must"
            return -1
        case Attitude(side="after") if spans[index].text.endswith(" in"):  # "back in 2019"
            return -isinstance(touching(spans, index, 1), Amount | Word)
        case Name(attribute=attribute) if context.facet(attribute).concept.part and not context.applies(attribute):
            return -1  # an "HDMI cable" has no HDMI ports
        case Name(attribute=attribute):
            counted, most = touching(spans, index, -1), max(context.facet(attribute).magnitudes.values(), default=0)
            too_many = isinstance(counted, Amount) and not counted.unit and counted.number > 2 * most
            return 0.2 * (context.applies(attribute) and not too_many) + 0.1 * (attribute == context.memory.asked_about)
        case Comparator():
            return _comparator_fit(sense, spans, index)
        case Cue.WHICH if Cue.WITH in spans[index].senses:  # "which has the best battery?"
            return 1 if touching(spans, index, -1) in (*_ENDS[:3], Cue.TURN, Cue.AND, Cue.THANKS) else -1
        case Cue.RULE:  # "the HP ban"
            return (
                1
                if isinstance(touching(spans, index, -1), Value) or touching(spans, index, -1) is Cue.THE
                else -0.1 * bool(spans[index].others)
            )
        case Cue.FORMER:
            return 1 if touching(spans, index, -1) is Cue.OWNER else 0
    return 0


def _senses(spans: list[Span], index: int, step: int) -> tuple[Sense, ...]:
    """All that the nearest span on one side may still mean."""
    at = index + step
    while 0 <= at < len(spans) and spans[at].sense in (Cue.FILLER, Cue.THE, Cue.VERB) and not spans[at].others:
        at += step
    return spans[at].senses if 0 <= at < len(spans) else ()


def _comparator_fit(comparator: Comparator, spans: list[Span], index: int) -> float:
    """ "Three tops" is no budget."""
    near = (own for step in STEPS[comparator.side] for own in _senses(spans, index, step) if isinstance(own, Amount))
    return float(any(own.unit or own.currencies or own.number > 12 or not spans[index].others for own in near))


def _amount_fit(amount: Amount, spans: list[Span], index: int, context: Context) -> float:
    """Against a value that is written like a number: "4k", "3060", "1080p"."""
    before, after = _senses(spans, index, -1), _senses(spans, index, 1)
    capped = any(isinstance(s, Comparator) and s.op in (*UPPER, Op.AROUND) and s.side != "after" for s in before)
    capped |= any(isinstance(s, Comparator) and s.op in UPPER and s.side != "before" for s in after)
    named = [context.facet(sense.attribute) for sense in (*before, *after) if isinstance(sense, Name)]
    if amount.unit:
        return 3 if any(facet.unit and facet.unit.symbol == amount.unit for facet in named) else 0
    priced = capped or context.memory.asked_about == PRICE or any(facet.name == PRICE for facet in named)
    return 3 if priced else 0


def _value_fit(value: Value, spans: list[Span], index: int, context: Context) -> float:
    facet, span = context.facet(value.attribute), spans[index]
    before, after = sense_beside(spans, index, -1, _ARTICLES), _senses(spans, index, 1)
    if is_function_word(span.text.split()[0]) and not span.marked and value.attribute == BRAND and len(spans) > 1:
        return -1  # a brand called AND
    if value.attribute == BRAND and _is_seldom_a_brand(span, value, context):
        is_named = (
            Name(BRAND) in (before, *after) or before in (Cue.FROM, Cue.BY) or context.memory.asked_about == BRAND
        )
        is_alone = sum(own.marked for own in spans if own is not span) == 0 and (span.marked or len(spans) == 1)
        return 4 if is_named or is_alone or (span.marked and context.wanted(BRAND)) else -1
    if Name(value.attribute) in (before, *after):
        return 4
    ordinary = any(not isinstance(sense, Value | Name | Amount) for sense in span.senses)
    alone = all(other is span or other.sense in (Cue.FILLER, *_ENDS) for other in spans)
    if value.attribute == context.memory.asked_about and (alone or not (ordinary or value.doubtful)):
        return 3.5
    if alone and span.sense is Cue.FILLER and not value.doubtful:  # "new"
        return 1
    if facet.concept.personal:  # "a medium", "in M": against "a small screen", or a stray letter
        is_number = any(isinstance(sense, Amount) for sense in span.others)
        is_for = before is Cue.OWNER and _is_the_wearer(spans, index)
        if Cue.PERSON in span.senses and touching(spans, index, -1) in (Cue.OWNER, Cue.THE) and not is_for:
            return -1  # "the kids talked me into it"
        backed = is_for if Cue.PERSON in span.senses else before is Cue.IN or (span.marked and not is_number)
        return (1 + backed) if context.applies(value.attribute) and (backed or not value.doubtful) else -1
    if value.doubtful or ordinary:
        pointed_at = before in (Cue.FROM, Cue.BY) or (stance_of(before) is Stance.AVOID and not ordinary)
        is_nobodys = Cue.PERSON in span.senses and not any(
            s.sense in (Cue.OWNER, Cue.FOR, Cue.THE) for s in spans[:index][-3:]
        )
        pointed_at |= is_nobodys and any(isinstance(sense, Word | Value) for sense in after)  # "a brother printer"
        if value.attribute == BRAND and (span.marked or pointed_at) and len(span.text) > 1:
            return 1
        heads = value.attribute == CATEGORY and facet.matching(value.values[0]) and not isinstance(before, Amount)
        is_noun = (
            span.text.lower().endswith("s")
            if span.sense is Cue.FILLER
            else not any(isinstance(s, Amount | Name) for s in after)
        )
        return 0.6 if heads and is_noun and span.sense is not Cue.THING else -1
    if (
        value.attribute == USE_CASE
        and value.values[0] in context.profile.purposes
        and _is_of_another_trade(span, value, context)
    ):
        return -1
    if value.attribute in (BRAND, CATEGORY, MODEL, USE_CASE, FEATURE):
        return {BRAND: 0.45, CATEGORY: 0.4, MODEL: 0.46, USE_CASE: 0.42, FEATURE: 0}[value.attribute]
    having = sum(facet.by_key[key].products for key in facet.matching(value.values[0]))
    return 0.3 * having / max(context.profile.products, 1)


def _is_seldom_a_brand(span: Span, value: Value, context: Context) -> bool:
    facet, profile = context.facet(BRAND), context.profile
    is_a_word = all(map(is_english, span.text.split())) and value.values[0] not in profile.brands
    return (
        is_a_word
        and profile.products > MANY
        and sum(facet.by_key[key].products for key in facet.matching(*value.values)) < FEW
    )


def _is_the_wearer(spans: list[Span], index: int) -> bool:
    """ "For my wife" and "my wife needs a jacket", unlike "for my wife's party"."""
    after = touching(spans, index, 1)
    if touching(spans, index - 1, -1) is Cue.FOR:
        return not (spans[index].text.lower().endswith("s") and isinstance(after, Word | Value))
    is_given = says(" ".join(span.text for span in spans[index + 1 :]), "giving")
    if is_given and sum(Cue.PERSON in span.senses for span in spans) == 1:
        return True  # "my husband is always cold, have you a sweater for him?"
    needs = stance_of(after) is Stance.NEED or (
        stance_of(after) is Stance.WANT and spans[index + 1].text.lower() == "wants"
    )
    return needs and spans[index + 2 : index + 3] != [] and spans[index + 2].text.lower() not in ("me", "us", "to")


def _is_of_another_trade(span: Span, purpose: Value, context: Context) -> bool:
    """Steam is for gaming on a laptop, and not in an iron."""
    wants, words = context.profile.purposes[purpose.values[0]].wants, terms(span.text)
    if context.profile.sole_kind or words == terms(purpose.values[0]) or not wants or wants[0].attribute == FEATURE:
        return False
    if context.categories or context.kinds_in_force:
        return not any(context.applies(want.attribute) for want in wants if want.attribute not in (FEATURE, PRICE))
    return context.in_a_title(words)


def _is_reference(spans: list[Span], index: int) -> bool:
    """ "The second one" and "#2" point at the list; "my first laptop" and "the first time" do not."""
    before, after = touching(spans, index, -1), touching(spans, index, 1)
    text, following = spans[index].text.lower(), spans[index + 1].text.lower() if after else ""
    if before is Cue.THE and following in word_list("english.words.picked"):
        return True
    if text.startswith("#") and before is not Cue.OWNER and (before is Cue.VERB or not index):
        return True  # "does #2 run small?"
    if before is Cue.OWNER or isinstance(after, Word | Name) or following in word_list("english.words.periods"):
        return isinstance(after, Name) and before is not Cue.OWNER and not text[-1].isalpha()
    if text[-1].isdigit() or text.endswith(("one", "two", "three")) or following in ("one", "ones", "one's"):
        return stance_of(sense_beside(spans, index, 1)) is not Stance.PAST
    listed = isinstance(sense_beside(spans, index, -1, frozenset({Cue.AND, Cue.OR, Cue.COMMA, Cue.COMPARE})), Position)
    return before in (Cue.THE, Cue.COMPARE, Cue.CART) or listed or (isinstance(before, Attitude) and after in _ENDS)
