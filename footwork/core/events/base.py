"""What every event has."""

from datetime import UTC, datetime
from typing import ClassVar
from uuid import uuid4

from pydantic import BaseModel, Field, field_validator


def new_id() -> str:
    return str(uuid4())


class BaseEvent(BaseModel):
    stored: ClassVar[bool] = True

    id: str = Field(default_factory=new_id)
    at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    run: str | None = None
    """Filled in by the run's journal."""
    lane: str | None = None
    """For one of several surfers side by side, the id of its turn."""

    @field_validator("*")
    @classmethod
    def _storable(cls, value: object) -> object:
        """Half an emoji, as text that was cut short can hold, cannot be written as UTF-8."""
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace") if isinstance(value, str) else value
