"""A connected shop's whole catalog, as one file that an import reads."""

import json
from collections.abc import Set
from contextlib import closing
from datetime import UTC, datetime
from hashlib import file_digest
from pathlib import Path
from typing import IO

from shelftalk.errors import ShopError
from shelftalk.importers.cells import unescaped
from shelftalk.importers.rows import Skip, Skips
from shelftalk.importers.sources import Progress
from shelftalk.shops.client import ShopClient, is_html, shown
from shelftalk.shops.recognising import PLATFORMS
from shelftalk.state.shop_link import ShopLink


def save_listing(link: ShopLink, path: Path, progress: Progress, known: Set[str] = frozenset()) -> str:
    """`known` are the ids that the store has. It returns a digest, with the day, since a feed's products expire."""
    with closing(ShopClient(link.url)) as client, path.open("w+b") as file:
        if link.platform in PLATFORMS:
            _save_pages(client, link, file, progress, known)
        else:
            _save_feed(client, link, file, progress)
        file.seek(0)
        return f"{datetime.now(UTC).date()} {file_digest(file, 'sha256').hexdigest()}"


def _save_pages(client: ShopClient, link: ShopLink, file: IO[bytes], progress: Progress, known: Set[str]) -> None:
    """A deletion between two pages moves a product to one that has been read. So none goes on one reading alone."""
    seen = set[str]()
    for _ in range(2):
        for page in PLATFORMS[link.platform].pages(client, link):
            fresh = {str(own["id"]): own for own in page.records if str(own["id"]) not in seen}
            file.writelines(json.dumps(record).encode() + b"\n" for record in fresh.values())
            seen |= fresh.keys()
            progress(f"Fetching {shown(link.url)}", len(seen), page.total and max(page.total, len(seen)))
        if known <= seen:
            break
    if not seen:
        raise ShopError(f"{shown(link.url)} lists no products. Publish some, and try again.")


def by_their_titles(skips: Skips, listing: Path) -> Skips:
    """The merchant never sees the file, so a line of it would tell them nothing."""
    lines = {own.line for own in skips}
    with listing.open("rb") as file:
        records = {number: json.loads(text) for number, text in enumerate(file, 1) if number in lines}
    titles = {
        number: unescaped(str(own.get("title") or own.get("name") or own["id"])) for number, own in records.items()
    }
    return Skips(skips.counts, [Skip(titles.get(own.line, own.file), 0, own.reason) for own in skips])


def _save_feed(client: ShopClient, link: ShopLink, file: IO[bytes], progress: Progress) -> None:
    progress(f"Fetching {shown(link.url)}", 0, None)
    client.download(link.url, file)
    file.seek(0)
    if is_html(file.read(1024)):
        raise ShopError(f"{shown(link.url)} gave a page of HTML in place of a feed. Check the address.")
