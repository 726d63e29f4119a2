"""Format 6: what the merchant teaches, messages left for a person, and holds that lapse."""

import sqlalchemy as sa
from alembic import op

revision = "6"
down_revision = "5"


def upgrade() -> None:
    op.add_column("catalog", sa.Column("next_lapse", sa.Float))
    op.add_column("shop_order", sa.Column("held_units", sa.Integer, nullable=False, server_default="0"))
    op.add_column("shop_order", sa.Column("held_until", sa.Float))
    op.add_column("shop_order", sa.Column("visitor", sa.String, nullable=False, server_default=""))
    with op.batch_alter_table("outbox") as outbox:
        outbox.alter_column("order_number", existing_type=sa.Integer, nullable=True)
    op.create_table(
        "lesson",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("lesson", sa.String, nullable=False),
        sqlite_autoincrement=True,  # or a second click on Undo could take back a newer one
    )
    op.create_table(
        "left_message",
        sa.Column("id", sa.Integer, primary_key=True),
        *(sa.Column(name, sa.String, nullable=False) for name in ("thread_id", "left_at", "text", "reply_to")),
        sqlite_autoincrement=True,
    )
    op.execute("UPDATE catalog SET format_version = 6")
