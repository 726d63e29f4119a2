"""Times an import of 50,000 real products, and its peak memory, beside a bare load of the same rows into FTS5.
Then the same file again, and then how long an order can wait for the import of a changed one.

Run: uv run python benchmarks/import_speed.py ../shared [PRODUCTS...]
For PostgreSQL, with one size: uv run python tests/servers.py python benchmarks/import_speed.py ../shared
"""

import csv
import gzip
import json
import os
import re
import subprocess
import sys
from contextlib import closing, suppress
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread
from time import perf_counter, sleep
from typing import NamedTuple

RUPEES_A_DOLLAR = 83
BARE = """
import json, sqlite3, sys
database = sqlite3.connect(sys.argv[2])
database.execute("CREATE VIRTUAL TABLE product USING fts5(text)")
texts = ((" ".join(map(str, json.loads(line).values())),) for line in open(sys.argv[1], encoding="utf-8"))
database.executemany("INSERT INTO product VALUES (?)", texts)
database.commit()
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:6.1f} s {self.cpu_seconds:6.1f} s of CPU {self.megabytes:5.0f} MB"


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


def resident(pid: int | str) -> float:
    """The megabytes of a process and its children together."""
    with suppress(OSError):
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return pages * os.sysconf("SC_PAGESIZE") / 2**20 + sum(map(resident, children))
    return 0


def measured(*arguments: object) -> Cost:
    """An import has a second process, whose CPU time and memory count too."""
    started, ended, sizes = perf_counter(), Event(), []
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)

    def watch() -> None:
        while not ended.wait(0.1):
            sizes.append(resident(process.pid))

    Thread(target=watch, daemon=True).start()
    _, status, usage = os.wait4(process.pid, 0)
    ended.set()
    assert status == 0
    return Cost(perf_counter() - started, usage.ru_utime + usage.ru_stime, max([usage.ru_maxrss / 1024, *sizes]))


def longest_wait(store: str, *arguments: str) -> None:
    """Runs an import, and meanwhile takes the lock that an order needs, over and over. It prints both times."""
    from shelftalk.catalog_db import catalog
    from shelftalk.settings import load_settings
    from shelftalk.store import open_catalog

    catalog.LOCK_WAIT_S = 3600
    with closing(open_catalog(load_settings(store=store))) as opened:
        started, longest = perf_counter(), 0.0
        process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
        while process.poll() is None:
            asked = perf_counter()
            with opened.transaction(writing=True):
                longest = max(longest, perf_counter() - asked)
            sleep(0.02)
    assert process.returncode == 0
    print(longest, perf_counter() - started)


def compare(file: Path, store: Path) -> None:
    importing = ["-m", "shelftalk", "import", file, "--store", store, "--no-vectors"]
    bare = [measured("-c", BARE, file, store.with_name("bare-0.db"))]
    first = measured(*importing)
    bare += [measured("-c", BARE, file, store.with_name(f"bare-{n}.db")) for n in (1, 2)]
    usual, again = sorted(bare)[1], measured(*importing)
    print(f"  bare FTS5 load, median of 3  {usual}")
    print(f"  shelftalk import             {first}  {first.seconds / usual.seconds:.1f} times the bare load")
    print(f"  the same file again          {again}  {again.seconds / first.seconds:.2f} times the first")
    with file.open("a", encoding="utf-8") as more:
        print(json.dumps({"id": "new", "title": "One more product", "price": 1}), file=more)
    waited, took = map(float, subprocess.check_output([sys.executable, __file__, "--wait", store, *importing]).split())
    print(f"  an order's longest wait      {waited:6.1f} s, {waited / took:.2f} of the next import ({took:.1f} s)")


def main(shared: str, *sizes: str) -> None:
    for size in sizes or ["50000"]:
        with TemporaryDirectory() as folder:
            file = Path(folder) / "products.jsonl"
            measured(__file__, "--write", shared, size, file)  # apart, since a child starts with its parent's peak
            print(f"{int(size):,} products, {file.stat().st_size / 2**20:.0f} MB")
            compare(file, Path(folder) / "store")


if __name__ == "__main__":
    apart = {"--write": write_products, "--wait": longest_wait}.get(sys.argv[1])
    apart(*sys.argv[2:]) if apart else main(*sys.argv[1:])
