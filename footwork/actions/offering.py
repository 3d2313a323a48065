"""Offering a file of the workspace to the person: a picture as a picture, and a table as a table."""

import base64
from contextlib import suppress

from footwork.actions.documents.surveys import survey_of
from footwork.core.events import FileSaved, Journal, TableHead
from footwork.store.workspace import Workspace


async def offer_file(journal: Journal, workspace: Workspace, name: str) -> None:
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
