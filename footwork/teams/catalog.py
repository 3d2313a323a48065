"""A team's folder, and the teams there are. Each call reads the disk, so edits need no restart."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from footwork.core.audience import is_for
from footwork.core.errors import FootworkError
from footwork.core.settings import BUNDLE
from footwork.core.users import User
from footwork.core.yaml_files import load_yaml, read_text
from footwork.store.chats import Store
from footwork.teams.extras import CLASSIC_TEAM, check_installed, has_web_surfer
from footwork.teams.spec import TeamSpec, has_own_code
from footwork.tools.list_tools import COMPONENT_FILE, OWN_CODE, ToolSource, list_tools

_TODAY = re.compile(r"\{\{\s*today\s*\}\}")
DEFAULT_TEAM = "web"
BUILT_IN = BUNDLE / "agents"
# The everyday teams come first, and the person's own and shared ones take the place of the star.
_LISTING = (DEFAULT_TEAM, "quick-code", "analyst", "report", "*", "database", "magentic-one", "code", CLASSIC_TEAM)


class NoSuchTeamError(FootworkError):
    pass


class TeamFolder:
    """A team's spec, prompts and tools, as read from its folder. Reading one runs none of its code."""

    def __init__(self, path: Path, name: str = "", shared_by: str = "") -> None:
        self.name = name or path.name
        self.shared_by = shared_by
        self.path = path
        self.spec = load_yaml(TeamSpec, path / "team.yaml")
        agents = list(self.spec.everyone())
        used = {tool for agent in agents for tool in agent.tools}
        has_python = any(agent.python_class for agent in agents)
        self.tools = ToolSource(path, self.spec.mcp_servers, self.spec.autogen_tools, used, has_python)
        self.prompts: dict[str, str] = {}
        """As they are written, by file name."""
        self.components: set[str] = set()
        """The JSON files that it loads."""
        self.lost_tools: list[str] = []
        """Those that it borrowed from a team that is no longer shared. The spec goes without them."""
        for tool, declared in self.spec.autogen_tools.items():
            self._check_code(declared.reference, f"the tool {tool}")
        for agent in agents:
            self._read_prompt(agent.prompt, f"the prompt of {agent.name}")
            self._check_code(agent.python_class, f"the class of {agent.name}")
            self._check_code(agent.model, f"the model of {agent.name}")
        for group in (self.spec, *(agent.team for agent in agents if agent.team)):
            self._read_prompt(group.order_prompt, "order_prompt")
            self._check_code(group.order, "order")

    @property
    def title(self) -> str:
        return self.spec.title + (f" (shared by {self.shared_by})" if self.shared_by else "")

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
        elif reference and COMPONENT_FILE.fullmatch(reference):
            self.components.add(self._file(reference, field, "*.json").name)

    def _file(self, name: str, field: str, alike: str) -> Path:
        path = self.path / name
        if ".." in Path(name).parts or not path.is_relative_to(self.path) or not path.is_file():
            choices = ", ".join(sorted(each.name for each in self.path.glob(alike)))
            raise FootworkError(
                f"{self.path / 'team.yaml'} has a mistake in {field}: the team's folder has no file {name!r}"
                + (f"; it has {choices}." if choices else ".")
            )
        return path


@contextmanager
def _without_paths(name: str, folder: Path) -> Iterator[None]:
    """A team's mistakes are shown in the chat, also to people who have no access to this computer's files."""
    try:
        yield
    except FootworkError as error:
        file = re.escape(f"{folder}{os.sep}") + r"([\w.-]*\w)"
        text = re.sub(file, lambda found: f"The file {found[1]} of the team “{name}”", str(error))
        raise FootworkError(text.replace(str(folder), f"the folder “{name}”")) from error


def _listed_at(name: str) -> tuple[int, str]:
    return _LISTING.index(name if name in _LISTING else "*"), name


def admins_part(team: TeamFolder) -> str | None:
    """What the team has that only an admin's may have, in words."""
    if team.spec.mcp_servers:
        return "a tool server"
    if has_own_code(team.spec) or team.spec.autogen_tools or team.tools.file.exists():
        return "code that runs on this computer"
    if any(agent.model for agent in team.spec.everyone()):
        return "a model of its own"
    return None


class Catalog:
    def __init__(self, home: Path, store: Store | None = None) -> None:
        """With no store there are no accounts."""
        self.own = home / "agents"
        self.published = self.own / ".shared"
        """The snapshots of those that the person has shared."""
        self._store = store

    @property
    def is_admin(self) -> bool:
        return self._store is None or self._store.users.get(self._store.owner).is_admin

    def shared(self) -> dict[str, tuple[User, Path]]:
        """The person's own and those that are for them, as TEAM@USER."""
        store = self._store
        folders = (
            [(user, Catalog(store.of(user.id).own_folder).published) for user in store.users.all()] if store else []
        )
        return {
            f"{path.parent.name}@{store.handle_of(user)}": (user, path.parent)
            for user, folder in folders
            for path in folder.glob("[!.]*/team.yaml")
            if store and (user.id == store.owner or is_for(path, store.owner))
        }

    def folders(self) -> dict[str, Path]:
        """The default first. A shared team never takes another's place."""
        found = {
            name: path for name, (_, path) in self.shared().items() if path.parent != self.published
        } | self._at_hand()
        if found.get(CLASSIC_TEAM) == BUILT_IN / CLASSIC_TEAM and not has_web_surfer():
            del found[CLASSIC_TEAM]
        return {name: found[name] for name in sorted(found, key=_listed_at)}

    def _at_hand(self) -> dict[str, Path]:
        """One of the person's own takes the place of a built-in one with its name."""
        return {path.parent.name: path.parent for root in (BUILT_IN, self.own) for path in root.glob("[!.]*/team.yaml")}

    def load(self, name: str) -> TeamFolder:
        return self.checked(self._read(name))

    def tools_of(self, name: str) -> ToolSource:
        return self._read(name).tools

    def _read(self, name: str) -> TeamFolder:
        """Every run, and every borrowed tool, comes this way."""
        if path := self._at_hand().get(name):
            shared_by, is_admins = "", path.parent == BUILT_IN or self.is_admin
        elif shared := self.shared().get(name):
            sharer, path = shared
            shared_by, is_admins = sharer.name, sharer.is_admin
        else:
            raise NoSuchTeamError(f"There is no team named {name!r}; the teams are: {', '.join(self.folders())}.")
        with _without_paths(name, path):
            team = TeamFolder(path, name, shared_by)
        if not is_admins and (part := admins_part(team)):
            raise FootworkError(f"The team {name} has {part}, which is for admins only; ask one to share it.")
        check_installed(name, team.spec)
        return team

    def checked(self, team: TeamFolder) -> TeamFolder:
        """Every tool that it names must be there, unless somebody else could take it away."""
        for agent in team.spec.everyone():
            for tool in list(agent.tools):
                try:
                    self._check_tool(team, tool)
                except FootworkError as error:
                    if "@" not in tool.rpartition("/")[0]:
                        where = f"The file team.yaml of the team “{team.name}” has a mistake in the tools of"
                        raise FootworkError(f"{where} {agent.name}: {error}") from error
                    agent.tools.remove(tool)
                    team.lost_tools.append(tool)
        return team

    def _check_tool(self, team: TeamFolder, tool: str) -> None:
        other, _, name = tool.rpartition("/")
        source = self.tools_of(other) if other else team.tools
        with _without_paths(other or team.name, source.folder):
            choices = [each.name for each in list_tools(source)]
        if name not in choices:
            valid = f"the choices are {', '.join(choices)}" if choices else "that team has none"
            raise FootworkError(f"there is no tool {tool!r}; {valid}.")

    def load_all(self) -> tuple[list[TeamFolder], dict[str, str]]:
        """The teams that load, and by name what is wrong with each of the others."""
        teams: list[TeamFolder] = []
        mistakes: dict[str, str] = {}
        for name in self.folders():
            try:
                teams.append(self.load(name))
            except FootworkError as error:
                mistakes[name] = str(error)
        return teams, mistakes
