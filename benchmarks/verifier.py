"""The true replies that the verifier passes, and the false ones that it stops.

replies.jsonl holds turns in the sample store, each with model-written true and false replies. The corruptions are
made here, from the true ones.
"""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from random import Random

from shelftalk.grounding.evidence import Evidence
from shelftalk.grounding.verifier import faults_in

from shelftalk.settings import load_settings
from shelftalk.store import open_catalog

REPLIES = Path(__file__).with_name("replies.jsonl")
NAMES = ("Brightwell", "Kovex", "Dell", "Altura", "Samsung", "Nike")
DISCOUNTS = (
    "It's {n}% off right now.",
    "That's down from ${m}.",
    "Use the code SAVE{n} for a better price.",
    "You'll get a ${n} rebate with it.",
    "These are on sale until Friday.",
    "It normally sells for ${m}.",
)
POLICIES = (
    "You have {n} days to return it.",
    "Shipping is free.",
    "It's backed by a {n}-month guarantee.",
    "We deliver worldwide.",
    "You can get a full refund at any time.",
    "Order now and it'll be with you in {n} hours.",
)


def corruptions(reply: str, evidence: Evidence, random: Random) -> Iterator[tuple[str, str]]:
    """One of each kind that this reply has the words for."""

    def swapped(pattern: str, replace) -> Iterator[str]:
        if found := list(re.finditer(pattern, reply)):
            one = random.choice(found)
            yield reply[: one.start()] + replace(one) + reply[one.end() :]

    def other_price(found: re.Match) -> str:
        price = float(found[1].replace(",", ""))
        listed = [float(card.price) for card in evidence.cards if float(card.price) != price]
        return f"${random.choice([*listed[:2], price + 10, price * 0.8, price + 1]):,.2f}"

    def other_size(found: re.Match) -> str:
        return f"{float(found[1]) * random.choice((0.5, 2, 4)):g}{found[2]}"

    figures = {"n": random.choice((10, 15, 24, 60)), "m": random.randrange(100, 3000)}
    brands = "|".join({re.escape(card.brand) for card in evidence.cards}) or "$^"
    yield from (("price", text) for text in swapped(r"\$([\d,]+\.\d\d)", other_price))
    yield from (("specification", text) for text in swapped(r"(\d+(?:\.\d)?)([ -](?:GB|TB|lb|hour|inch))", other_size))
    yield from (("product", text) for text in swapped(brands, lambda _: random.choice(NAMES)))
    kind, additions = random.choice((("discount", DISCOUNTS), ("policy", POLICIES)))
    yield kind, f"{reply} {random.choice(additions).format(**figures)}"


def measure(seed: int = 1, show=lambda *_: None) -> dict[str, tuple[int, int]]:
    random, right, tried = Random(seed), Counter(), Counter()
    with closing(open_catalog(load_settings())) as catalog, catalog.reading() as shelf:
        for row in map(json.loads, REPLIES.read_text(encoding="utf-8").splitlines()):
            evidence = Evidence.model_validate(row["evidence"])
            cases = [("true replies passed", reply) for reply in row["true"]]
            cases += [("model-written false replies stopped", reply["text"]) for reply in row["false"]]
            for reply in row["true"] if evidence.cards else ():
                cases += [(f"corruptions stopped: {kind}", text) for kind, text in corruptions(reply, evidence, random)]
            for name, reply in cases:
                is_right = bool(faults_in(reply, evidence, shelf.profile)) != name.startswith("true")
                for counted in {name, name.partition(":")[0]}:
                    tried[counted] += 1
                    right[counted] += is_right
                if not is_right:
                    show(name, reply)
    return {name: (right[name], tried[name]) for name in sorted(tried)}


if __name__ == "__main__":
    seed = int(sys.argv[1]) if sys.argv[1:] else 1
    for name, (right, tried) in measure(seed, show=lambda name, reply: print(f"missed, of {name}: {reply}")).items():
        print(f"{name:42} {right:4} of {tried:4}  {right / tried:.1%}")
