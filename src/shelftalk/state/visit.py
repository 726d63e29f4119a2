"""Who a turn is for, and which way they came in. A server sets it for each request."""

from contextvars import ContextVar
from typing import NamedTuple


class Visit(NamedTuple):
    way: str = ""  # web, mcp, ucp or terminal
    visitor: str = ""  # their network address, where there is one


VISIT = ContextVar("visit", default=Visit())  # noqa: B039  # it is a tuple
