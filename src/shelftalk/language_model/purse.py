"""The day's cap on model spending, which all of a store's workers share."""

from dataclasses import dataclass

from shelftalk.catalog_db.guestbook import Guestbook
from shelftalk.llm import Allowance

UNREPORTED_TOKENS = 3000  # what a call counts as when the provider does not say: the largest prompt


@dataclass(frozen=True)
class Purse:
    """A turn that has begun may finish, so the cap can be passed by the turns in flight."""

    book: Guestbook
    daily_tokens: int

    @property
    def refusal(self) -> str:
        return "the day's tokens are spent" if self.book.spent_today() >= self.daily_tokens else ""

    def pay(self, allowance: Allowance) -> None:
        if allowance.calls:
            self.book.spend(allowance.input_tokens + allowance.output_tokens or allowance.calls * UNREPORTED_TOKENS)
