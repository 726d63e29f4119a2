"""What a store remembers of the live shop that it is connected to."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from shelftalk.state.constraints import Frozen

Platform = Literal["shopify", "woocommerce", "feed"]


MOST_TOUCHED = 50


class ShopLink(Frozen):
    platform: Platform
    url: str
    currency: str = ""  # as the shop states it
    api: str = ""  # WooCommerce's routes follow this
    checkout_page: str = ""
    has_vectors: bool = True
    digest: str = ""  # of the last listing that was read whole, while the catalog is just as that made it
    touched: tuple[str, ...] = ()  # the last products to be changed singly since a sync began
    synced_at: float = 0
    tried_at: float = 0
    error: str = ""  # of the last try

    def touching(self, ids: Iterable[str]) -> "ShopLink":
        touched = tuple(dict.fromkeys((*self.touched, *ids)))[-MOST_TOUCHED:]
        return self.model_copy(update={"digest": "", "touched": touched})

    @property
    def has_a_checkout(self) -> bool:
        return self.platform != "feed"


class ShopOrder(NamedTuple):
    """An order that the shop itself took."""

    status: str
    date: str
    email: str
