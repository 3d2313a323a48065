"""Bringing a schema up to date, in the caller's transaction."""

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection


def migrate(connection: Connection) -> None:
    config = Config()
    config.set_main_option("script_location", "footwork.store:migrations")
    config.attributes["connection"] = connection
    command.upgrade(config, "head")
