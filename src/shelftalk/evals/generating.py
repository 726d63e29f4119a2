"""A suite for any store, from its own products. The wording is plain, so it tests the catalog more than the English."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from math import ceil
from pathlib import Path
from random import Random

from shelftalk.evals.conversations import exported
from shelftalk.evals.oracle import Glossary, Offer, Oracle
from shelftalk.settings import load_settings
from shelftalk.store import Location, open_catalog
from shelftalk.text.words import is_function_word

_SAYABLE = re.compile(r"[^\W_][\w&'. -]{1,30}")  # and so free of the suite's own signs


def generate_suite(store: Location | None = None, *, count: int = 100, seed: int = 1) -> str:
    """About a third are conversations. Each is built round a real product, so that it can be met."""
    with closing(open_catalog(load_settings(store=store))) as catalog:
        offers = Oracle(exported(catalog), Glossary()).offers
        with catalog.reading() as shelf:
            makers = shelf.profile.brands
    chance, frames = Random(seed), tomllib.loads(Path(__file__).with_name("generating.toml").read_text("utf-8"))
    brands = Counter(
        brand for offer in offers if _SAYABLE.fullmatch(brand := offer.fields["brand"]) and not is_function_word(brand)
    )
    lines = [f"# Generated from the store's own products, with seed {seed}. Add your shoppers' words to it."]
    lines += [f"label {name} = {' | '.join(own.labels)}" for name, own in makers.items() if own.labels]
    for _ in range(count if offers else 0):
        lines += ["", *_scenario(chance.choice(offers), [own for own, _ in brands.most_common(12)], frames, chance)]
    return "\n".join(lines) + "\n"


def _scenario(offer: Offer, brands: list[str], frames: dict[str, list[str]], chance: Random) -> Iterator[str]:
    def said(kind: str, **words: object) -> str:
        return chance.choice(frames[kind]).format(**words)

    leaf, brand = offer.fields["category"].rpartition(">")[2].strip(), offer.fields["brand"]
    thing = leaf if _SAYABLE.fullmatch(leaf) else ""
    # A shopper's word for a kind may take in its neighbours: boots, for "snow boots".
    kind = (
        [f"may category is {offer.fields['category']}"]
        if thing and not set(";|") & set(offer.fields["category"])
        else []
    )
    budget = ceil(offer.price * chance.uniform(1, 1.6))
    wants = {"ceiling": (said("ceiling", amount=budget), f"price <= {budget}")}
    if others := [own for own in brands if own.split()[0] != brand.partition(" ")[0]]:
        wants["brand"] = said("exclusion", brand=(other := chance.choice(others)).title()), f"brand not {other}"
    opening = said("opening", thing=thing or "something")
    if chance.random() > 1 / 3:
        yield f"== {'many constraints' if len(wants) > 1 else 'direct purchase'}"
        yield f"> {opening} {', '.join(text for text, _ in wants.values())}"
        yield from (f"hold {'; '.join(held for _, held in wants.values())}", *kind)
        return
    changes = [*wants.items(), ("ceiling", (said("new_ceiling", amount=2 * budget), f"price <= {2 * budget}"))]
    changes += [("brand", (said("taken_back", brand=other.title()), ""))] if others else []
    held: dict[str, str] = {}
    yield "== changes of mind"
    for number, (name, (text, condition)) in enumerate(changes):
        held[name] = condition
        yield f"> {text if number else f'{opening} {text}'}"
        yield from (f"hold {'; '.join(filter(None, held.values()))}", *kind)
