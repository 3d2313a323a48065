"""How much one request may carry, to Footwork's routes and to Chainlit's."""

from starlette.datastructures import Headers
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from footwork.actions.documents.limits import LARGEST_ATTACHMENT
from footwork.core.sizes import MEBIBYTE

LARGEST_FORM = 10 * MEBIBYTE
_TAKE_FILES = ("/project/file", "/footwork/rows/start")
_ROOM_FOR_WRAPPING = 10_000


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
