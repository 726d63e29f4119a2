"""What the merchant has taught the assistant. It is kept apart from the catalog, and outlives every import."""

from decimal import Decimal
from functools import cached_property
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, StringConstraints, TypeAdapter

from shelftalk.state.constraints import Frozen

Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300)]
Line = Annotated[str, StringConstraints(strip_whitespace=True, max_length=300)]
Id = Annotated[str, Field(min_length=1, max_length=2000)]
Color = Annotated[str, Field(pattern="^#([0-9a-fA-F]{3}){1,2}$")]


class _Taught(Frozen):
    model_config = ConfigDict(extra="forbid")


class Answer(_Taught):
    """To a question on the shop, or with a `product_id`, on that product."""

    kind: Literal["answer"] = "answer"
    question: Words
    answer: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1200)]
    product_id: str = ""


class Synonym(_Taught):
    """A shopper's `word` is read as if they had said what it `means`."""

    kind: Literal["synonym"] = "synonym"
    word: Words
    means: Words


class HiddenProduct(_Taught):
    kind: Literal["hidden_product"] = "hidden_product"
    product_id: Id


class HiddenColumn(_Taught):
    kind: Literal["hidden_column"] = "hidden_column"
    column: Words


class Featured(_Taught):
    """It comes first among products that fit equally well, and is marked."""

    kind: Literal["featured"] = "featured"
    product_id: Id


class ShopDetails(_Taught):
    """Each that is given stands before the same in `shop.toml`."""

    kind: Literal["details"] = "details"
    name: Line | None = None
    color: Color | None = None
    greeting: Line | None = None
    contact: Line | None = None
    website: Annotated[str, Field(pattern=r"^(https?://[A-Za-z0-9.\-]+(:[0-9]{1,5})?(/\S*)?)?$")] | None = None
    hold_hours: Annotated[float, Field(ge=0, le=8760)] | None = None
    most_held: Annotated[int, Field(ge=0, le=10**6)] | None = None
    input_price: Annotated[Decimal, Field(ge=0, le=10**6)] | None = None
    output_price: Annotated[Decimal, Field(ge=0, le=10**6)] | None = None


Lesson = Annotated[
    Answer | Synonym | HiddenProduct | HiddenColumn | Featured | ShopDetails, Field(discriminator="kind")
]
LESSON: TypeAdapter[Lesson] = TypeAdapter(Lesson)


class Lessons:
    def __init__(self, by_number: dict[int, Lesson] | None = None) -> None:
        self.by_number = by_number or {}
        taught = self.by_number.values()
        self.answers = [own for own in reversed(taught) if isinstance(own, Answer)]  # the newest first
        self.synonyms = [own for own in taught if isinstance(own, Synonym)]
        self.hidden_products = frozenset(own.product_id for own in taught if isinstance(own, HiddenProduct))
        self.hidden_columns = frozenset(own.column for own in taught if isinstance(own, HiddenColumn))
        self.featured = frozenset(own.product_id for own in taught if isinstance(own, Featured))

    @cached_property
    def details(self) -> dict[str, object]:
        given = (own for own in self.by_number.values() if isinstance(own, ShopDetails))
        return {name: value for own in given for name, value in own if value is not None and name != "kind"}

    @cached_property
    def on_products(self) -> dict[str, dict[str, str]]:
        """Each one's questions, with their answers."""
        answers: dict[str, dict[str, str]] = {}
        for own in (own for own in self.answers if own.product_id):
            answers.setdefault(own.product_id, {}).setdefault(own.question, own.answer)
        return answers
