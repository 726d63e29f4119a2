"""Times an import of 50,000 real products, and its peak memory, beside a bare load of the same rows into FTS5.

Run: uv run python benchmarks/import_speed.py ../shared [PRODUCTS...]
"""

import csv
import gzip
import json
import os
import re
import subprocess
import sys
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

RUPEES_A_DOLLAR = 83
BARE = """
import json, sqlite3, sys
database = sqlite3.connect(sys.argv[2])
database.execute("CREATE VIRTUAL TABLE product USING fts5(text)")
texts = ((" ".join(map(str, json.loads(line).values())),) for line in open(sys.argv[1], encoding="utf-8"))
database.executemany("INSERT INTO product VALUES (?)", texts)
database.commit()
"""


def real_products(shared: Path):
    """Electronics and marketplace-in, in dollars."""
    for path in sorted(shared.glob("catalogs/electronics/*")):
        for row in json.loads(gzip.decompress(path.read_bytes())):
            yield row | {"price": row["price"] / 100}
    seen = set()
    for path in sorted(shared.glob("catalogs/marketplace-in/*")):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            for row in csv.DictReader(file):
                rupees = float(re.sub(r"[^\d.]", "", row["discount_price"] or row["actual_price"]) or 0)
                asin = re.search(r"/dp/(\w{10})", row["link"])[1]
                if rupees and asin not in seen:
                    seen.add(asin)
                    kept = {
                        key: row[key] for key in ("main_category", "sub_category", "link", "ratings", "no_of_ratings")
                    }
                    yield {"id": asin, "title": row["name"], "price": round(rupees / RUPEES_A_DOLLAR, 2), **kept}


def write_products(shared: str, size: str, path: str) -> None:
    """Past the real ones, they come again under other ids."""
    with Path(path).open("w", encoding="utf-8") as file:
        for n, row in enumerate(islice(cycle(real_products(Path(shared))), int(size))):
            print(json.dumps(row | {"id": f"{row['id']}-{n}"}), file=file)


def measured(*arguments: object) -> str:
    started = perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return f"{perf_counter() - started:6.1f} s {usage.ru_maxrss / 1024:5.0f} MB"


def main(shared: str, *sizes: str) -> None:
    for size in sizes or ["50000"]:
        with TemporaryDirectory() as folder:
            file = Path(folder) / "products.jsonl"
            measured(__file__, "--write", shared, size, file)  # apart, since a child starts with its parent's peak
            print(f"{int(size):,} products, {file.stat().st_size / 2**20:.0f} MB")
            print("  shelftalk import", measured("-m", "shelftalk", "import", file, "--store", folder, "--no-vectors"))
            print("  bare FTS5 load  ", measured("-c", BARE, file, Path(folder) / "bare.db"))


if __name__ == "__main__":
    write_products(*sys.argv[2:]) if sys.argv[1] == "--write" else main(*sys.argv[1:])
