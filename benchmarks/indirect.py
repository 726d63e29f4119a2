"""How the rules read indirect messages on a brand, a feature or a budget. docs/measurements.md has the method.

uv run python benchmarks/indirect.py ../shared benchmarks/indirect/fresh.jsonl [--show VERDICT ...]
"""

import argparse
import json
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from uuid import uuid4

from shelftalk import Assistant, import_catalog
from shelftalk.store import temporary_store

SHOPS = {
    "laptops": "catalogs/laptops.csv",
    "snow": "exports/shopify-snow.csv",
    "fashion": "exports/shopify-fashion.csv",
}
VERDICTS = ("right", "asked", "silent", "reversed")
SIDES = {"require": 1, "prefer": 1, "neither": 0, "avoid": -1, "exclude": -1}


def held(turn, case):
    """What is in force of the thing that the message is about, in the words of its label."""
    preferences = turn.preferences if turn else []
    if case["topic"] == "ceiling":
        return next((own.value for own in preferences if own.attribute == "price" and own.op in ("<=", "<")), None)
    name = case["value"].lower().replace("grey", "gr")[:5]
    for own in (own for own in preferences if name in own.text.lower()):
        is_against = own.op == "!=" or own.value in ("no", ["no"])
        return (("prefer", "require"), ("avoid", "exclude"))[is_against][own.hard]
    return "neither"


def verdict(case, before, turn):
    was, now = held(before, case), held(turn, case)
    if case["topic"] == "ceiling":
        is_right = now == case["value"]
        is_reversed = any(own.attribute == "price" and own.op in (">=", ">") for own in turn.preferences)
    else:
        is_right = now == case["meant"] or (now, case["meant"]) == ("exclude", "avoid")
        is_reversed = now != was and SIDES[now] * SIDES[case["meant"]] < 0
    return "reversed" if is_reversed else "asked" if getattr(turn, "unsure", ()) else "right" if is_right else "silent"


def score(cases, assistants, shown=()):
    counts = Counter()
    for case in cases:
        assistant, thread, turn = assistants[case["shop"]], uuid4().hex, None
        for message in (*case["before"], case["message"]):
            before, turn = turn, assistant.send(message, thread)
        counts[own := verdict(case, before, turn)] += 1
        if own in shown:
            got = [each.text if each.hard else f"({each.text})" for each in turn.preferences]
            label = f"{case.get('meant', 'ceiling')} {case['value']}"
            print(own, "|".join((case["shop"], *case["before"], case["message"])), f"=> {label}; got {got}")
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--show", nargs="*", choices=VERDICTS, default=())
    arguments = parser.parse_args()
    with ExitStack() as stack:
        assistants = {}
        for shop, file in SHOPS.items():
            store = stack.enter_context(temporary_store())
            import_catalog(arguments.shared / file, store, policies=arguments.shared / "acceptance/policies.md")
            assistants[shop] = stack.enter_context(Assistant(store, model="none"))
        for path in arguments.files:
            counts = score(map(json.loads, path.read_text().splitlines()), assistants, arguments.show)
            print(
                path.name, *(f"{own} {counts[own]} ({counts[own] / counts.total():.0%})" for own in VERDICTS), sep=", "
            )


if __name__ == "__main__":
    main()
