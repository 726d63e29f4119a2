"""Format 4: barcodes, and an index of codes. Whoever opens the store then derives the rest anew."""

import sqlalchemy as sa
from alembic import op

revision = "4"
down_revision = "3"


def upgrade() -> None:
    op.add_column("variant", sa.Column("barcode", sa.String, nullable=False, server_default=""))
    op.create_table(
        "code",
        sa.Column("code", sa.String, primary_key=True),
        sa.Column("variant_key", sa.Integer, primary_key=True),
        sqlite_with_rowid=False,
    )
    op.execute("UPDATE catalog SET format_version = 4")
