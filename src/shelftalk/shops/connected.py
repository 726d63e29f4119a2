"""The shop that a store is connected to, as a turn or a webhook uses it."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from secrets import compare_digest
from time import time

from shelftalk.catalog_db.catalog import Catalog
from shelftalk.catalog_db.session_store import SessionStore
from shelftalk.errors import Busy, ShelftalkError, ShopError
from shelftalk.handoff.live import NotTold
from shelftalk.importers.comparing import revisions_of
from shelftalk.importers.importing import products_in
from shelftalk.importers.mapping import Mapping
from shelftalk.products import Product
from shelftalk.settings import Settings
from shelftalk.shops import woocommerce
from shelftalk.shops.client import ShopClient
from shelftalk.shops.platform import Address, Platform
from shelftalk.shops.recognising import PLATFORMS
from shelftalk.state.shop_link import ShopLink, ShopOrder
from shelftalk.state.turn import CartLine
from shelftalk.text.emails import digest_of
from shelftalk.waiting import waiting_on

log = logging.getLogger("shelftalk")
PATIENCE_S = 6  # of a shopper who waits for the shop
TRIES_AN_HOUR = 5  # at an order: by one thread, for one number, and with one email


class ConnectedShop:
    """It reads the link anew each time, since a store may be connected or disconnected while it is served."""

    def __init__(self, catalog: Catalog, settings: Settings) -> None:
        self._catalog = catalog
        self._keys = settings.woocommerce_key.get_secret_value(), settings.woocommerce_secret.get_secret_value()

    def has_a_checkout(self) -> bool:
        return bool((link := self._catalog.link()) and link.has_a_checkout)

    def refresh(self, product_ids: Sequence[str]) -> float | None:
        _, link = self._shop()
        try:
            self.update([Address(own) for own in product_ids], PATIENCE_S)
        except ShelftalkError as error:
            log.warning("A cart's prices could not be checked with the shop: %s", error)
            return time() - link.synced_at
        return None

    def update(self, wanted: Sequence[Address], within_s: float | None = None) -> bool:
        """Their prices and stock. It returns whether anything else is out of date, which takes a sync."""
        platform, link = self._shop()
        with self._catalog.reading() as shelf:
            urls = {own.id if shelf.keys_of([own.id]) else shelf.owner_of(own.id) or own.id: own.url for own in wanted}
            old = {own.id: own for own in shelf.products_by_key(list(shelf.keys_of(urls).values())).values()}
        addresses = [Address(own, url or (old[own].url if own in old else "")) for own, url in urls.items()]
        with _asking(link, within_s) as client:
            records = platform.products(client, link, addresses)
        new = products_in(records, Mapping.model_validate(self._catalog.remembered().get("mapping", {})))
        if revisions := [each for own in old.values() for each in revisions_of(own, new.get(own.id))]:
            self._catalog.revise(revisions, lambda link: link.touching(owner for owner, _ in revisions))
        return any(_gist(old.get(own)) != _gist(new.get(own)) for own in urls)

    def checkout_link(self, lines: Sequence[CartLine]) -> str:
        platform, link = self._shop()
        try:
            with _asking(link, PATIENCE_S + len(lines)) as client:
                return platform.checkout_link(client, link, lines)
        except (ShopError, Busy) as error:
            log.warning("The shop made no checkout: %s", error)
            return ""

    def account_page(self) -> str:
        platform, link = self._shop()
        return platform.account_page(link)

    def tells_of_orders(self) -> bool:
        return all(self._keys) and self._shop()[0] is woocommerce

    def order(self, number: str, email_digest: str, thread_id: str) -> ShopOrder | NotTold:
        """A miss counts as a try whether or not the order exists. It is counted first, so none slips between."""
        tried = (f"thread {thread_id}", f"order {int(number)}", f"email {email_digest}")
        if not all(self._tries.count_try(own) <= TRIES_AN_HOUR for own in tried):
            return "too_many_tries"
        if (found := self._order(number, email_digest)) != "no_such_order":
            for own in tried:
                self._tries.count_try(own, -1)
        return found

    def _order(self, number: str, email_digest: str) -> ShopOrder | NotTold:
        _, link = self._shop()
        try:
            with _asking(link, PATIENCE_S) as client:
                found = woocommerce.order(client, link, number, self._keys)
        except (ShopError, Busy) as error:
            log.warning("An order could not be looked up: %s", error)
            return "orders_unreachable"
        is_theirs = found and compare_digest(digest_of(found.email), email_digest)
        return found._replace(email="") if found and is_theirs else "no_such_order"

    def close(self) -> None:
        if "_tries" in vars(self):
            self._tries.close()

    @cached_property
    def _tries(self) -> SessionStore:
        return SessionStore(self._catalog.folder, self._catalog.database_url)

    def _shop(self) -> tuple[Platform, ShopLink]:
        if not ((link := self._catalog.link()) and link.has_a_checkout):
            raise ShopError("The store is no longer connected to a shop. Please try again.")
        return PLATFORMS[link.platform], link


@contextmanager
def _asking(link: ShopLink, within_s: float | None) -> Iterator[ShopClient]:
    with waiting_on("shop"), closing(ShopClient(link.url, within_s=within_s)) as client:
        yield client


def _gist(product: Product | None) -> object:
    """What every view of a product has."""
    return product and (product.title, product.description, product.category, {own.id for own in product.variants})
