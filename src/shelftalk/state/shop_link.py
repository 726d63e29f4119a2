"""What a store remembers of the live shop that it is connected to."""

from typing import Literal, NamedTuple

from shelftalk.state.constraints import Frozen

Platform = Literal["shopify", "woocommerce", "feed"]


class ShopLink(Frozen):
    platform: Platform
    url: str
    currency: str = ""  # as the shop states it
    api: str = ""  # WooCommerce's routes follow this
    checkout_page: str = ""
    has_vectors: bool = True
    digest: str = ""  # of the last listing that was read whole, while the catalog is just as that made it
    synced_at: float = 0
    tried_at: float = 0
    error: str = ""  # of the last try

    @property
    def has_a_checkout(self) -> bool:
        return self.platform != "feed"


class ShopOrder(NamedTuple):
    """An order that the shop itself took."""

    status: str
    date: str
    email: str
