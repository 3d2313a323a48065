"""Where the database is: SQLite in the data folder, unless FOOTWORK_DATABASE_URL names a PostgreSQL."""

from pydantic import SecretStr

from footwork.core.settings import FromEnvironment, load_settings


class DatabaseSettings(FromEnvironment):
    # Checked where it is used, since a setting that fails here is quoted, and this one holds a password.
    database_url: SecretStr | None = None


def database_url() -> str | None:
    url = load_settings(DatabaseSettings).database_url
    return url.get_secret_value().strip() if url else None
