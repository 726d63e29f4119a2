"""Bringing a database's tables to this release's format."""

from pathlib import Path
from threading import Lock

from sqlalchemy import Connection

_MIGRATING = Lock()  # Alembic keeps the running migration in its modules' globals


def migrate(connection: Connection) -> None:
    from alembic import command  # slow to import, and not needed to answer shoppers
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    with _MIGRATING:
        command.upgrade(config, "head")
