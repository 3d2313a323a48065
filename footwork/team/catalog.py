"""The teams there are: the built-in ones, and the person's own. Each call reads the disk, so edits need no restart."""

from pathlib import Path

from footwork.core.bundle import BUNDLE
from footwork.core.errors import FootworkError
from footwork.team.folder import TeamFolder
from footwork.tools.declared import ToolSource
from footwork.tools.listing import list_tools

DEFAULT_TEAM = "web"
BUILT_IN = BUNDLE / "agents"


class Catalog:
    def __init__(self, home: Path) -> None:
        self.own = home / "agents"

    def folders(self) -> dict[str, Path]:
        """The default first. One of the person's own takes the place of a built-in one with its name."""
        found = {
            path.parent.name: path.parent
            for root in (BUILT_IN, self.own)
            for path in root.glob("*/team.yaml")
            if not path.parent.name.startswith(".")
        }
        return {name: found[name] for name in sorted(found, key=lambda name: (name != DEFAULT_TEAM, name))}

    def load(self, name: str) -> TeamFolder:
        return self.checked(self._read(name))

    def tools_of(self, name: str) -> ToolSource:
        return self._read(name).tools

    def _read(self, name: str) -> TeamFolder:
        folders = self.folders()
        if name not in folders:
            raise FootworkError(f"There is no team named {name!r}; the teams are: {', '.join(folders)}.")
        return TeamFolder(folders[name])

    def checked(self, team: TeamFolder) -> TeamFolder:
        """Every tool that it names must be there, in its own folder or in another team's."""
        for agent in team.spec.everyone():
            for tool in agent.tools:
                other, _, name = tool.rpartition("/")
                where = f"{team.path / 'team.yaml'} has a mistake in tools of {agent.name}"
                try:
                    choices = [each.name for each in list_tools(self.tools_of(other) if other else team.tools)]
                except FootworkError as error:
                    raise FootworkError(f"{where}: {error}") from error
                if name not in choices:
                    valid = f"the choices are {', '.join(choices)}" if choices else "that team has none"
                    raise FootworkError(f"{where}: there is no tool {tool!r}; {valid}.")
        return team

    def load_all(self) -> tuple[list[TeamFolder], dict[str, str]]:
        """The teams that load, and by name what is wrong with each of the others."""
        teams: list[TeamFolder] = []
        mistakes: dict[str, str] = {}
        for name, path in self.folders().items():
            try:
                teams.append(self.checked(TeamFolder(path)))
            except FootworkError as error:
                mistakes[name] = str(error)
        return teams, mistakes
