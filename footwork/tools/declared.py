"""Tools and MCP servers as a team declares them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pydantic import HttpUrl, ValidationError, field_validator, model_validator

from footwork.core.yaml_files import Declared

VARIABLE = re.compile(r"\$\{([A-Za-z_]\w*)\}", re.ASCII)
_NAME = re.compile(r"[\w.-]+", re.ASCII)


class ServerSpec(Declared):
    description: str = ""
    command: list[str] = []
    """Started on this machine, and spoken to over stdio."""
    env: dict[str, str] = {}
    url: str | None = None
    headers: dict[str, str] = {}
    read_only: bool | list[str] = False
    """Which of its tools need no approval: all, none, or these."""

    def is_read_only(self, tool: str) -> bool:
        return self.read_only if isinstance(self.read_only, bool) else tool in self.read_only

    @field_validator("command", mode="before")
    @classmethod
    def _a_list(cls, command: object) -> object:
        if isinstance(command, str):
            raise ValueError("it should be a list of the program and its arguments, like [uvx, mcp-server-time]")
        return command

    @field_validator("read_only", mode="before")
    @classmethod
    def _all_or_some(cls, which: object) -> object:
        if not (isinstance(which, bool) or (isinstance(which, list) and all(isinstance(each, str) for each in which))):
            raise ValueError("it should be true, false, or a list of the server's tools")
        return which

    @field_validator("url")
    @classmethod
    def _web_address(cls, url: str | None) -> str | None:
        try:
            if url is not None:
                HttpUrl(url)
        except ValidationError:
            raise ValueError("it should be an address that starts with http:// or https://") from None
        if url and VARIABLE.search(url):
            raise ValueError("${...} is filled in only in env and headers")
        return url

    @field_validator("env", "headers")
    @classmethod
    def _fillable(cls, values: dict[str, str]) -> dict[str, str]:
        for name, value in values.items():
            if not _NAME.fullmatch(name):
                raise ValueError(f"{name!r} should have only the letters A to Z, digits, _ and -")
            if "${" in VARIABLE.sub("", value):
                raise ValueError(f"{name} should name an environment variable like this: ${{MY_TOKEN}}")
        return values

    @model_validator(mode="after")
    def _one_way_in(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("a server needs either command or url, and not both")
        if (self.env and self.url) or (self.headers and self.command):
            raise ValueError("env goes with command, and headers go with url")
        return self


@dataclass(frozen=True)
class ToolSource:
    """One team's folder and its mcp_servers."""

    folder: Path
    servers: Mapping[str, ServerSpec]

    @property
    def file(self) -> Path:
        return self.folder / "tools.py"
