import re

from typer.main import get_command

from footwork.cli.main import app
from tests.support.manual import DOCS

ROOT = DOCS.parent
PAGES = {path: path.read_text(encoding="utf-8") for path in [*DOCS.glob("*.md"), *ROOT.glob("*.md")]}


def anchors(page):
    headings = re.findall(r"^#+ (.*)", PAGES[page], re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_every_link_leads_somewhere():
    links = [(page, *each) for page, text in PAGES.items() for each in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", text)]
    assert links
    for page, name, anchor in links:
        target = (page.parent / name).resolve() if name else page
        assert target.exists(), (page.name, name)
        assert not anchor or anchor in anchors(target), (page.name, name, anchor)


def test_every_setting_and_command_is_named():
    reference = PAGES[DOCS / "settings-and-commands.md"] + PAGES[DOCS / "models.md"]
    source = "\n".join(path.read_text(encoding="utf-8") for path in (ROOT / "footwork").rglob("*.py"))
    groups = re.findall(r"^class \w+\(FromEnvironment\):\n(.*?)(?=^\S|\Z)", source, re.DOTALL | re.MULTILINE)
    fields = re.findall(r"^    ([a-z]\w*): (?!.*validation_alias)", "\n".join(groups), re.MULTILINE)
    assert "max_steps" in fields
    assert [each for each in fields if f"`FOOTWORK_{each.upper()}`" not in reference] == []
    assert [each for each in get_command(app).commands if not re.search(f"`(footwork )?{each}\\b", reference)] == []
