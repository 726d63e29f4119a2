"""What is kept of each turn for the merchant, and the messages that shoppers leave. Personal details are masked."""

from datetime import datetime
from enum import IntEnum
from typing import Literal, get_args

from shelftalk.state.constraints import Frozen

Problem = Literal["not_sold", "sold_out", "over_budget", "listing_silent", "policy_silent", "not_understood"]
PROBLEMS: tuple[Problem, ...] = get_args(Problem)


class Stage(IntEnum):
    """How far a conversation has come."""

    NONE = 0
    TALKED = 1
    SAW_PRODUCTS = 2
    FILLED_A_CART = 3
    CHECKED_OUT = 4
    ORDERED = 5


class Ranked(Frozen):
    id: str
    title: str
    reasons: list[str] = []
    unmet: list[str] = []
    behind_because: str = ""  # the first tier on which the product above it is better


class TurnDetails(Frozen):
    reply: str
    way: str
    read_by: Literal["rules", "model", "a button"]
    preferences: list[str] = []
    unsure: list[str] = []
    tools: list[str] = []
    products: list[Ranked] = []
    wanted: str = ""  # in vain, when the turn has a problem
    product_id: str = ""  # of the listing that did not answer
    fallback_reasons: dict[str, str] = {}
    milliseconds: float = 0


class RecordedTurn(Frozen):
    id: int
    at: datetime
    message: str
    problem: Problem | None
    rating: int  # 1 for a thumbs-up, and -1 for a thumbs-down
    details: TurnDetails


class Conversation(Frozen):
    """Its `id` is that of one of its turns, so that the thread's own, which is a key, is never shown."""

    id: int
    at: datetime
    message: str  # the turn that matched
    opening: str  # its first message
    turns: int
    stage: str
    problems: list[Problem]
    is_disliked: bool


class LeftMessage(Frozen):
    """For a person at the shop. It is the merchant's to keep, so nothing in it is masked."""

    id: int
    left_at: str
    text: str
    reply_to: str
    conversation: int | None = None
