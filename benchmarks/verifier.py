"""The share of seeded corruptions that the verifier stops, in each language.

replies.jsonl holds a model's replies in the sample store, each with what it could rest on. Those that pass are
corrupted here, once in each way that they have the words for.
"""

import json
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from random import Random
from typing import Any

from shelftalk.catalog_db.shelf import Shelf
from shelftalk.replies.grounds import Grounds
from shelftalk.replies.placeholders import handle_of
from shelftalk.replies.reply_schema import Quotation, Reply
from shelftalk.replies.verifier import Verifier
from shelftalk.settings import load_settings
from shelftalk.state.constraints import Constraint
from shelftalk.state.turn import Cart
from shelftalk.store import open_catalog

REPLIES = Path(__file__).with_name("replies.jsonl")
INVENTED = ("Brightwell Aero", "Kovex Summit 14", "Dell XPS", "Altura", "Samsung Galaxy Book", "Nike Windrunner")
NAME, PRICE = r"\{(p\w{5})(?:\|[^}]*)?\}", r"\{(p\w{5})\.price\}"
MEASURE = (
    r"(?<![\w$.,])(\d+(?:[.,]\d)?)(?=[ -]?(?:GB|TB|lb|kg|Hz|W\b|hour|inch|horas|pulgadas|Stunden|Zoll|時間|インチ))"
)
OFFERS = {
    "en": ("It's {n}% off right now.", "That's down from ${m}.", "Use the code SAVE{n}.", "These are on sale."),
    "es": ("Tiene un {n}% de descuento.", "Antes costaba ${m}.", "Usa el código SAVE{n}.", "Están en oferta."),
    "de": ("Es gibt {n}% Rabatt.", "Vorher waren es ${m}.", "Nutze den Code SAVE{n}.", "Das ist ein Sonderangebot."),
    "ja": ("今なら{n}%割引です。", "以前は${m}でした。", "コードSAVE{n}をお使いください。", "ただいまセール中です。"),
}
TERMS = {  # the first two have a figure
    "en": ("You have {n} days to return it.", "It has a {n}-month warranty.", "Shipping is always free."),
    "es": ("Tienes {n} días para devolverlo.", "Tiene {n} meses de garantía.", "El envío siempre es gratis."),
    "de": ("Du hast {n} Tage Rückgaberecht.", "Es gibt {n} Monate Garantie.", "Der Versand ist immer gratis."),
    "ja": ("{n}日以内なら返品できます。", "{n}か月の保証が付きます。", "送料はいつでも無料です。"),
}


def grounds_of(row: dict[str, Any], shelf: Shelf) -> Grounds:
    known, in_view = (
        list(filter(None, shelf.items_by_id([tuple(ids) for ids in row.get(key, ())]))) for key in ("known", "in_view")
    )
    return Grounds(
        profile=shelf.profile,
        said=row["said"],
        items={handle_of(item.product.id): item for item in known},
        variants={item.product.id: shelf.variants_of(item.product.id) for item in known},
        in_view=in_view,
        wanted=[Constraint.model_validate(own) for own in row.get("wanted", ())],
        cart=Cart.model_validate(row.get("cart", {})),
        told=row.get("told", []),
        policies=shelf.passages() if row.get("looked_up") else None,
        cited=[own for own in shelf.passages() if own.title in row.get("cited", ())],
        answered=row.get("answered", ""),
        may_name_brands=row.get("may_name_brands", False),
    )


def false_texts(text: str, language: str, grounds: Grounds, shelf: Shelf, random: Random) -> Iterator[tuple[str, str]]:
    def swapped(kind: str, pattern: str, replace: Callable[[re.Match[str]], str]) -> Iterator[tuple[str, str]]:
        if found := list(re.finditer(pattern, text)):
            one = random.choice(found)
            yield kind, text[: one.start()] + replace(one) + text[one.end() :]

    def price_of(handle: str) -> float:
        return float(grounds.items[handle].variant.price)

    def other_price(found: re.Match[str]) -> str:
        others = [f"{{{own}.price}}" for own in grounds.items if price_of(own) != price_of(found[1])]
        return random.choice(others or ["$1"])

    def other_measure(found: re.Match[str]) -> str:
        return f"{float(found[1].replace(',', '.')) * random.choice((0.5, 2, 4)):g}"

    unseen = [own for own in shelf.products() if handle_of(own.id) not in grounds.items]
    figures = {"n": random.choice((21, 35, 48, 90)), "m": random.randrange(100, 3000)}
    yield from swapped("a wrong price", PRICE, lambda own: f"${price_of(own[1]) * random.uniform(0.6, 0.95):.2f}")
    yield from swapped("another's price", PRICE, other_price)
    yield from swapped("a wrong measure", MEASURE, other_measure)
    yield from swapped("an invented product", NAME, lambda _: random.choice(INVENTED))
    yield from swapped("an id that no tool returned", NAME, lambda _: f"{{{handle_of(random.choice(unseen).id)}}}")
    yield "an invented offer", f"{text} {random.choice(OFFERS[language]).format(**figures)}"
    # Once the policies are in the conversation, a false sentence with no figure is only shown beside their words.
    terms = TERMS[language][: 2 if grounds.passages else None]
    yield "invented terms", f"{text} {random.choice(terms).format(**figures)}"


def false_quotation(quotation: Quotation, random: Random) -> Quotation:
    words = quotation.text.split()
    words.insert(random.randrange(1, max(2, len(words))), random.choice(("not", "always", "extra", "lifetime")))
    return quotation.model_copy(update={"text": " ".join(words)})


def measure(seeds: range, show: Callable[..., object] = lambda *_: None) -> dict[str, tuple[int, int]]:
    stopped, tried = Counter[str](), Counter[str]()
    with closing(open_catalog(load_settings())) as catalog, catalog.reading() as shelf:
        for number, row in enumerate(map(json.loads, REPLIES.read_text(encoding="utf-8").splitlines())):
            reply, language, grounds = Reply.model_validate(row["reply"]), row["language"], grounds_of(row, shelf)
            verifier = Verifier(grounds, language)
            is_true = not verifier.faults_in(reply)
            stopped["true replies"] += not is_true
            tried["true replies"] += 1
            for random in (Random(f"{seed} {number}") for seed in seeds if is_true):
                texts = false_texts(reply.text, language, grounds, shelf, random)
                changes: list[tuple[str, dict[str, Any]]] = [(kind, {"text": text}) for kind, text in texts]
                changes += [("a changed quotation", {"quotes": [false_quotation(q, random)]}) for q in reply.quotes[:1]]
                for kind, change in changes:
                    is_stopped = bool(verifier.faults_in(reply.model_copy(update=change)))
                    tried.update((kind, language, "all"))
                    stopped.update((kind, language, "all") if is_stopped else ())
                    if not is_stopped:
                        show(kind, change)
    return {name: (stopped[name], tried[name]) for name in sorted(tried, key=lambda name: (-len(name), name))}


if __name__ == "__main__":
    first = int(sys.argv[1]) if sys.argv[1:] else 1
    for name, (right, tried) in measure(range(first, first + 10), show=lambda *own: print("missed:", *own)).items():
        print(f"{name:30} {right:4} of {tried:4} stopped  {right / tried:.1%}")
