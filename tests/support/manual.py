"""The manual's pages, so that its examples can run as tests."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"
TEAMS_PAGE = (DOCS / "teams-and-tools.md").read_text(encoding="utf-8")


def write_example_teams(folder):
    for name, text in re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)^```", TEAMS_PAGE, re.DOTALL | re.MULTILINE):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder
