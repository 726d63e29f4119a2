"""A message in another language. The rules set nothing by it: they say so, search on its words, and offer choices."""

import re
from functools import cache

from shelftalk.interpreters.rules.claims import Claim
from shelftalk.interpreters.rules.clauses import Clause
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.doubts import Choices, choices_on, doubt
from shelftalk.interpreters.rules.likelihood import as_money, is_price
from shelftalk.interpreters.rules.reading import Reading
from shelftalk.interpreters.rules.senses import Amount, Span, Value, attribute_of, text_of_spans
from shelftalk.interpreters.rules.tagging import tag
from shelftalk.interpreters.rules.vocabulary import vocabulary_of
from shelftalk.products import BRAND, CATEGORY, FEATURE, MODEL
from shelftalk.state.commands import AskAbout, Require, Search
from shelftalk.state.memory import Said
from shelftalk.text.dictionary import is_english
from shelftalk.text.languages import languages
from shelftalk.text.tokens import tokenise
from shelftalk.text.words import fold, is_function_word, term

MOST_WORDS, KINDS_OFFERED = 60, 4
UNKNOWN = "und"  # BCP 47's tag for a language that has not been determined


def in_another_language(text: str, context: Context) -> Reading | None:
    spans = tag(tokenise(text)[:MOST_WORDS], vocabulary_of(context.profile))
    if not (language := _language_of(spans, context)):
        return None
    claims = [claim for span in spans if (claim := _claim(span, context))]
    asking = AskAbout(doubts=[doubt(text, _choices(claims, context), longest=len(text))], language=language)
    claimed = {claim.spans[0] for claim in claims}  # a brand may be the one that is refused, so it must not rank
    words = text_of_spans(span for span in spans if span not in claimed and span.text[0].isalpha())
    return Reading([asking, Search()], said=(Said(text=words.lower()[:100], about=(FEATURE,)),))


def _choices(claims: list[Claim], context: Context) -> Choices:
    choices = {label: calls for _, each in choices_on(claims, context) for label, calls in each.items() if calls}
    return choices or _kinds(context)


@cache
def _markers() -> dict[str, tuple[str, ...]]:
    return {
        tag: tuple(map(fold, language.phrases("markers")))
        for tag, language in languages().items()
        if not language.is_english
    }


def _language_of(spans: list[Span], context: Context) -> str:
    """Its tag; nothing for English. A typo or a borrowed word does not make a message foreign."""
    text = fold(text_of_spans(span for span in spans if attribute_of(span.sense) != BRAND))  # "Pas de Calais"
    words = re.findall(r"[^\W\d_]+", text)
    strange = [word for word in words if not _is_known(word, context)]
    likeliest, markers = _likeliest(text, words)
    marked = set(words).intersection(_markers()[likeliest])
    english = _weight_as_english(words, marked)
    if markers > english and _is_enough(len({*marked, *strange}), markers, len(words)):
        return likeliest
    if _is_mostly_strange(strange, words, has_english=bool(english)):
        return likeliest if markers else UNKNOWN
    return ""


def _is_known(word: str, context: Context) -> bool:
    return term(word) in vocabulary_of(context.profile).words or term(word) in context.profile.words or is_english(word)


def _likeliest(text: str, words: list[str]) -> tuple[str, int]:
    """The language with the most markers in it, and how many. In some scripts, no space parts the words."""
    present = set(words)
    counts = {
        language: sum(marker in present or (not marker.isascii() and marker in text) for marker in markers)
        for language, markers in _markers().items()
    }
    return max(counts.items(), key=lambda pair: pair[1])


def _weight_as_english(words: list[str], marked: set[str]) -> int:
    return 2 * sum(is_function_word(word) and word not in marked and len(word) > 1 and word != "no" for word in words)


def _is_enough(foreign_words: int, markers: int, words: int) -> bool:
    return foreign_words > 1 and (markers > 1 or 2 * foreign_words > words)


def _is_mostly_strange(strange: list[str], words: list[str], *, has_english: bool) -> bool:
    is_in_another_script = sum(len(word) for word in strange if not word.isascii()) > sum(map(len, words)) / 4
    return is_in_another_script or (not has_english and len(strange) > max(2, 0.7 * len(words)))


def _claim(span: Span, context: Context) -> Claim | None:
    """Brands and sums read alike in any language."""
    sense = span.sense
    if isinstance(sense, Amount) and not sense.unit and (sense.currencies or is_price(sense, context)):
        return Claim(as_money(sense, context), (span,), None, Clause((span,), 0))
    is_a_brand = isinstance(sense, Value) and sense.attribute in (BRAND, MODEL) and not sense.doubtful
    return Claim(sense, (span,), None, Clause((span,), 0)) if is_a_brand and isinstance(sense, Value) else None


def _kinds(context: Context) -> Choices:
    facet = context.facet(BRAND if context.profile.sole_kind else CATEGORY)
    commonest = sorted(facet.values, key=lambda value: -value.products)[:KINDS_OFFERED]
    return {value.leaf: [Require(attribute=facet.name, values=[value.leaf])] for value in commonest}
