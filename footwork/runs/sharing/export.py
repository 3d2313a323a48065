"""Making the file, with everything secret that this machine knows of taken out."""

import asyncio
import re
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from footwork.core.environment_secrets import SHORTEST_KEY, environment_secrets
from footwork.core.errors import FootworkError
from footwork.evidence.record import Evidence
from footwork.policy.redacting import Redactor
from footwork.policy.secrets import Secrets
from footwork.runs.sharing import formats
from footwork.runs.sharing.pictures import drop_revealing_pictures, embed_pictures
from footwork.runs.sharing.story import Entry, Story
from footwork.runs.sharing.telling import shorten_long_texts, tell
from footwork.store.chats import Store
from footwork.store.logins import SavedLogins


@dataclass(frozen=True)
class Shared:
    name: str
    text: str


async def share(store: Store, logins: SavedLogins, home: Path, run: str, *, markdown: bool = False) -> Shared:
    chat_id = store.chat_of(run)
    if chat_id is None:
        raise FootworkError(f"There is no run {run!r}; `footwork run --json` gives a run's id in its last line.")
    files = store.files(chat_id)
    redact = await redactor_for(logins, home, files.workspace.folder)

    def write() -> Shared:
        story = tell(store.events(chat_id), run)
        drop_revealing_pictures(story, Evidence(files.evidence), redact.holds_secret)
        _each_text(story, redact.learn)
        story = _each_text(story, redact)
        shorten_long_texts(story)
        name = "-".join(["footwork", *re.findall(r"[^\W_]{1,20}", story.task.lower())[:6]])
        if markdown:
            return Shared(f"{name}.md", formats.markdown(story))
        return Shared(f"{name}.html", formats.html(story, embed_pictures(story, files.screenshots.folder)))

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
    folders = {Path.home(): "~", Path(sys.prefix): "…", Path(__file__).parents[3]: "…", home: "…", workspace: "."}
    return Redactor(
        [each for each in secrets if len(each) >= SHORTEST_KEY],
        [passwords],
        {str(path): instead for path, instead in folders.items() if path},
    )


def _each_text(value: Any, change: Callable[[str], object]) -> Any:
    """Every field is covered, so none that is added later can be forgotten."""
    if isinstance(value, Story | Entry):
        names = [each.name for each in fields(value) if each.name not in ("kind", "picture")]
        return replace(value, **{name: _each_text(getattr(value, name), change) for name in names})
    if isinstance(value, list | tuple):
        return type(value)(_each_text(each, change) for each in value)
    return change(value) if isinstance(value, str) else value
