"""All that checkout needs of a store besides its catalog."""

from dataclasses import dataclass
from hashlib import sha256

from shelftalk.catalog_db.catalog import Catalog
from shelftalk.catalog_db.inbox import Inbox
from shelftalk.catalog_db.orders import OrderBook, Rehearsal
from shelftalk.handoff.live import LiveShop
from shelftalk.handoff.shop import Shop, read_shop
from shelftalk.handoff.webhook import Courier
from shelftalk.settings import Settings
from shelftalk.state.orders import Hold
from shelftalk.state.visit import VISIT


@dataclass(frozen=True)
class Desk:
    book: OrderBook
    filed: Shop  # as `shop.toml` has it
    courier: Courier | None = None
    live: LiveShop | None = None
    catalog: Catalog | None = None
    inbox: Inbox | None = None

    @property
    def shop(self) -> Shop:
        """With what the merchant has set in the console."""
        details = self.catalog.lessons.details if self.catalog else {}
        return self.filed.model_copy(update=details) if details else self.filed

    def hold_for(self, thread_id: str) -> Hold:
        visitor = sha256((VISIT.get().visitor or thread_id).encode()).hexdigest()[:16]
        return Hold(visitor, self.shop.hold_hours, self.shop.most_held)

    @property
    def connected(self) -> LiveShop | None:
        """The shop, while it is the one that takes orders."""
        return self.live if self.live and self.live.has_a_checkout() else None

    def close(self) -> None:
        if self.courier:
            self.courier.stop()
        if self.live:
            self.live.close()


def open_desk(catalog: Catalog, settings: Settings, *, delivering: bool = True, live: LiveShop | None = None) -> Desk:
    """`delivering` keeps sending the outbox in the background, until the desk is closed."""
    shop = read_shop(catalog.folder)
    book = OrderBook(catalog, announcing=bool(shop.webhook_url))
    secret = settings.webhook_secret.get_secret_value()
    courier = Courier(book, shop.webhook_url, secret) if shop.webhook_url else None
    if courier and delivering:
        courier.start()
    return Desk(book, shop, courier, live, catalog, Inbox(catalog, announcing=bool(shop.webhook_url)))


def rehearsal_desk(catalog: Catalog) -> Desk:
    return Desk(Rehearsal(catalog), read_shop(catalog.folder), catalog=catalog)
