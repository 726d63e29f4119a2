"""Products as a model reads them. All of a merchant's text is in JSON strings, so that none can pass for ours."""

import json
from collections.abc import Collection
from math import prod

from shelftalk.catalog_db.profile import Profile
from shelftalk.catalog_db.shelf import Item
from shelftalk.money import show_money
from shelftalk.products import BRAND, CATEGORY
from shelftalk.prompts import clipped, fitting, tokens_in
from shelftalk.replies.placeholders import handle_of
from shelftalk.text.excerpts import INGREDIENTS, cut
from shelftalk.text.links import link_words
from shelftalk.text.words import terms
from shelftalk.tools.compare import by_interest, shown_value
from shelftalk.tools.options import values_of

NAME_TOKENS, OPTION_TOKENS, VALUE_TOKENS = 45, 60, 30


def quoted(text: str, tokens: int) -> str:
    return json.dumps(clipped(text, tokens), ensure_ascii=False)


def headline(item: Item, profile: Profile, tokens: int = NAME_TOKENS) -> str:
    variant = item.variant
    price = "price on request" if variant.on_request else show_money(variant.price, profile.currency)
    was = f" was {show_money(variant.list_price, profile.currency)}" if variant.list_price else ""
    stock = "" if item.in_stock else " SOLD OUT"
    return f"{handle_of(item.product.id)} {quoted(item.name, tokens)} {price}{was}{stock}"


def boilerplate(items: list[Item]) -> set[str]:
    """The sentences that all of a list's descriptions have, which tell none from another."""
    if len({item.product.title for item in items}) < 4:
        return set()
    return set.intersection(*(set(_sentences(item)) for item in items))


def summary(
    item: Item, variants: list[Item], profile: Profile, cared: Collection[str], tokens: int, idle: Collection[str] = ()
) -> str:
    """`cared` are attributes and words. What has them comes first."""
    parts = [headline(item, profile), *_options(variants, profile), *_link(item)]
    room = tokens - tokens_in(" ".join(parts))
    parts += _facts(item, profile, cared, room // 2 if item.product.description else room)
    return " | ".join((*parts, *_description(item, cared, tokens - tokens_in(" ".join(parts)), idle)))


def glance(
    item: Item, variants: list[Item], profile: Profile, cared: Collection[str], tokens: int, idle: Collection[str] = ()
) -> str:
    """Its name, and whatever else has the words cared about."""
    line = headline(item, profile, tokens * (1 if item.product.description else 2) // 2)
    left = [own for own in variants if own.in_stock]
    texts = [link_words(item.product), *(own for own in _sentences(item) if own not in idle)]
    texts += (
        f"{own.label}: {item.facts[own.name]}"
        for own in map(profile.facet, cared)
        if own.is_ordered and own.name in item.facts
    )
    texts.sort(key=lambda own: -len(set(terms(own)).intersection(cared)))
    options = [clipped(",".join(values_of(left, name)), 12) for name in item.variant.options]
    best = [clipped(own, 16) for own in texts if own][:2]
    return f"{line} {quoted('; '.join(dict.fromkeys((*options, *best))), tokens // 2 + 6)}"


def whole(item: Item, variants: list[Item], profile: Profile, cared: Collection[str], tokens: int) -> str:
    parts, left = [headline(item, profile, 2 * NAME_TOKENS)], [own for own in variants if own.in_stock]
    if item.variant.options:
        has_one_price = len({own.variant.price for own in left}) == 1
        for title, group in (("in stock", left), ("sold out", [own for own in variants if not own.in_stock])):
            texts = (
                " / ".join(own.variant.options.values())
                + ("" if has_one_price else f" {show_money(own.variant.price, profile.currency)}")
                for own in group
            )
            parts += (
                [f"{' / '.join(item.variant.options)} {title}: {quoted(', '.join(texts), tokens // 4)}"]
                if group
                else []
            )
    counts = [own.variant.stock for own in left]
    parts += [f"{sum(filter(None, counts))} left in all"] if counts and None not in counts else []
    parts += _link(item)
    room = tokens - tokens_in(" ".join(parts))
    parts += _facts(item, profile, cared, room // 2 if item.product.description else room)
    return "\n  ".join((*parts, *_description(item, cared, tokens - tokens_in(" ".join(parts)))))


def _options(variants: list[Item], profile: Profile) -> list[str]:
    """By each option, unless that would hide a pair that is not there, or another price."""
    left = [own for own in variants if own.in_stock]
    names = dict.fromkeys(name for own in left for name in own.variant.options)
    has_one_price = len({own.variant.price for own in left}) == 1
    if has_one_price and len(left) == prod(len(values_of(left, name)) for name in names):
        texts = [f"{name}: {', '.join(values_of(left, name))}" for name in names]
    else:
        prices = ("" if has_one_price else f" {show_money(own.variant.price, profile.currency)}" for own in left)
        texts = ["/".join(own.variant.options.values()) + price for own, price in zip(left, prices, strict=True)]
    return [f"in stock {quoted('; '.join(texts), OPTION_TOKENS)}"] if names else []


def _link(item: Item) -> list[str]:
    told = set(terms(" ".join((item.product.subtitle, item.facts.get(CATEGORY, ""), *item.variant.options.values()))))
    words = " ".join(own for own in link_words(item.product).split() if not told.issuperset(terms(own)))
    return [f"its page adds {quoted(words, 16)}"] if words else []


def _facts(item: Item, profile: Profile, cared: Collection[str], tokens: int) -> list[str]:
    first = (own for own in item.facts if own in cared and own != BRAND)
    names = dict.fromkeys(
        (*first, CATEGORY, profile.facet("gender").name, profile.facet("rating").name, *by_interest([item], profile))
    )
    texts = []
    for facet in map(profile.facet, names):
        text = (shown_value(item, facet, profile.currency) or "").rpartition(">")[2].strip()
        is_idle = facet.name in item.variant.options or (facet.name == CATEGORY and profile.sole_kind)
        if text and not is_idle:
            texts.append(clipped(f"{facet.label}: {text}", VALUE_TOKENS))
    return [json.dumps("; ".join(kept), ensure_ascii=False)] if (kept := fitting(texts, tokens)) else []


def _sentences(item: Item) -> list[str]:
    return [own.labelled if own.section == INGREDIENTS else own.text for own in cut(item.product.description)]


def _description(item: Item, cared: Collection[str], tokens: int, idle: Collection[str] = ()) -> list[str]:
    """In its own order. When it is too long, the sentences with the words cared about are kept first."""
    sentences = [own for own in _sentences(item) if own not in idle]
    kept: dict[int, str] = {}
    for at in sorted(range(len(sentences)), key=lambda n: -len(set(terms(sentences[n])).intersection(cared))):
        if tokens > 15 and (not kept or tokens_in(sentences[at]) <= 2 * tokens):
            kept[at] = clipped(sentences[at], tokens)
            tokens -= tokens_in(kept[at]) + 1
    label = "description" if [kept.get(n) for n in range(len(sentences))] == sentences else "part of description"
    text = " ".join(kept[n] if n - 1 in kept or n == min(kept) else f"… {kept[n]}" for n in sorted(kept))
    return [f"{label} {json.dumps(text, ensure_ascii=False)}"] if kept else []
