"""Where code runs, and how much it may use."""

from pathlib import Path
from typing import Literal

from pydantic import Field, PositiveFloat, PositiveInt

from footwork.core.settings import FromEnvironment

MOST_FILES = 2000


class SandboxSettings(FromEnvironment):
    sandbox: Literal["auto", "bubblewrap", "docker", "podman", "host", "off"] = "auto"
    sandbox_image: str | None = Field(None, pattern=r"^\w\S*$")
    sandbox_dockerfile: Path | None = None
    sandbox_seconds: PositiveFloat = 120
    sandbox_memory_mb: int = Field(2048, ge=64)
    sandbox_processes: int = Field(64, ge=4)
    sandbox_disk_mb: PositiveInt = 1024
    sandbox_output_characters: int = Field(20_000, ge=200)
