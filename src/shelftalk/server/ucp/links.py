"""The pages that an agent must show its buyer beside a cart or a checkout."""

from shelftalk.catalog_db.shelf import Shelf
from shelftalk.handoff.shop import Shop
from shelftalk.server.ucp.shapes import Json

POLICIES = "/policies"


def links(shop: Shop, shelf: Shelf, home: str) -> list[Json]:
    """The shop's own pages; or with none, the policies that were imported."""
    if shop.policy_urls or not shelf.policies():
        return [{"type": kind, "url": url} for kind, url in shop.policy_urls.items()]
    return [{"type": "store_policies", "url": home + POLICIES, "title": "Store policies"}]


def policies_text(shelf: Shelf) -> str:
    return "\n\n".join(f"{passage.title}\n\n{passage.text}" for passage in shelf.policies())
