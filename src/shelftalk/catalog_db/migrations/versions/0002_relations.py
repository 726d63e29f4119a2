"""Format 2: the product graph, prices on request, orders and their outbox."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.add_column("catalog", sa.Column("stock_version", sa.Integer, nullable=False, server_default="0"))
    op.add_column("variant", sa.Column("on_request", sa.Boolean, nullable=False, server_default=sa.false()))
    op.create_table(
        "edge",
        sa.Column("source", sa.Integer, primary_key=True),
        sa.Column("kind", sa.Integer, primary_key=True),
        sa.Column("target", sa.Integer, primary_key=True),
        sa.Column("evidence", sa.String, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "pairing",
        sa.Column("product_id", sa.String, primary_key=True),
        sa.Column("fits_id", sa.String, primary_key=True),
        sa.Column("note", sa.String, nullable=False),
    )
    op.create_table(
        "shop_order",
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("idempotency_key", sa.String, nullable=False, unique=True),
        sa.Column("thread_id", sa.String, nullable=False, index=True),
        sa.Column("catalog_version", sa.Integer, nullable=False),
        *(sa.Column(name, sa.String, nullable=False) for name in ("status", "placed_at", "currency")),
        *(sa.Column(name, sa.JSON, nullable=False) for name in ("lines", "links")),
    )
    op.create_table(
        "outbox",
        sa.Column("key", sa.Integer, primary_key=True),
        sa.Column("order_number", sa.Integer, sa.ForeignKey("shop_order.number"), nullable=False, index=True),
        *(sa.Column(name, sa.String, nullable=False) for name in ("event_id", "body", "last_error")),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("due", sa.Float, index=True),
    )
    op.execute("UPDATE catalog SET format_version = 2")
