"""The day's cap on model spending, which all of a store's workers share."""

from dataclasses import dataclass

from shelftalk.catalog_db.session_store import SessionStore
from shelftalk.providers import TurnBudget

UNREPORTED_TOKENS = 8000  # what a call counts as when the provider does not say: the largest prompt


@dataclass(frozen=True)
class TokenBudget:
    """A turn that has begun may finish, so the cap can be passed by the turns in flight."""

    book: SessionStore
    daily_tokens: int

    @property
    def refusal(self) -> str:
        return "the day's tokens are spent" if self.book.spent_today() >= self.daily_tokens else ""

    def pay(self, budget: TurnBudget) -> None:
        if budget.calls:
            self.book.spend(budget.input_tokens + budget.output_tokens or budget.calls * UNREPORTED_TOKENS)
