"""What a turn may ask of a connected shop."""

from collections.abc import Sequence
from typing import Literal, Protocol

from shelftalk.state.shop_link import ShopOrder
from shelftalk.state.turn import CartLine

NotTold = Literal["no_such_order", "too_many_tries", "orders_unreachable"]


class LiveShop(Protocol):
    def has_a_checkout(self) -> bool:
        """Whether the store is now connected to a shop that takes its own orders. The rest need that."""

    def refresh(self, product_ids: Sequence[str]) -> float | None:
        """Bring their prices and stock up to date. If the shop does not answer, it returns their age in seconds."""

    def checkout_link(self, lines: Sequence[CartLine]) -> str:
        """Empty if the shop had to be asked for one, and did not answer."""

    def account_page(self) -> str: ...

    def tells_of_orders(self) -> bool: ...

    def order(self, number: str, email_digest: str, thread_id: str) -> ShopOrder | NotTold: ...

    def close(self) -> None: ...
