import re
from urllib.parse import urlsplit

from markdown_it import MarkdownIt
from typer.main import get_command

from footwork.cli.main import app
from tests.support.manual import DOCS, PICTURES, reference_page

ROOT = DOCS.parent
PAGES = {path: path.read_text(encoding="utf-8") for path in [*DOCS.rglob("*.md"), *ROOT.glob("*.md")]}


def anchors(page):
    prose = re.sub(r"^```.*?^```", "", PAGES[page], flags=re.DOTALL | re.MULTILINE)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def links():
    """Each relative link, as the page that it is on, the file that it leads to, and its anchor."""
    for page, text in PAGES.items():
        for token in (child for block in MarkdownIt().parse(text) for child in block.children or []):
            link = urlsplit(token.attrs.get("href") or token.attrs.get("src") or "none:")
            if not link.scheme:
                yield page, (page.parent / link.path).resolve() if link.path else page, link.fragment


def test_every_link_leads_somewhere():
    assert list(links())
    for page, target, anchor in links():
        assert target.exists(), (page.name, target)
        assert not anchor or anchor in anchors(target), (page.name, target.name, anchor)


def test_every_page_and_picture_is_linked_from_another_page():
    linked = {target for page, target, _ in links() if target != page}
    assert {*DOCS.rglob("*.md"), *PICTURES.glob("*.png")} - linked == set()


def test_the_tests_that_the_safety_page_names_exist():
    named = re.findall(r"`(tests/[^`]+)`", PAGES[DOCS / "safety.md"])
    assert named
    assert [each for each in named if not (ROOT / each).exists()] == []


def test_every_setting_and_command_is_named():
    reference = "".join(map(reference_page, ["settings", "commands", "models"]))
    source = "\n".join(path.read_text(encoding="utf-8") for path in (ROOT / "footwork").rglob("*.py"))
    groups = re.findall(r"^class \w+\(FromEnvironment\):\n(.*?)(?=^\S|\Z)", source, re.DOTALL | re.MULTILINE)
    fields = re.findall(r"^    ([a-z]\w*): (?!.*validation_alias)", "\n".join(groups), re.MULTILINE)
    assert "max_steps" in fields
    assert [each for each in fields if f"`FOOTWORK_{each.upper()}`" not in reference] == []
    assert [each for each in get_command(app).commands if not re.search(f"`(footwork )?{each}\\b", reference)] == []
