"""A connected shop's whole catalog, as one file that an import reads."""

import json
from contextlib import closing
from datetime import UTC, datetime
from hashlib import file_digest
from pathlib import Path
from typing import IO

from shelftalk.errors import ShopError
from shelftalk.importers.sources import Progress
from shelftalk.shops.client import ShopClient, is_html, shown
from shelftalk.shops.recognising import PLATFORMS
from shelftalk.state.shop_link import ShopLink


def save_listing(link: ShopLink, path: Path, progress: Progress) -> str:
    """It returns a digest of the listing and of the day, since a feed's products expire."""
    with closing(ShopClient(link.url)) as client, path.open("w+b") as file:
        (_save_pages if link.platform in PLATFORMS else _save_feed)(client, link, file, progress)
        file.seek(0)
        return f"{datetime.now(UTC).date()} {file_digest(file, 'sha256').hexdigest()}"


def _save_pages(client: ShopClient, link: ShopLink, file: IO[bytes], progress: Progress) -> None:
    done = 0
    for page in PLATFORMS[link.platform].pages(client, link):
        file.writelines(json.dumps(record).encode() + b"\n" for record in page.records)
        done += len(page.records)
        progress(f"Fetching {shown(link.url)}", done, page.total if page.total and done <= page.total else None)
    if not done:
        raise ShopError(f"{shown(link.url)} lists no products. Publish some, and try again.")


def _save_feed(client: ShopClient, link: ShopLink, file: IO[bytes], progress: Progress) -> None:
    progress(f"Fetching {shown(link.url)}", 0, None)
    client.download(link.url, file)
    file.seek(0)
    if is_html(file.read(1024)):
        raise ShopError(f"{shown(link.url)} gave a page of HTML in place of a feed. Check the address.")
