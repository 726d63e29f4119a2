"""Format 5: a connection to a live shop, dated sales, rules on ordering, and every picture."""

import sqlalchemy as sa
from alembic import op

revision = "5"
down_revision = "4"


def upgrade() -> None:
    op.add_column("catalog", sa.Column("next_sale", sa.Float))
    op.add_column("catalog", sa.Column("connection", sa.JSON))
    op.add_column("product", sa.Column("more_images", sa.JSON, nullable=False, server_default="[]"))
    op.add_column("variant", sa.Column("sale", sa.String))
    op.add_column("variant", sa.Column("ordering", sa.String))
    op.execute("UPDATE catalog SET format_version = 5")
