"""Offering a file of the workspace to the person: a picture as a picture, and a table as a table."""

import base64
from collections.abc import Iterable
from contextlib import suppress

from footwork.core.events import FileSaved, Journal, TableHead
from footwork.files.worker_client import survey_of
from footwork.store.workspace import Workspace


async def offer_files(journal: Journal, workspace: Workspace, names: Iterable[str]) -> list[FileSaved]:
    waiting = iter(names)
    try:
        return [await offer_file(journal, workspace, name) for name in waiting]
    finally:
        for name in waiting:
            journal.emit(FileSaved(name=name))


async def offer_file(journal: Journal, workspace: Workspace, name: str) -> FileSaved:
    event = FileSaved(name=name)
    try:
        survey = await survey_of(workspace.folder / name, with_picture=True)
        event.table = TableHead(**survey.table) if survey.table else None
        if survey.picture:
            with suppress(OSError):
                event.picture = journal.keep_screenshot(base64.b64decode(survey.picture))
    finally:
        # After Stop the file is still there, and still the person's.
        journal.emit(event)
    return event
