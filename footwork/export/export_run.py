"""Making the file, with everything secret that this machine knows of taken out."""

import asyncio
import base64
import io
import re
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from PIL import Image

from footwork.core.errors import FootworkError
from footwork.core.secret_patterns import SHORTEST_KEY, environment_secrets
from footwork.evidence.pages_read import Evidence, Reading
from footwork.export import html_markdown
from footwork.export.story import Story, StoryEntry, shorten_long_texts, tell
from footwork.policy.known_passwords import Secrets
from footwork.policy.redaction import Redactor
from footwork.store.chats import Store
from footwork.store.logins import SavedLogins

_MOST_OF_A_KIND = 30
_MOST_BYTES = 5_000_000
_LARGEST = (1000, 2000)


@dataclass(frozen=True)
class ExportedFile:
    name: str
    text: str


async def share(store: Store, logins: SavedLogins, home: Path, run: str, *, markdown: bool = False) -> ExportedFile:
    chat_id = await asyncio.to_thread(store.chat_of, run)
    if chat_id is None:
        raise FootworkError(f"There is no run {run!r}; `footwork run --json` gives a run's id in its last line.")
    files = await asyncio.to_thread(store.files, chat_id)
    redact = await redactor_for(logins, home, files.workspace.folder)

    def write() -> ExportedFile:
        story = tell(store.events(chat_id), run)
        drop_revealing_pictures(story, Evidence(files.evidence), redact.holds_secret)
        _each_text(story, redact.learn)
        story = _each_text(story, redact)
        shorten_long_texts(story)
        name = "-".join(["footwork", *re.findall(r"[^\W_]{1,20}", story.task.lower())[:6]])
        if markdown:
            return ExportedFile(f"{name}.md", html_markdown.markdown(story))
        return ExportedFile(f"{name}.html", html_markdown.html(story, embed_pictures(story, files.screenshots.folder)))

    return await asyncio.to_thread(write)


async def redactor_for(logins: SavedLogins, home: Path, workspace: Path | None = None) -> Redactor:
    await logins.refresh()
    if logins.problem:
        raise FootworkError(f"It was not shared, since saved passwords could not be kept out. {logins.problem}")
    cookies = [str(cookie["value"]) for kept in logins.sites.values() for cookie in kept.cookies]
    return await asyncio.to_thread(_redactor, home, workspace, cookies, logins.passwords)


def _redactor(home: Path, workspace: Path | None, cookies: Iterable[str], passwords: Secrets) -> Redactor:
    secrets = [*cookies, *environment_secrets()]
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
        names = [each.name for each in fields(value) if each.name not in ("kind", "picture")]
        return replace(value, **{name: _each_text(getattr(value, name), change) for name in names})
    if isinstance(value, list | tuple):
        return type(value)(_each_text(each, change) for each in value)
    return change(value) if isinstance(value, str) else value


def drop_revealing_pictures(story: Story, evidence: Evidence, holds_secret: Callable[[str], bool]) -> None:
    """Nothing can be hidden in a picture, so none is shown of a page whose text held a secret, or is no longer kept."""
    read = {(each.url, each.text) for each in evidence.entries() if isinstance(each, Reading)}
    revealing = {url for url, text in read if not evidence.has(text) or holds_secret(evidence.text(text))}
    for entry in (*story.entries, *story.sources, *story.files):
        texts = [entry.title, entry.text, entry.url, *(cell for row in entry.rows for cell in row)]
        # An approval knows only its site.
        is_there = any(url.startswith(entry.url) if entry.kind == "approval" else url == entry.url for url in revealing)
        if entry.picture and (is_there or any(map(holds_secret, texts))):
            entry.picture = None


def embed_pictures(story: Story, folder: Path) -> int:
    """Put each picture in the place of its name. Returns how many were left out."""
    shown = None
    for entry in story.entries:
        if entry.kind == "step" and entry.picture:
            entry.picture, shown = (None if entry.picture == shown else entry.picture), entry.picture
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
