"""Settings, read from FOOTWORK_* environment variables, and where the bundled files are."""

from pathlib import Path
from typing import TypeVar

from platformdirs import user_data_path
from pydantic import Field, PositiveFloat, PositiveInt, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from footwork.core.errors import FootworkError

PREFIX = "FOOTWORK_"
_PACKAGE = Path(__file__).resolve().parents[1]
BUNDLE = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent


class FromEnvironment(BaseSettings):
    """A group of settings. A variable that is set but empty counts as unset."""

    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True, allow_inf_nan=False)


class Settings(FromEnvironment):
    home: Path = Field(default_factory=lambda: user_data_path("footwork", appauthor=False))
    model: str | None = None
    selector_model: str | None = None
    model_timeout: PositiveFloat = 120
    browser: str | None = None
    browser_servers: str = Field("", repr=False)
    browser_return_host: str | None = None
    headed: bool = False
    plan_first: bool = False
    page_timeout: PositiveFloat = 30
    max_runs: PositiveInt = 25
    idle_page_minutes: PositiveFloat = 10
    max_idle_pages: PositiveInt = 10
    max_steps: PositiveInt = 100
    max_turns: PositiveInt = 30
    max_minutes: PositiveFloat = 30
    max_dollars: PositiveFloat = 5

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().resolve()


Group = TypeVar("Group", bound=FromEnvironment)


def load_settings(group: type[Group]) -> Group:
    try:
        return group()
    except ValidationError as error:
        problem = error.errors()[0]
        variable = PREFIX + str(problem["loc"][0]).upper()
        raise FootworkError(f"{variable} cannot be {problem['input']!r}: {problem['msg'].lower()}.") from None


class DatabaseSettings(FromEnvironment):
    # Checked where it is used, since a setting that fails here is quoted, and this one holds a password.
    database_url: SecretStr | None = None


def database_url() -> str | None:
    url = load_settings(DatabaseSettings).database_url
    return url.get_secret_value().strip() if url else None
