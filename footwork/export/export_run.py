"""A run as one HTML or Markdown file, with everything secret that this machine knows of taken out."""

import asyncio
import base64
import io
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup
from PIL import Image

from footwork.core.errors import FootworkError
from footwork.core.secret_patterns import SHORTEST_KEY, environment_secrets
from footwork.core.wording import count, shorten
from footwork.evidence.pages_read import Evidence, Reading
from footwork.evidence.receipt_and_sources import RECEIPT
from footwork.export.safe_markdown import as_html, as_markdown, escaped, fenced, is_link, target
from footwork.export.story import Story, StoryEntry, shorten_long_texts, tell
from footwork.policy.known_passwords import Secrets
from footwork.policy.redaction import Redactor
from footwork.store.chats import Store
from footwork.store.logins import SavedLogins
from footwork.store.service_keys import ServiceKeys

_LONGEST_HEADING = 160
_MOST_OF_A_KIND = 30
_MOST_BYTES = 5_000_000
_LARGEST = (1000, 2000)


def _facts(story: Story) -> str:
    at = story.at.astimezone()
    return f"{at.day} {at:%B %Y, %H:%M %Z} · {story.totals}"


@cache
def template(name: str) -> Template:
    pages = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    pages.filters |= {"prose": lambda text: Markup(as_html(text)), "shorten": shorten, "count": count}
    pages.tests["link"] = is_link
    return pages.get_template(name)


def html_page(story: Story, pictures_left_out: int) -> str:
    heading = shorten(story.task, _LONGEST_HEADING)
    return template("run.html").render(story=story, heading=heading, facts=_facts(story), left_out=pictures_left_out)


def markdown_page(story: Story) -> str:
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


@dataclass(frozen=True)
class ExportedFile:
    name: str
    text: str


async def export_run(
    store: Store, logins: SavedLogins, home: Path, run: str, *, markdown: bool = False
) -> ExportedFile:
    chat_id = await asyncio.to_thread(store.chat_of, run)
    if chat_id is None:
        raise FootworkError(f"There is no run {run!r}; `footwork run --json` gives a run's id in its last line.")
    files = await asyncio.to_thread(store.files, chat_id)
    redact = await redactor_for(logins, home, files.workspace.folder)

    def write() -> ExportedFile:
        (story,) = fit_to_show([tell(store.events(chat_id), run)], Evidence(files.evidence), redact)
        name = "-".join(["footwork", *re.findall(r"[^\W_]{1,20}", story.task.lower())[:6]])
        if markdown:
            return ExportedFile(f"{name}.md", markdown_page(story))
        return ExportedFile(f"{name}.html", html_page(story, embed_pictures(story, files.screenshots.folder)))

    return await asyncio.to_thread(write)


def fit_to_show(stories: list[Story], evidence: Evidence, redact: Redactor) -> list[Story]:
    """With no secret in a text or a picture."""
    drop_revealing_pictures(stories, evidence, redact.holds_secret)
    _each_text(stories, redact.learn)
    redacted: list[Story] = _each_text(stories, redact)
    for story in redacted:
        shorten_long_texts(story)
    return redacted


async def redactor_for(logins: SavedLogins, home: Path, workspace: Path | None = None) -> Redactor:
    await logins.refresh()
    if logins.problem:
        raise FootworkError(f"Nothing was passed on, since saved passwords could not be kept out. {logins.problem}")
    cookies = [str(cookie["value"]) for kept in logins.sites.values() for cookie in kept.cookies]
    return await asyncio.to_thread(_redactor, home, workspace, cookies, logins.passwords)


def _redactor(home: Path, workspace: Path | None, cookies: Iterable[str], passwords: Secrets) -> Redactor:
    secrets = [*cookies, *environment_secrets(), *ServiceKeys(home).readable().values()]
    with suppress(OSError):
        secrets.append((home / "launch-token").read_text(encoding="utf-8"))
    with suppress(OSError):
        # Read as text, so that the key of a file that no longer loads is hidden too.
        secrets += re.findall(r'key"\s*:\s*"([^"]+)"', (home / "model.json").read_text(encoding="utf-8"))
    folders = {Path.home(): "~", Path(sys.prefix): "…", Path(__file__).parents[2]: "…", home: "…", workspace: "."}
    return Redactor(
        [each for each in secrets if len(each) >= SHORTEST_KEY],
        [passwords],
        {str(path): instead for path, instead in folders.items() if path},
    )


def _each_text(value: Any, change: Callable[[str], object]) -> Any:
    """Every field is covered, so none that is added later can be forgotten."""
    if isinstance(value, Story | StoryEntry):
        names = [each.name for each in fields(value) if each.name not in ("kind", "picture", "saved")]
        return replace(value, **{name: _each_text(getattr(value, name), change) for name in names})
    if isinstance(value, list | tuple):
        return type(value)(_each_text(each, change) for each in value)
    return change(value) if isinstance(value, str) else value


def drop_revealing_pictures(stories: list[Story], evidence: Evidence, holds_secret: Callable[[str], bool]) -> None:
    """Nothing can be hidden in a picture, so none is shown of a page whose text held a secret, or is no longer kept."""
    read = {(each.url, each.text) for each in evidence.entries() if isinstance(each, Reading)}
    revealing = {url for url, text in read if not evidence.has(text) or holds_secret(evidence.text(text))}
    for entry in (each for story in stories for each in (*story.entries, *story.sources, *story.files)):
        texts = [entry.title, entry.text, entry.url, *(cell for row in entry.rows for cell in row)]
        # An approval knows only its site.
        is_there = any(url.startswith(entry.url) if entry.kind == "approval" else url == entry.url for url in revealing)
        if entry.picture and (is_there or any(map(holds_secret, texts))):
            entry.picture = None


def drop_repeated_pictures(story: Story) -> None:
    shown = None
    for entry in story.entries:
        if entry.kind == "step" and entry.picture:
            entry.picture, shown = (None if entry.picture == shown else entry.picture), entry.picture


def embed_pictures(story: Story, folder: Path) -> int:
    """Put each picture in the place of its name. Returns how many were left out."""
    drop_repeated_pictures(story)
    approvals = [each for each in story.entries if each.kind == "approval"]
    steps = [each for each in story.entries if each.kind != "approval"]
    room, left_out = _MOST_BYTES, 0
    for kind in (story.files, story.sources, approvals, steps):
        pictured = [each for each in kind if each.picture]
        # Evenly spread, with the first and the last.
        chosen = {round(each * (len(pictured) - 1) / (_MOST_OF_A_KIND - 1)) for each in range(_MOST_OF_A_KIND)}
        for place, entry in reversed(list(enumerate(pictured))):
            entry.picture = _data_address(folder / str(entry.picture)) if place in chosen and room > 0 else None
            room -= len(entry.picture or "")
            left_out += entry.picture is None
    return left_out


def _data_address(path: Path) -> str | None:
    with suppress(OSError), Image.open(path) as picture:
        picture.thumbnail(_LARGEST)
        picture.save(small := io.BytesIO(), "WEBP", quality=65, method=1)
        return f"data:image/webp;base64,{base64.b64encode(small.getvalue()).decode()}"
    return None
