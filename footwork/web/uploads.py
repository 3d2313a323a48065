"""Files between their upload and their message, which Chainlit keeps and can lose."""

import shutil
from pathlib import Path

from chainlit import config, server
from chainlit.emitter import ChainlitEmitter
from chainlit.message import Message
from chainlit.types import MessagePayload
from starlette.datastructures import Headers
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from footwork.core.private_files import make_private_folder
from footwork.core.wording import MEBIBYTE
from footwork.files.limits import LARGEST_ATTACHMENT
from footwork.store.chats import Store

LARGEST_FORM = 10 * MEBIBYTE
_TAKE_FILES = ("/project/file", "/footwork/rows/start")
_ROOM_FOR_WRAPPING = 10_000


def keep_uploads_apart(home: Path, store: Store) -> None:
    """Chainlit deletes its folder as it closes, so another app on the same data must not be using that one."""
    shared = make_private_folder(make_private_folder(home / "chainlit") / ".files")
    for folder in shared.iterdir():
        if not store.is_alive(folder.name):
            shutil.rmtree(folder, ignore_errors=True)
    (own := shared / store.process).mkdir()
    for module in (config, server):
        setattr(module, "FILES_DIRECTORY", own)  # noqa: B010


def notice_lost_uploads() -> None:
    """Chainlit would go on without them, as after a restart. As files that cannot be opened, they get it refused."""
    process = ChainlitEmitter.process_message

    async def process_with_lost(emitter: ChainlitEmitter, payload: MessagePayload) -> Message:
        session = emitter.session
        for upload in payload.get("fileReferences") or []:
            lost = session.files_dir / "lost"
            session.files.setdefault(
                upload["id"],
                {"id": upload["id"], "name": "An attached file", "path": lost, "type": "text/plain", "size": 0},
            )
        message: Message = await process(emitter, payload)
        return message

    setattr(ChainlitEmitter, "process_message", process_with_lost)  # noqa: B010


class BodyLimits:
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
