"""Bringing a schema up to date, in the caller's transaction."""

from sqlalchemy import Connection, inspect, text

from footwork.store.version_check import known_schemas


class UnknownSchemaError(Exception):
    """No migration of this Footwork leads to it."""


def migrate(connection: Connection) -> None:
    has_version = inspect(connection).has_table("alembic_version")
    version = connection.scalar(text("SELECT version_num FROM alembic_version")) if has_version else None
    if version and version not in known_schemas():
        raise UnknownSchemaError(version)
    if version == known_schemas()[-1]:
        return
    # Only now, since Alembic is slow to import and nearly every start has nothing to migrate.
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", "footwork.store:migrations")
    config.attributes["connection"] = connection
    command.upgrade(config, "head")
