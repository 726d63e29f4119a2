"""How often a customer's question on the product in view gets the passage that answers it, or none where none does.

uv run python benchmarks/listings.py ../shared/queries/product-questions.jsonl [--no-vectors]
"""

import json
import sys
from pathlib import Path
from statistics import fmean

from shelftalk import Assistant, import_catalog
from shelftalk.state.commands import Describe, by_ids
from shelftalk.store import temporary_store

ANSWERS = 2  # the label of a passage that does


def is_right(passages: list[dict[str, object]], given: list[str]) -> bool:
    answers = [" ".join(str(own["text"]).split()) for own in passages if own["label"] == ANSWERS]
    if not answers:
        return not given
    return len(given) <= 2 and any(text in answer or answer in text for text in given for answer in answers)


def main() -> None:
    rows = [json.loads(line) for line in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()]
    listings = [
        {
            "id": row["id"],
            "title": row["title"],
            "price": 20,
            "description": "\n".join(p["text"] for p in row["passages"]),
        }
        for row in rows
    ]
    right: dict[bool, list[bool]] = {True: [], False: []}
    with temporary_store() as store:
        import_catalog(listings, store, vectors="--no-vectors" not in sys.argv)
        with Assistant(store, model="none") as assistant, assistant.services.catalog.reading() as shelf:
            for row in rows:
                in_view = Describe(names=[by_ids(*shelf.variants_of(row["id"])[0].ids)])
                assistant.perform([in_view], row["id"], said="Tell me more")
                turn = assistant.send(row["question"], row["id"])
                given = [own.text for own in turn.evidence if own.id == row["id"]]
                is_answerable = any(own["label"] == ANSWERS for own in row["passages"])
                right[is_answerable].append(is_right(row["passages"], given))
    shares = {kind: fmean(own) for kind, own in right.items()}
    print(f"answerable {shares[True]:.3f}, unanswerable {shares[False]:.3f}, mean {fmean(shares.values()):.3f}")


if __name__ == "__main__":
    main()
