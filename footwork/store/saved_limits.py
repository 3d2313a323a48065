"""The limits on a run that were chosen in Settings: a plain file, which every process reads. It all blocks."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field

from footwork.core.errors import FootworkError
from footwork.core.private_files import write_private
from footwork.core.settings import Settings
from footwork.store.errors import reporting_full_disk

LIMITS_FILE = "limits.json"
HIGHEST = 1_000_000
LOWEST_AMOUNT = 0.01


class SavedLimits(BaseModel):
    """Each is named as in `Settings`, and is None where the usual one holds."""

    model_config = ConfigDict(allow_inf_nan=False)

    max_steps: int | None = Field(None, ge=1, le=HIGHEST)
    max_turns: int | None = Field(None, ge=1, le=HIGHEST)
    max_minutes: float | None = Field(None, ge=LOWEST_AMOUNT, le=HIGHEST)
    max_dollars: float | None = Field(None, ge=LOWEST_AMOUNT, le=HIGHEST)


def read_limits(home: Path) -> SavedLimits:
    try:
        return SavedLimits.model_validate_json((home / LIMITS_FILE).read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return SavedLimits()
    except (OSError, ValueError):
        # The usual limits may be far higher than those that were lost.
        raise FootworkError("The saved limits cannot be read; save them again in Settings, under Limits.") from None


def save_limits(home: Path, limits: SavedLimits) -> None:
    with reporting_full_disk():
        write_private(home / LIMITS_FILE, limits.model_dump_json(indent=2, exclude_none=True), durably=True)


def with_saved_limits(settings: Settings) -> Settings:
    """`settings` are those that the process started with. What was set there wins."""
    saved = read_limits(settings.home).model_dump(exclude_none=True, exclude=settings.model_fields_set)
    return settings.model_copy(update=saved)
