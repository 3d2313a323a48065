"""Uploads: where they wait for their message, and how large they and other requests may be."""

import shutil
from pathlib import Path

from starlette.datastructures import Headers
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from footwork.core.private_files import make_private_folder
from footwork.core.wording import MEBIBYTE
from footwork.files.file_kind import LARGEST_ATTACHMENT
from footwork.store.chats import Store

LARGEST_FORM = 10 * MEBIBYTE
_TAKE_FILES = ("/project/file", "/footwork/rows/start")
_ROOM_FOR_WRAPPING = 10_000


def make_uploads_folder(home: Path, store: Store) -> Path:
    """Makes this process's own, and removes those of processes that have ended."""
    shared = make_private_folder(make_private_folder(home / "chainlit") / ".files")
    for folder in shared.iterdir():
        if not store.is_alive(folder.name):
            shutil.rmtree(folder, ignore_errors=True)
    (own := shared / store.process).mkdir()
    return own


class BodyLimits:
    """Middleware that refuses a request whose body is too large."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        largest = LARGEST_ATTACHMENT if scope.get("path") in _TAKE_FILES else LARGEST_FORM
        # This one counts what really comes, but has no words for a person.
        answer: ASGIApp = RequestBodyLimitMiddleware(self._app, largest + _ROOM_FOR_WRAPPING)
        if (
            scope["type"] == "http"
            and int(Headers(scope=scope).get("content-length", 0)) > largest + _ROOM_FOR_WRAPPING
        ):
            refusal = f"That is larger than the {largest // MEBIBYTE} MB that can be sent at once; send a part of it."
            # Footwork's dialogs show the first, and Chainlit the second.
            answer = JSONResponse({"error": refusal, "detail": refusal}, 413)
        await answer(scope, receive, send)
