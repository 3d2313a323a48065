"""Whom a shared team or routine is for.

That is the first line of its file, so the two are written, renamed, backed up and deleted as one.
"""

import json
from pathlib import Path

Audience = frozenset[str] | None
"""The ids of the chosen people. None stands for everybody."""
_HEAD = "# Only for the accounts "


def with_audience(yaml_text: str, audience: Audience) -> str:
    return yaml_text if audience is None else f"{_HEAD}{json.dumps(sorted(audience))}\n{yaml_text}"


def audience_of(file: Path) -> Audience:
    """A file that cannot be read is for nobody."""
    try:
        with file.open(encoding="utf-8-sig") as lines:
            first = lines.readline()
        return frozenset(json.loads(first.removeprefix(_HEAD))) if first.startswith(_HEAD) else None
    except (OSError, ValueError, TypeError):
        return frozenset()


def is_for(file: Path, user_id: str) -> bool:
    return (audience := audience_of(file)) is None or user_id in audience
