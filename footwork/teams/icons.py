"""The picture beside each team's name."""

import zlib
from collections.abc import Sequence

from footwork.core.settings import BUNDLE
from footwork.teams.catalog import TeamFolder

ICONS = sorted(path.stem for path in (BUNDLE / "public" / "icons" / "teams").glob("*.svg"))


def icons_of(teams: Sequence[TeamFolder]) -> dict[str, str]:
    """By team. One that names none gets one that no other has, while there are any."""
    icons = {team.name: team.spec.icon for team in teams if team.spec.icon in ICONS}
    for team in teams:
        if team.name not in icons:
            icons[team.name] = free_icon([*icons.values()], team.name)
    return icons


def free_icon(taken: Sequence[str], name: str = "") -> str:
    """The least used. Starting from the name keeps it the same as other teams come and go."""
    start = zlib.crc32(name.encode(errors="replace")) % len(ICONS)
    return min([*ICONS[start:], *ICONS[:start]], key=taken.count)
