"""What a button can do. Each names a product by its ids, and none has a price in it."""

from typing import Annotated, Literal, assert_never

from pydantic import BaseModel, ConfigDict, Field

from shelftalk.state import commands as c
from shelftalk.state.basket import MOST_OF_ONE
from shelftalk.state.commands import by_ids
from shelftalk.state.needs import THE_SET

Id = Annotated[str, Field(min_length=1, max_length=2000)]


class _Action(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    language: str = Field(default="", max_length=35)  # the page's, for the reply


class Variant(_Action):
    id: Id
    variant_id: Id

    @property
    def words(self) -> str:
        return by_ids(self.id, self.variant_id)


class Add(Variant):
    type: Literal["add"] = "add"
    quantity: int = Field(default=1, ge=1, le=MOST_OF_ONE)


class SetQuantity(Variant):
    """Zero removes the line."""

    type: Literal["set_quantity"] = "set_quantity"
    quantity: int = Field(ge=0, le=MOST_OF_ONE)


class Restore(Variant):
    """Move a saved item back to the cart."""

    type: Literal["restore"] = "restore"


class Compare(_Action):
    type: Literal["compare"] = "compare"
    products: list[Variant] = Field(min_length=2, max_length=5)


class Forget(_Action):
    """Withdraw the preference that has this `text`."""

    type: Literal["forget"] = "forget"
    text: str = Field(min_length=1, max_length=4000)


class Ask(Variant):
    """About a product, which "it" then means. With an `attribute`, about that alone."""

    type: Literal["ask"] = "ask"
    attribute: str | None = Field(default="", max_length=300)  # None from a page that only points, and hides the reply


class AddSet(_Action):
    """Every product of the set that is on show."""

    type: Literal["add_set"] = "add_set"


class Undo(_Action):
    type: Literal["undo"] = "undo"


class CheckOut(_Action):
    type: Literal["check_out"] = "check_out"


class Confirm(_Action):
    """The shopper's yes to one summary."""

    type: Literal["confirm"] = "confirm"
    summary_id: str = Field(min_length=1, max_length=100)


Action = Add | SetQuantity | Restore | Compare | Forget | Ask | AddSet | Undo | CheckOut | Confirm


def commands_for(action: Action) -> tuple[list[c.Command], str]:  # noqa: C901  (one case for each action)
    """With the words that stand for it in the thread."""
    match action:
        case Add(quantity=quantity):
            return [c.ChangeCart(action="add", which=action.words, quantity=quantity)], "Add to cart"
        case SetQuantity(quantity=quantity):
            return [c.ChangeCart(action="set_quantity", which=action.words, quantity=quantity)], "Change my cart"
        case Restore():
            return [c.ChangeCart(action="restore", which=action.words)], "Move to cart"
        case Compare(products=products):
            return [c.Describe(names=[product.words for product in products], aspect="compare")], "Compare these"
        case Forget(text=text):
            return [c.Forget(text=text), c.Search()], f"Remove “{text[:200]}”"
        case Ask(attribute=attribute):
            asked = c.Describe(names=[action.words], attributes=[attribute] if attribute else [])
            return [asked], f"Tell me its {attribute}" if attribute else "Tell me about this one"
        case AddSet():
            return [c.ChangeCart(action="add", which=THE_SET)], "Add the set"
        case Undo():
            return [c.Undo()], "Undo"
        case CheckOut():
            return [c.CheckOut()], "Check out"
        case Confirm(summary_id=summary_id):
            return [c.PlaceOrder(summary_id=summary_id)], "Place the order"
        case _:
            assert_never(action)
