"""A team as its folder declares it."""

from datetime import datetime
from pathlib import Path
from typing import Literal, Self

import yaml
from jinja2 import StrictUndefined, TemplateError
from jinja2.sandbox import SandboxedEnvironment
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from footwork.core.bundle import BUNDLE
from footwork.core.errors import FootworkError

DEFAULT_TEAM = "web"
Kind = Literal["surfer", "verifier", "user_proxy"]


class _Declared(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class AgentSpec(_Declared):
    name: str = Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")
    kind: Kind
    description: str
    title: str = "Working on it"
    prompt: str | None = None

    @model_validator(mode="after")
    def _has_prompt(self) -> Self:
        if self.prompt is None and self.kind != "user_proxy":
            raise ValueError(f"{self.name} needs a prompt")
        return self


class Starter(_Declared):
    label: str
    message: str
    icon: str = "search"


class TeamSpec(_Declared):
    title: str
    description: str
    agents: list[AgentSpec]
    starters: list[Starter] = []

    def of_kind(self, kind: Kind) -> list[AgentSpec]:
        return [agent for agent in self.agents if agent.kind == kind]

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if len({agent.name for agent in self.agents}) < len(self.agents):
            raise ValueError("two agents have the same name")
        if not self.of_kind("surfer") or len(self.of_kind("verifier")) != 1 or len(self.of_kind("user_proxy")) != 1:
            raise ValueError("a team needs a surfer, one verifier and one user_proxy")
        return self


class TeamFolder:
    def __init__(self, folder: Path) -> None:
        self.name = folder.name
        self._folder = folder
        path = folder / "team.yaml"
        try:
            self.spec = TeamSpec.model_validate(yaml.safe_load(_read(path)))
        except yaml.YAMLError as error:
            raise FootworkError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error
        except ValidationError as error:
            problem = error.errors()[0]
            place = ".".join(map(str, problem["loc"])) or "the team"
            raise FootworkError(f"{path} has a mistake in {place}: {problem['msg']}.") from error

    def instructions(self, agent: AgentSpec) -> str:
        """The date but not the time, so that the prompt stays cacheable all day."""
        path = self._folder / (agent.prompt or "")
        now = datetime.now().astimezone()
        try:
            template = SandboxedEnvironment(undefined=StrictUndefined).from_string(_read(path))
            return template.render(today=f"{now:%A} {now.day} {now:%B %Y} ({now:%Y-%m-%d}, time zone {now:%Z})")
        except TemplateError as error:
            raise FootworkError(f"{path} has a mistake: {error}.") from error


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise FootworkError(f"{path} cannot be read: {error.strerror}.") from error
    except UnicodeError as error:
        raise FootworkError(f"{path} is not saved as UTF-8; save it again with that encoding.") from error


def load_team(name: str) -> TeamFolder:
    folders = {path.parent.name: path.parent for path in (BUNDLE / "agents").glob("*/team.yaml")}
    if name not in folders:
        raise FootworkError(f"There is no team named {name!r}; the teams are: {', '.join(sorted(folders))}.")
    return TeamFolder(folders[name])
