"""Whether this worker could take a turn, for a load balancer."""

from threading import Lock
from time import monotonic

from fastapi import APIRouter

from shelftalk.errors import Damaged
from shelftalk.server.storefront import Storefront

TRUSTED_S = 0.05  # the check writes, and anyone may ask for it


def health_routes(front: Storefront) -> APIRouter:
    routes, checking = APIRouter(tags=["Operations"]), Lock()
    trusted_until = 0.0

    @routes.get("/healthz")
    def health() -> dict[str, str | int]:
        """503 while the catalog cannot be read, or a conversation cannot be kept. A busy worker is healthy."""
        nonlocal trusted_until
        if front.damage:
            raise Damaged(front.damage)
        if monotonic() >= trusted_until:
            with checking:
                if monotonic() >= trusted_until:
                    front.assistant.check_threads()
                    trusted_until = monotonic() + TRUSTED_S
        with front.catalog.reading() as shelf:
            return {"status": "ok", "products": shelf.profile.products, "catalog_version": shelf.profile.version}

    return routes
