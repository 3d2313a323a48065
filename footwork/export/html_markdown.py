"""A story as HTML and as Markdown."""

from collections.abc import Iterator
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from footwork.core.wording import count, shorten
from footwork.evidence.receipt_and_sources import RECEIPT
from footwork.export.safe_markdown import as_html, as_markdown, escaped, fenced, is_link, target
from footwork.export.story import Story, StoryEntry

_LONGEST_HEADING = 160


def _facts(story: Story) -> str:
    at = story.at.astimezone()
    return f"{at.day} {at:%B %Y, %H:%M %Z} · {story.totals}"


def html(story: Story, pictures_left_out: int) -> str:
    pages = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    pages.filters |= {"prose": lambda text: Markup(as_html(text)), "shorten": shorten, "count": count}
    pages.tests["link"] = is_link
    heading = shorten(story.task, _LONGEST_HEADING)
    return pages.get_template("run.html").render(
        story=story, heading=heading, facts=_facts(story), left_out=pictures_left_out
    )


def markdown(story: Story) -> str:
    return "\n\n".join(filter(None, _blocks(story))) + "\n"


def _blocks(story: Story) -> Iterator[str]:
    heading = shorten(story.task, _LONGEST_HEADING)
    yield f"# {escaped(heading)}"
    yield f"**{story.outcome}** · {escaped(_facts(story))}"
    if heading != story.task:
        yield _quoted(story.task)
    yield "## Answer"
    yield as_markdown(story.answer) if story.is_markdown else "  \n".join(map(_line, story.answer.splitlines()))
    yield f"## {RECEIPT}" if story.replies else ""
    for each in story.replies:
        yield f"**{_line(each.title)}** · {_address(each.url)} · {each.outcome}"
        yield _table([["Field", "Value"], *each.rows]) if each.rows else ""
        yield each.text and f"The site replied: “{_line(each.text)}”"
    yield "## Sources" if story.sources else ""
    for number, each in enumerate(story.sources, 1):
        yield f"{number}. “{_line(each.text)}” {_address(each.url)}{'' if each.ok else ' (not found on the page)'}"
    yield "## Files" if story.files else ""
    for each in story.files:
        yield f"**{_line(each.title)}** {each.text}".strip()
        yield _table(each.rows)
    yield "## Earlier in the chat" if story.earlier else ""
    for request, answer in story.earlier:
        yield _quoted(request)
        yield as_markdown(answer)
    yield "## Steps" if story.entries else ""
    for each in story.entries:
        yield from _entry(each)


def _entry(entry: StoryEntry) -> Iterator[str]:
    title = _line(entry.title)
    match entry.kind:
        case "turn":
            yield f"### {title}"
        case "person":
            yield from (f"**{title}:**", _quoted(entry.text))
        case "said" | "question":
            yield from (title and f"**{title}:**", as_markdown(entry.text))
        case "step":
            parts = [title + ("" if entry.ok else " (failed)"), _line(entry.text), _address(entry.url)]
            yield f"{entry.number}. {' · '.join(filter(None, parts))}"
        case "code":
            yield from (f"{entry.number}. {title}", fenced(entry.code), entry.text.strip() and fenced(entry.text))
        case "approval":
            yield from (f"**{entry.text}:** {title}", _table([["Field", "Value"], *entry.rows]))
        case _:
            yield _line(entry.text)


def _line(text: str) -> str:
    return escaped(" ".join(text.split()))


def _quoted(text: str) -> str:
    return "  \n".join(f"> {_line(line)}" for line in text.splitlines())


def _address(url: str) -> str:
    return f"<{target(url)}>" if is_link(url) else _line(url)


def _table(rows: list[list[str]]) -> str:
    lines = [" | ".join(map(_line, row)) for row in rows]
    return (
        "\n".join(f"| {line} |" for line in [lines[0], " | ".join("---" for _ in rows[0]), *lines[1:]]) if rows else ""
    )
