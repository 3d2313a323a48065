"""The manual's pages, so that its examples can run as tests."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"
PICTURES = DOCS / "pictures"


def reference_page(name):
    return (DOCS / "reference" / f"{name}.md").read_text(encoding="utf-8")


def write_example_teams(folder, pages=("teams", "tools", "models")):
    pages = "".join(map(reference_page, pages))
    for name, text in re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)^```", pages, re.DOTALL | re.MULTILINE):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder
