"""The messages that shoppers leave for a person. Like orders, they are the merchant's, and outlive their threads."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import delete, func, insert, select

from shelftalk.catalog_db.catalog import Catalog
from shelftalk.catalog_db.order_changes import announce
from shelftalk.catalog_db.tables import MESSAGES
from shelftalk.state.records import LeftMessage

MOST_OF_A_THREAD, MOST_AN_HOUR = 3, 60
MOST_LISTED = 500


class Inbox:
    def __init__(self, catalog: Catalog, *, announcing: bool = False) -> None:
        self._catalog, self._announcing = catalog, announcing

    def leave(self, thread_id: str, text: str, reply_to: str) -> bool:
        """False when there have been too many."""
        now, count = datetime.now(UTC), select(func.count()).select_from(MESSAGES)
        fields = {
            "thread_id": thread_id,
            "left_at": now.isoformat(timespec="seconds"),
            "text": text,
            "reply_to": reply_to,
        }
        limits = (
            (MESSAGES.c.thread_id == thread_id, MOST_OF_A_THREAD),
            (MESSAGES.c.left_at > (now - timedelta(hours=1)).isoformat(), MOST_AN_HOUR),
        )
        with self._catalog.transaction(writing=True) as connection:
            if any(connection.execute(count.where(among)).scalar_one() >= most for among, most in limits):
                return False
            number = connection.execute(insert(MESSAGES).values(fields).returning(MESSAGES.c.id)).scalar_one()
            if self._announcing:
                announce(connection, "message.left", {"id": number, **fields})
        return True

    def newest(self) -> list[tuple[str, LeftMessage]]:
        """Each with its thread."""
        with self._catalog.transaction() as connection:
            rows = connection.execute(select(MESSAGES).order_by(MESSAGES.c.id.desc()).limit(MOST_LISTED))
            return [(row.thread_id, LeftMessage.model_validate(dict(row._mapping))) for row in rows]

    def remove(self, number: int) -> None:
        with self._catalog.transaction(writing=True) as connection:
            connection.execute(delete(MESSAGES).where(MESSAGES.c.id == number))
