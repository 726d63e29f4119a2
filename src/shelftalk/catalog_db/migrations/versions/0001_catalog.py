"""Format 1: products, variants, typed attributes, words, policies and the text index."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None

_OWN = {
    "sqlite": (
        "CREATE VIRTUAL TABLE product_text USING fts5(name, title, category, attributes, description,"
        " content='', tokenize=\"ascii tokenchars '.'\")",
    ),
    "postgresql": (
        "CREATE TABLE product_text (key integer PRIMARY KEY, name text, title text, category text, attributes text,"
        " description text, terms text[], length integer)",
        "CREATE INDEX product_text_terms ON product_text USING gin (terms)",
        "CREATE TABLE product_text_totals AS SELECT 0 AS products, 0::bigint AS length",
        "ALTER TABLE variant ALTER stock TYPE bigint",  # as SQLite's integers are
    ),
}


def _required(kind: type[sa.types.TypeEngine], *names: str) -> list[sa.Column]:  # type: ignore[type-arg]
    return [sa.Column(name, kind, nullable=False) for name in names]


def _key(name: str = "key") -> sa.Column[int]:
    return sa.Column(name, sa.Integer, primary_key=True)


def upgrade() -> None:
    op.create_table(
        "catalog",
        _key(),
        *_required(sa.Integer, "format_version", "version", "products"),
        *_required(sa.String, "currency"),
        *_required(sa.JSON, "packs", "remembered"),
    )
    op.create_table(
        "product",
        _key(),
        sa.Column("id", sa.String, nullable=False, unique=True),
        *_required(sa.String, "title", "brand", "category", "description", "url", "image"),
        *_required(sa.JSON, "attributes", "derived", "tags"),
    )
    op.create_table(
        "variant",
        _key(),
        sa.Column("product_key", sa.Integer, sa.ForeignKey("product.key"), nullable=False, index=True),
        sa.Column("price", sa.BigInteger, nullable=False, index=True),
        sa.Column("list_price", sa.BigInteger),
        sa.Column("stock", sa.Integer),
        *_required(sa.String, "id", "image", "sku"),
        *_required(sa.Boolean, "available", "price_from"),
        *_required(sa.Integer, "family"),
        *_required(sa.JSON, "options"),
    )
    op.create_table(
        "attribute",
        _key(),
        sa.Column("name", sa.String, nullable=False, unique=True),
        *_required(sa.String, "kind", "unit"),
        *_required(sa.Integer, "products"),
        *_required(sa.Boolean, "option", "derived"),
    )
    op.create_table(
        "attribute_value",
        _key(),
        sa.Column("attribute_key", sa.Integer, sa.ForeignKey("attribute.key"), nullable=False, index=True),
        sa.Column("number", sa.Float),
        *_required(sa.String, "text"),
        *_required(sa.Integer, "products"),
    )
    op.create_table("fact", _key("value_key"), _key("variant_key"), sqlite_with_rowid=False)
    op.create_table(
        "word",
        sa.Column("term", sa.String, primary_key=True),
        *_required(sa.Integer, "products"),
        sqlite_with_rowid=False,
    )
    op.create_table("policy_passage", _key(), *_required(sa.String, "title", "text"))
    for statement in _OWN[op.get_bind().dialect.name]:
        op.execute(statement)
    op.execute(
        "INSERT INTO catalog (key, format_version, version, products, currency, packs, remembered)"
        " VALUES (1, 1, 0, 0, 'USD', '[]', '{}')"
    )
