"""A team's folder: its team.yaml, and the files that that names."""

import re
from datetime import datetime
from pathlib import Path

from footwork.core.errors import FootworkError
from footwork.core.yaml_files import load_yaml, read_text
from footwork.teams.spec import OWN_CODE, TeamSpec, has_own_code
from footwork.tools.list_tools import ToolSource

_TODAY = re.compile(r"\{\{\s*today\s*\}\}")


class TeamFolder:
    """A team's spec, prompts and tools, as read from its folder. Reading one runs none of its code."""

    def __init__(self, path: Path, name: str = "", shared_by: str = "") -> None:
        self.name = name or path.name
        self.shared_by = shared_by
        self.path = path
        self.spec = load_yaml(TeamSpec, path / "team.yaml")
        self.tools = ToolSource(path, self.spec.mcp_servers)
        self.prompts: dict[str, str] = {}
        """As they are written, by file name."""
        agents = list(self.spec.everyone())
        for agent in agents:
            self._read_prompt(agent.prompt, f"prompt of {agent.name}")
            self._check_code(agent.python_class, f"class of {agent.name}")
        for group in (self.spec, *(agent.team for agent in agents if agent.team)):
            self._read_prompt(group.order_prompt, "order_prompt")
            self._check_code(group.order, "order")

    def instructions(self, prompt: str | None) -> str:
        """With the date but not the time, so that the prompt stays cacheable all day."""
        now = datetime.now().astimezone()
        today = f"{now:%A} {now.day} {now:%B %Y} ({now:%Y-%m-%d}, time zone {now:%Z})"
        return _TODAY.sub(today, self.prompts[prompt]).strip() if prompt else ""

    def _read_prompt(self, name: str | None, field: str) -> None:
        if name:
            self.prompts[name] = read_text(self._file(name, field, "*.md"))

    def _check_code(self, reference: str | None, field: str) -> None:
        if reference and (parts := OWN_CODE.fullmatch(reference)):
            self._file(parts["file"], field, "*.py")

    def _file(self, name: str, field: str, alike: str) -> Path:
        path = self.path / name
        if ".." in Path(name).parts or not path.is_relative_to(self.path) or not path.is_file():
            choices = ", ".join(sorted(each.name for each in self.path.glob(alike)))
            raise FootworkError(
                f"{self.path / 'team.yaml'} has a mistake in {field}: the team's folder has no file {name!r}"
                + (f"; it has {choices}." if choices else ".")
            )
        return path


def admins_part(team: TeamFolder) -> str | None:
    """What the team has that only an admin's may have, in words."""
    if team.spec.mcp_servers:
        return "a tool server"
    if has_own_code(team.spec) or team.tools.file.exists():
        return "code that runs on this computer"
    if any(agent.model for agent in team.spec.everyone()):
        return "a model of its own"
    return None
