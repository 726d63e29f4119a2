"""A seeded shopper with one product in mind, who says what they know of it when asked."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from shelftalk.catalog_db.profile import Profile
from shelftalk.catalog_db.shelf import Item
from shelftalk.money import show_money
from shelftalk.products import BRAND, CATEGORY, FEATURE, PRICE, USE_CASE
from shelftalk.text.files import listed

KINDS = {"buying": 8, "browsing": 8, "override": 3, "boundary": 1}  # of every 20 shoppers
DESCRIPTION_RECALLED = 400  # characters
TYPO_CHANCE = 0.05
_ASIDE = re.compile(r"\s(?:with|for|in|by)\s|[,(|:;\[]|\s[-–]\s", re.IGNORECASE)
_WORDS = re.compile(r"[^\W\d_]{2,}(?:-[^\W\d_]+)*|\S")


@cache
def wording() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("shopper.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Wanted:
    """What a shopper knows of a product. It is read from the listing, with none of the search code."""

    id: str
    kind: str
    price: Decimal
    facts: dict[str, str]
    details: list[str]
    uses: list[str]
    listing: str

    @classmethod
    def of(cls, item: Item) -> "Wanted":
        product = item.product
        name = product.title.replace(product.brand, "", 1)
        kind = product.category.rpartition(">")[2].strip() or " ".join(_ASIDE.split(name, 1)[0].split()[-1:])
        facts = {key: text for key, text in item.facts.items() if key != CATEGORY and len(text) <= 40}
        facts |= {key: facts[key].partition(",")[0] for key in item.derived if key in facts}  # "cotton, spandex"
        told = set(_WORDS.findall(" ".join((kind, *facts.values())).lower()))
        description = product.description[:DESCRIPTION_RECALLED].rpartition(" ")[0]
        uses = [use for text in re.findall(r"\bfor ([^.,|\n]+)", description) for use in _phrases(text, told)[:1]]
        details = _phrases(f"{name}. {description}", told)
        return cls(
            product.id, kind.lower(), item.variant.price, facts, details, uses, " ".join(item.facts.values()).lower()
        )


def _phrases(text: str, told: set[str]) -> list[str]:
    """Runs of one or two telling words."""
    skipped = {*listed(wording()["stopwords"]), *told}
    runs: list[list[str]] = [[]]
    for word in _WORDS.findall(re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", ". ", text).lower()):
        if word in skipped or len(word) < 3:
            runs.append([])
        else:
            runs[-1].append(word)
    return list(dict.fromkeys(" ".join(run[max(0, end - 2) : end]) for run in runs for end in range(len(run), 0, -2)))


class Shopper:
    def __init__(self, kind: str, wanted: Wanted, others: Sequence[Wanted], profile: Profile, seed: str) -> None:
        self.kind, self.wanted, self._profile, self._random = kind, wanted, profile, Random(seed)
        self._details = self._random.sample(wanted.details, len(wanted.details))
        roles = (profile.facet(role).name for role in (BRAND, "color", "material"))
        self._salient = [name for name in roles if name in wanted.facts]
        self._mistake = self._wrong_fact(others) if kind == "override" else None
        self._changes_on = self._random.choice((2, 3))
        self._shrugs = kind == "boundary"
        self._turn = 1

    @property
    def is_sure(self) -> bool:
        """Until they have changed their mind, they would not know their product if they saw it."""
        return self._mistake is None

    def open(self) -> str:
        if self._mistake:
            return self._say("buying", kind=self.wanted.kind, facts=self._fact(*self._mistake))
        if self.kind != "buying":
            return self._say("browsing", kind=self.wanted.kind)
        name = self._random.choice([*self._salient, FEATURE])
        fact = self._detail(1) if name == FEATURE else self._fact(name, self.wanted.facts[name])
        return self._say("buying", kind=self.wanted.kind, facts=fact)

    def answer(self, asked: str) -> str:
        """`asked` is the attribute of the assistant's question, or empty."""
        self._turn += 1
        if self._mistake and self._turn >= self._changes_on:
            (name, old), self._mistake = self._mistake, None
            return self._say("override", old=old, new=self.wanted.facts[name])
        if asked and self._shrugs:
            self._shrugs = False
            return self._say("indifferent")
        if not asked:
            return self._detail(1) or self._say("exhausted")
        return self._answer(self._profile.facet(asked).name) or self._say("indifferent")

    def _answer(self, asked: str) -> str:
        wanted = self.wanted
        if asked == FEATURE:
            return self._detail(2)
        if asked == USE_CASE:
            return self._say("use", wanted.uses[0]) if wanted.uses else ""
        if asked == CATEGORY:
            return wanted.kind
        if asked == PRICE and wanted.price:
            limit = float(wanted.price) * self._random.uniform(1.1, 1.6) + 1
            return self._say("price", show_money(Decimal(int(float(f"{limit:.2g}"))), self._profile.currency))
        if self._mistake and asked == self._mistake[0]:
            return self._fact(*self._mistake)
        return self._fact(asked, wanted.facts[asked]) if asked in wanted.facts else ""

    def _wrong_fact(self, others: Sequence[Wanted]) -> tuple[str, str] | None:
        """Another product's value, from one of the same kind where there is any."""
        wanted = self.wanted
        differing = [
            (other.kind == wanted.kind, (name, other.facts[name]))
            for other in others
            for name in self._salient
            if name in other.facts and other.facts[name].lower() not in wanted.listing
        ]
        choices = [fact for alike, fact in differing if alike] or [fact for _, fact in differing]
        return self._random.choice(choices) if choices else None

    def _fact(self, name: str, text: str) -> str:
        if name == BRAND:
            return self._say("brand", text)
        is_plain = text.replace(" ", "").replace(",", "").isalpha() and text.lower() not in ("yes", "no")
        style = "value" if is_plain and self._random.random() < 0.8 else "named"
        return self._say(style, text.lower() if len(text) > 3 else text, name=self._profile.facet(name).label)

    def _detail(self, count: int) -> str:
        told, self._details = self._details[:count], self._details[count:]
        return self._say("detail", " and ".join(map(self._mistyped, told))) if told else ""

    def _mistyped(self, text: str) -> str:
        if len(text) < 6 or self._random.random() >= TYPO_CHANCE:
            return text
        at = self._random.randrange(1, len(text) - 1)
        return text[:at] + text[at + 1] + text[at] + text[at + 2 :]

    def _say(self, style: str, *texts: str, **named: str) -> str:
        return str(self._random.choice(wording()["say"][style]).format(*texts, **named))
