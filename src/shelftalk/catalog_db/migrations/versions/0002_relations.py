"""Format 2: the product graph, prices on request, and a version for stock."""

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
    op.execute("UPDATE catalog SET format_version = 2")
