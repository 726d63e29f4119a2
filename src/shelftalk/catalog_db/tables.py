"""The tables. A change here needs a migration, and a new `FORMAT_VERSION`."""

from typing import Any

from sqlalchemy import JSON, BigInteger, Index, Table, text
from sqlmodel import Field, SQLModel

SOLD_OUT = text("NOT available OR stock <= 0")  # a query uses its index only if it has these very words


class CatalogRow(SQLModel, table=True):
    """The one row that describes the catalog as a whole."""

    __tablename__ = "catalog"
    key: int = Field(primary_key=True)
    format_version: int
    version: int  # bumped by each import; it keys every cache
    currency: str
    products: int
    packs: list[str] = Field(sa_type=JSON)
    remembered: dict[str, Any] = Field(sa_type=JSON)  # the merchant's mapping
    stock_version: int  # bumped by each change of stock between imports
    next_sale: float | None  # when one next starts or ends
    next_lapse: float | None  # when an unpaid order's hold next ends
    connection: dict[str, Any] | None = Field(sa_type=JSON)  # to a live shop


class ProductRow(SQLModel, table=True):
    __tablename__ = "product"
    key: int = Field(primary_key=True)  # file order; it changes with each import, unlike `id`
    id: str = Field(unique=True)
    title: str
    brand: str
    category: str
    description: str
    url: str
    image: str
    attributes: dict[str, str] = Field(sa_type=JSON)
    derived: dict[str, str] = Field(sa_type=JSON)
    tags: list[str] = Field(sa_type=JSON)
    more_images: list[str] = Field(sa_type=JSON)


class VariantRow(SQLModel, table=True):
    __tablename__ = "variant"
    __table_args__ = (Index("ix_variant_sold_out", "key", sqlite_where=SOLD_OUT, postgresql_where=SOLD_OUT),)
    key: int = Field(primary_key=True)
    product_key: int = Field(foreign_key="product.key", index=True)
    id: str
    price: int = Field(sa_type=BigInteger, index=True)  # in ten-thousandths of the currency
    list_price: int | None = Field(sa_type=BigInteger)
    available: bool
    stock: int | None
    options: dict[str, str] = Field(sa_type=JSON)
    image: str
    price_from: bool
    sku: str
    family: int  # the same for products with one title and brand
    on_request: bool  # it has no price, and `price` is 0
    barcode: str
    sale: str | None  # JSON, as is the next
    ordering: str | None


class CodeRow(SQLModel, table=True):
    """A variant's SKU, barcode or part number, as `plain_code` spells it."""

    __tablename__ = "code"
    __table_args__ = ({"sqlite_with_rowid": False},)
    code: str = Field(primary_key=True)
    variant_key: int = Field(primary_key=True)


class AttributeRow(SQLModel, table=True):
    __tablename__ = "attribute"
    key: int = Field(primary_key=True)
    name: str = Field(unique=True)
    kind: str
    unit: str
    products: int
    option: bool
    derived: bool


class ValueRow(SQLModel, table=True):
    """Each distinct value of an attribute, once."""

    __tablename__ = "attribute_value"
    key: int = Field(primary_key=True)
    attribute_key: int = Field(foreign_key="attribute.key", index=True)
    text: str
    number: float | None
    products: int


class FactRow(SQLModel, table=True):
    """A variant has a value. A product's facts repeat on each variant, so that all constraints meet on one."""

    __tablename__ = "fact"
    __table_args__ = ({"sqlite_with_rowid": False},)
    value_key: int = Field(primary_key=True)
    variant_key: int = Field(primary_key=True)


class WordRow(SQLModel, table=True):
    """How many products use each term, for spelling and for telling what the store does not carry."""

    __tablename__ = "word"
    __table_args__ = ({"sqlite_with_rowid": False},)
    term: str = Field(primary_key=True)
    products: int


class PrecomputedRow(SQLModel, table=True):
    """A query's answer, as an array's bytes. Any may be missing: the query is then run."""

    __tablename__ = "precomputed"
    name: str = Field(primary_key=True)
    data: bytes


class PassageRow(SQLModel, table=True):
    __tablename__ = "policy_passage"
    key: int = Field(primary_key=True)
    title: str
    text: str


class EdgeRow(SQLModel, table=True):
    """The product graph. It is derived at import, and search works without it."""

    __tablename__ = "edge"
    __table_args__ = ({"sqlite_with_rowid": False},)
    source: int = Field(primary_key=True)
    kind: int = Field(primary_key=True)  # a Relation
    target: int = Field(primary_key=True)
    evidence: str


class PairingRow(SQLModel, table=True):
    """The merchant's own list of what fits what. It goes by id, so it outlives an import."""

    __tablename__ = "pairing"
    product_id: str = Field(primary_key=True)
    fits_id: str = Field(primary_key=True)
    note: str


class OrderRow(SQLModel, table=True):
    """It holds copies of titles and prices, so that no import can change it."""

    __tablename__ = "shop_order"
    number: int = Field(primary_key=True)
    idempotency_key: str = Field(unique=True)
    thread_id: str = Field(index=True)
    catalog_version: int
    status: str
    placed_at: str
    currency: str
    lines: list[dict[str, Any]] = Field(sa_type=JSON)
    links: list[str] = Field(sa_type=JSON)
    held_units: int  # of counted stock, while it is unpaid. An order of an earlier release has none, and never lapses
    held_until: float | None
    visitor: str  # a digest, kept while it is unpaid


class OutboxRow(SQLModel, table=True):
    """An event for the merchant's webhook, written in its order's transaction."""

    __tablename__ = "outbox"
    key: int = Field(primary_key=True)
    order_number: int | None = Field(foreign_key="shop_order.number", index=True)
    event_id: str
    body: str
    last_error: str
    attempts: int
    due: float | None = Field(index=True)  # None once it is delivered


class LessonRow(SQLModel, table=True):
    __tablename__ = "lesson"
    number: int = Field(primary_key=True)
    lesson: str  # JSON


class MessageRow(SQLModel, table=True):
    """One that a shopper left for a person."""

    __tablename__ = "left_message"
    id: int = Field(primary_key=True)
    thread_id: str
    left_at: str
    text: str
    reply_to: str


def _table(model: type[SQLModel]) -> Table:
    return SQLModel.metadata.tables[str(model.__tablename__)]


CATALOG, PRODUCTS, VARIANTS = _table(CatalogRow), _table(ProductRow), _table(VariantRow)
ATTRIBUTES, VALUES, FACTS = _table(AttributeRow), _table(ValueRow), _table(FactRow)
WORDS, PRECOMPUTED, PASSAGES = _table(WordRow), _table(PrecomputedRow), _table(PassageRow)
EDGES, PAIRINGS, CODES = _table(EdgeRow), _table(PairingRow), _table(CodeRow)
ORDERS, OUTBOX = _table(OrderRow), _table(OutboxRow)
LESSONS, MESSAGES = _table(LessonRow), _table(MessageRow)
