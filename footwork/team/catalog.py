"""The teams there are: the built-in ones, and the person's own. Each call reads the disk, so edits need no restart."""

from pathlib import Path

from footwork.core.bundle import BUNDLE
from footwork.core.errors import FootworkError
from footwork.team.folder import TeamFolder

DEFAULT_TEAM = "web"


class Catalog:
    def __init__(self, home: Path) -> None:
        self.own = home / "agents"

    def folders(self) -> dict[str, Path]:
        """The default first. One of the person's own takes the place of a built-in one with its name."""
        found = {
            path.parent.name: path.parent
            for root in (BUNDLE / "agents", self.own)
            for path in root.glob("*/team.yaml")
            if not path.parent.name.startswith(".")
        }
        return {name: found[name] for name in sorted(found, key=lambda name: (name != DEFAULT_TEAM, name))}

    def load(self, name: str) -> TeamFolder:
        folders = self.folders()
        if name not in folders:
            raise FootworkError(f"There is no team named {name!r}; the teams are: {', '.join(folders)}.")
        return TeamFolder(folders[name])

    def load_all(self) -> tuple[list[TeamFolder], dict[str, str]]:
        """The teams that load, and by name what is wrong with each of the others."""
        teams: list[TeamFolder] = []
        mistakes: dict[str, str] = {}
        for name, path in self.folders().items():
            try:
                teams.append(TeamFolder(path))
            except FootworkError as error:
                mistakes[name] = str(error)
        return teams, mistakes
