"""Whether a product that has an ingredient is ever offered as free of it, by a plain reading of the raw file.

uv run python benchmarks/ingredients.py ../shared/catalogs/beauty.csv
"""

import csv
import re
import sys
from pathlib import Path

from shelftalk import Assistant, import_catalog
from shelftalk.store import temporary_store

# What a shopper calls each, and a pattern for it in a list of ingredients.
INGREDIENTS = {
    "almond": "almond|amygdalus",
    "coconut": "coconut|cocos",
    "shea butter": "shea|butyrospermum",
    "fragrance": "fragrance|parfum",
    "parabens": "paraben",
    "retinol": "retin",
    "lavender": "lavender|lavandula",
    "aloe": "aloe",
    "honey": r"honey\b",
    "milk": "milk",
    "olive oil": r"oliv|\bolea\b",
    "jojoba": "jojoba|simmondsia",
    "glycerin": r"\bglycerin",
    "phenoxyethanol": "phenoxyethanol",
    "silicones": "methicone|siloxane",
    "tea tree": "tea tree|melaleuca",
    "vitamin E": "tocopher",
    "soy": r"\bsoy|soja",
    "palm oil": r"\bpalm\b|elaeis",
    "castor oil": "castor|ricinus",
}


def main() -> None:
    path = Path(sys.argv[1])
    with path.open(encoding="utf-8-sig", newline="") as file:
        bodies = {row["Handle"]: row["Body (HTML)"] for row in csv.DictReader(file) if row["Title"]}
    lists = {own: re.sub("<[^>]*>", " ", body).partition("Ingredients")[2] for own, body in bodies.items()}
    wrong = 0
    with temporary_store() as store:
        import_catalog(path, store, vectors=False)
        with Assistant(store, model="none") as assistant:
            for name, pattern in INGREDIENTS.items():
                messages = (f"I'm allergic to {name}", "show me more")
                turns = [assistant.send(message, name, limit=50) for message in messages]
                offered = {card.id for turn in turns for card in turn.products if not card.unmet}
                having = {own for own, text in lists.items() if re.search(pattern, text, re.IGNORECASE)}
                wrong += len(offered & having)
                print(f"{name}: {len(having)} have it, {len(offered)} are offered", *sorted(offered & having))
    print(f"Offered as free of what they have: {wrong}")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
