"""A message in another language. The rules set nothing by it: they say so, search on its words, and offer choices."""

import re
from functools import cache

from shelftalk.interpreters.rules.claims import Claim
from shelftalk.interpreters.rules.clauses import Clause
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.doubts import Choices, choices_on, doubt
from shelftalk.interpreters.rules.likelihood import as_money, is_price
from shelftalk.interpreters.rules.reading import Reading
from shelftalk.interpreters.rules.senses import Amount, Span, Value, attribute_of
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
    if not (language := _language_of(text, context)):
        return None
    spans = tag(tokenise(text)[:MOST_WORDS], vocabulary_of(context.profile))
    claims = [claim for span in spans if (claim := _claim(span, context))]
    choices = {label: own for _, each in choices_on(claims, context) for label, own in each.items() if own}
    asking = AskAbout(doubts=[doubt(text, choices or _kinds(context), longest=len(text))], language=language)
    # A brand may be the one that is refused, so it must not rank.
    words = (span.text for span in spans if not any(span in own.spans for own in claims) and span.text[0].isalpha())
    return Reading([asking, Search()], said=(Said(text=" ".join(words).lower()[:100], about=(FEATURE,)),))


@cache
def _markers() -> dict[str, tuple[str, ...]]:
    return {tag: tuple(map(fold, own.phrases("markers"))) for tag, own in languages().items() if not own.is_english}


def _language_of(text: str, context: Context) -> str:
    """Its tag; nothing for English. A typo or a borrowed word does not make a message foreign."""
    vocabulary = vocabulary_of(context.profile)
    spans = tag(tokenise(text)[:MOST_WORDS], vocabulary)
    folded = fold(" ".join(own.text for own in spans if attribute_of(own.sense) != BRAND))  # "Pas de Calais"
    words, known = re.findall(r"[^\W\d_]+", folded), vocabulary.words
    strange = [
        own for own in words if not (term(own) in known or term(own) in context.profile.words or is_english(own))
    ]
    counts = {
        name: sum(own in words or (not own.isascii() and own in folded) for own in markers)
        for name, markers in _markers().items()
    }
    likeliest = max(counts, key=counts.__getitem__)
    marked = {own for own in words if own in _markers()[likeliest]}
    english = 2 * sum(is_function_word(own) and own not in marked and len(own) > 1 and own != "no" for own in words)
    is_in_another_script = 2 * sum(len(own) for own in strange if not own.isascii()) > sum(map(len, words)) / 2
    if (
        counts[likeliest] > english
        and len({*marked, *strange}) > 1
        and (counts[likeliest] > 1 or 2 * len({*marked, *strange}) > len(words))
    ):
        return likeliest
    if is_in_another_script or (not english and len(strange) > 2 and len(strange) > 0.7 * len(words)):
        return likeliest if counts[likeliest] else UNKNOWN
    return ""


def _claim(span: Span, context: Context) -> Claim | None:
    """Brands and sums read alike in any language."""
    sense = span.sense
    if isinstance(sense, Amount) and not sense.unit and (sense.currencies or is_price(sense, context)):
        return Claim(as_money(sense, context), (span,), None, Clause((span,), 0))
    is_a_brand = isinstance(sense, Value) and sense.attribute in (BRAND, MODEL) and not sense.doubtful
    return Claim(sense, (span,), None, Clause((span,), 0)) if is_a_brand and isinstance(sense, Value) else None


def _kinds(context: Context) -> Choices:
    facet = context.facet(BRAND if context.profile.sole_kind else CATEGORY)
    commonest = sorted(facet.values, key=lambda own: -own.products)[:KINDS_OFFERED]
    return {own.leaf: [Require(attribute=facet.name, values=[own.leaf])] for own in commonest}
