"""All that checkout needs of a store besides its catalog."""

from dataclasses import dataclass

from shelftalk.catalog_db.catalog import Catalog
from shelftalk.catalog_db.orders import OrderBook, Rehearsal
from shelftalk.handoff.shop import Shop, read_shop
from shelftalk.handoff.webhook import Courier
from shelftalk.settings import Settings


@dataclass(frozen=True)
class Desk:
    book: OrderBook
    shop: Shop
    courier: Courier | None = None

    def close(self) -> None:
        if self.courier:
            self.courier.stop()


def open_desk(catalog: Catalog, settings: Settings, *, delivering: bool = True) -> Desk:
    """`delivering` keeps sending the outbox in the background, until the desk is closed."""
    shop = read_shop(catalog.folder)
    book = OrderBook(catalog, announcing=bool(shop.webhook_url))
    secret = settings.webhook_secret.get_secret_value()
    courier = Courier(book, shop.webhook_url, secret) if shop.webhook_url else None
    if courier and delivering:
        courier.start()
    return Desk(book, shop, courier)


def rehearsal_desk(catalog: Catalog) -> Desk:
    return Desk(Rehearsal(catalog), read_shop(catalog.folder))
