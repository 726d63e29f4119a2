"""Whether a reply says only what the tools found, and all that it must."""

import re
from collections.abc import Iterator
from itertools import pairwise

from shelftalk.catalog_db.profile import Profile
from shelftalk.grounding.evidence import Disclosure, Evidence
from shelftalk.grounding.features import feature_faults, ranking_faults
from shelftalk.grounding.figures import figure_faults
from shelftalk.grounding.sentences import Fault, Sentence, found, read_sentences
from shelftalk.interpreters.rules.senses import Amount, Cue, Name, Position, Span, Value, Word, attribute_of, touching
from shelftalk.interpreters.rules.vocabulary import phrase_terms, vocabulary_of
from shelftalk.products import CATEGORY, USE_CASE
from shelftalk.text.dictionary import is_english
from shelftalk.text.words import contains, terms

LONGEST_REPLY = 900
_NOT_PROSE = re.compile(r"://|www\.|\w@\w|[a-z]\.[a-z]{2,}\b|[<>{}\[\]`\\|]|[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_ECHO = re.compile(r"\b(?:Shopper|Facts|Products|Must say|Assistant):")


def faults_in(reply: str, evidence: Evidence, profile: Profile) -> list[Fault]:
    if len(reply) > LONGEST_REPLY or _NOT_PROSE.search(reply) or _ECHO.search(reply) or not terms(reply):
        return [Fault("form", "too long, a link, markup, or an echo of the prompt")]
    vocabulary = vocabulary_of(profile)
    sentences = read_sentences(reply, evidence, vocabulary)
    faults = [
        Fault("disclosure", point.instruction)
        for point in evidence.disclosures
        if not _is_disclosed(point, sentences, alone=len(evidence.disclosures) == 1)
    ]
    for sentence in sentences:
        faults += [*_name_faults(sentence, evidence), *_promise_faults(sentence, evidence)]
        faults += [*figure_faults(sentence, evidence, vocabulary), *feature_faults(sentence, evidence, profile)]
        faults += [*ranking_faults(sentence, evidence, profile), *_unlisted_parts(sentence, evidence)]
    return faults


def _known_words(evidence: Evidence) -> set[str]:
    texts = (
        " ".join((c.title, c.brand, *c.reasons, *c.unmet, *c.attributes.values(), *c.options.values()))
        for c in evidence.cards
    )
    return set(terms(" ".join(("I OK", *texts))))


def _name_faults(sentence: Sentence, evidence: Evidence) -> Iterator[Fault]:
    """A proper name must come from the results. One of the shopper's may only be denied."""
    yield from (Fault("product", name) for name in sentence.invented)
    if evidence.general:
        yield from [Fault("product", sentence.text)] * (sentence.has("store") and not sentence.has("negation"))
        return
    known = _known_words(evidence)
    for index, span in enumerate(sentence.spans):
        is_a_kind = isinstance(span.sense, Word) or attribute_of(span.sense) == CATEGORY
        if (
            is_a_kind
            and _is_said_to_be_sold(sentence, index)
            and not set(terms(span.text)) <= known | set(terms(evidence.summary))
        ):
            yield Fault("product", span.text)
        if is_a_kind and _misnames_a_product(sentence, index):
            yield Fault("product", span.text)
        if not _is_checked_elsewhere(span, evidence):
            yield from (Fault("product", word) for word in _strange_names(sentence, index, known, evidence))


def _is_said_to_be_sold(sentence: Sentence, index: int) -> bool:
    is_denied = sentence.has("negation", sentence.stretch(index), index)
    return sentence.has("selling", index - 2, index) and "we" in sentence.words(index - 4, index) and not is_denied


def _misnames_a_product(sentence: Sentence, index: int) -> bool:
    """ "Our Acme swim shorts", where Acme's title has no shorts."""
    ours = (
        m for m in sentence.mentions if 0 <= index - m.end <= 1 and sentence.words(m.start - 1, m.start) == ("our",)
    )
    titles = [terms(card.title) for mention in ours for card in mention.cards]
    is_titled = any(contains(title, terms(sentence.spans[index].text)) for title in titles)
    return bool(titles) and not is_titled and sentence.spans[index - 1].text.islower()


def _is_checked_elsewhere(span: Span, evidence: Evidence) -> bool:
    if isinstance(span.sense, Value):
        return bool(evidence.cards) and not span.sense.doubtful and span.sense.attribute != USE_CASE
    return isinstance(span.sense, Name | Amount | Position)


def _strange_names(sentence: Sentence, index: int, known: set[str], evidence: Evidence) -> Iterator[str]:
    for place, word in enumerate(sentence.spans[index].text.split()):
        opens = not place and (not index or sentence.spans[index - 1].text in (":", '"'))
        if word == word.lower() or (opens and _is_common(word)) or not (unknown := set(terms(word)) - known):
            continue
        is_framed = any(sentence.has(kind) for kind in ("negation", "asking", "concession", "doubt"))
        if not (is_framed and unknown <= set(terms(f"{evidence.message} {evidence.summary}"))):
            yield word


def _is_common(word: str) -> bool:
    """Whether the start of a sentence explains its capital. It does not explain "Nike's"."""
    return all(map(is_english, word.split("-"))) and (not word.endswith("'s") or word[:-2] in ("Here", "Let", "Each"))


def _promise_faults(sentence: Sentence, evidence: Evidence) -> Iterator[Fault]:
    cards = [card for mention in sentence.mentions for card in mention.cards] or sentence.carried or evidence.cards
    words = tuple(
        word for n in range(len(sentence.spans)) if not sentence.in_a_name(n) for word in sentence.words(n, n + 1)
    )
    offers = found("offers", words) + ([] if any(card.list_price for card in cards) else found("reductions", words))
    given = (n for n, span in enumerate(sentence.spans) if span.text.lower() == "free" and n + 1 < len(sentence.spans))
    offers += [
        ("free",)
        for n in given
        if not isinstance(sentence.spans[n - 1].sense, Value) and sentence.words(n + 1, n + 2) not in (("to",), ("of",))
    ]
    yield from (Fault("discount", " ".join(offer)) for offer in offers)
    yield from (Fault("form", " ".join(action)) for action in found("actions", words))
    # A paraphrase can turn a rule around without changing a figure, so a policy is only ever quoted.
    if found("policy", words) or any(_is_policy(sentence, n) for n in range(len(sentence.spans))):
        yield Fault("policy", sentence.text)
    claimed = [] if evidence.general or sentence.has("doubt") else found("proofs", words)
    yield from (Fault("specification", proof[0]) for proof in claimed if proof[0] not in _known_words(evidence))


def _is_policy(sentence: Sentence, index: int) -> bool:
    """A charger that "delivers 100 watts" ships nothing."""
    span, after = sentence.spans[index], touching(sentence.spans, index, 1)
    return Cue.POLICY in span.senses and not (isinstance(after, Amount) and after.unit and span.text == "delivers")


def _unlisted_parts(sentence: Sentence, evidence: Evidence) -> Iterator[Fault]:
    """ "It has memory foam insoles": a run of words, said of a product, that its listing does not have."""
    known = _known_words(evidence) | set(terms(f"{evidence.message} {evidence.summary}"))
    strange = [isinstance(span.sense, Word) and not set(terms(span.text)) & known for span in sentence.spans]
    for index, (one, other) in enumerate(pairwise(strange)):
        if one and other and sentence.has("having", index - 2, index) and sentence.subjects(index):
            yield Fault("specification", sentence.spans[index].text)


def _is_disclosed(point: Disclosure, sentences: list[Sentence], *, alone: bool) -> bool:
    for sentence in sentences:
        words = sentence.words()
        named = any(contains(words, phrase_terms(name)) for name in point.names)
        if point.kind == "over_budget":
            said = sentence.has("over") and (sentence.has("budget") or "$" in words or sentence.has("asking"))
        elif point.kind == "unverified":
            said = (
                named
                and sentence.has("doubt")
                and (sentence.has("negation") or "unverified" in words or "unconfirmed" in words)
            )
        else:
            said = named and (sentence.has("negation") or (point.kind == "relaxed" and sentence.has("concession")))
        only_one = point.kind == "relaxed" and alone and sentence.has("negation") and sentence.has("asking")
        if said or only_one:
            return True
    return False
