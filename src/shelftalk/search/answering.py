"""The passages of a listing that answer a question, or sum it up."""

from shelftalk.catalog_db.criteria import HasWords
from shelftalk.catalog_db.shelf import Item, Shelf
from shelftalk.search.meaning import Meaning
from shelftalk.text.excerpts import Excerpt, cut, excerpts_of
from shelftalk.text.files import bundled, listed, word_list
from shelftalk.text.packs import plain_name
from shelftalk.text.words import has_phrase, is_function_word, stem, terms

MOST_READ, MOST_OF_A_SECTION, SUMMARY_LENGTH = 120, 4, 420
SHORT_QUESTION = 9  # words
ENOUGH, ENOUGH_BY_WORDS = 0.42, 0.5
WORDS = 0.4  # the weight of the share of a question's words that a passage has, beside its cosine
RUNNER_UP = 0.2  # a second passage is given if it scores within this of the first
STOCK_PHRASE = 8  # words. A passage that opens as those of many products do says nothing of its own


def answering(question: str, item: Item, shelf: Shelf, meaning: Meaning | None) -> list[Excerpt]:
    """A whole section if it asks for one, and otherwise two at most."""
    excerpts = _own_excerpts(item, shelf)
    for name, section in bundled("listings")["sections"].items():
        is_asked = len(question.split()) <= SHORT_QUESTION and has_phrase(
            terms(question), listed(section.get("questions", ""))
        )
        if is_asked and (whole := [own for own in excerpts if own.section == name]):
            return whole[:MOST_OF_A_SECTION]
    named = set(map(stem, terms(item.name)))
    words = {word: 0.3 if word in named else 1.0 for word in _telling(question)}  # "the serum" is no clue
    shares = [
        sum(words.get(word, 0) for word in _telling(own.labelled)) / max(sum(words.values()), 1) for own in excerpts
    ]
    nearest = sorted(range(len(excerpts)), key=lambda n: -shares[n])[:MOST_READ]
    cosines = meaning.cosines(question, tuple(excerpts[n].labelled for n in sorted(nearest))) if meaning else []
    scores = {n: shares[n] for n in nearest}
    scores |= {n: cosine + WORDS * shares[n] for n, cosine in zip(sorted(nearest), cosines, strict=False)}
    best = sorted(
        (n for n in scores if scores[n] >= (ENOUGH if cosines else ENOUGH_BY_WORDS)), key=lambda n: -scores[n]
    )
    return [excerpts[n] for n in best[:2] if scores[n] >= scores[best[0]] - RUNNER_UP]


def stating(value: str, item: Item) -> list[Excerpt]:
    """Where a fact that was read from its description stands."""
    words = set(terms(value))
    return [own for own in cut(item.product.description) if words <= set(terms(own.text))][:1]


def summary(item: Item, shelf: Shelf) -> list[Excerpt]:
    """Its description's opening, without what the shop says of everything."""
    kept: list[Excerpt] = []
    for excerpt in (own for own in cut(item.product.description) if not _is_a_stock_phrase(own, shelf)):
        if kept and sum(len(own.text) for own in (*kept, excerpt)) > SUMMARY_LENGTH:
            break
        kept.append(excerpt)
    return kept


def _own_excerpts(item: Item, shelf: Shelf) -> list[Excerpt]:
    product, profile = item.product, shelf.profile
    columns = {f"{name}: {text}": name for name, text in product.attributes.items()}
    return [
        Excerpt(f"{profile.facet(name).label}: {product.attributes[name]}", "", own.section) if name else own
        for own in excerpts_of(product)
        if not (name := columns.get(own.text)) or terms(plain_name(name)) not in profile.unremarkable
    ]


def _is_a_stock_phrase(excerpt: Excerpt, shelf: Shelf) -> bool:
    opening = terms(excerpt.text)[:STOCK_PHRASE]
    if len(opening) < 4 or shelf.profile.share(opening) < 0.2:
        return False
    having = shelf.arrays.count_products(shelf.arrays.meeting(HasWords((opening,))).nonzero()[0])
    return having >= max(5, 0.2 * shelf.profile.products)


def _telling(text: str) -> set[str]:
    idle = word_list("listings.asking")
    return {stem(word) for word in terms(text) if not is_function_word(word) and word not in idle}
