"""The routes of the message box: taking an upload, and keeping a draft."""

from collections.abc import Awaitable, Callable
from uuid import UUID

from pydantic import BaseModel, Field, ValidationError
from starlette.datastructures import UploadFile
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from footwork.core.errors import FootworkError
from footwork.runs.inbox import LONGEST_MESSAGE
from footwork.web.auth.cookies import BY_LINK, credential_in
from footwork.web.chainlit_patches import user_of_tab
from footwork.web.drafts import Drafts, Place
from footwork.web.past_chats import chainlit_id

_Handler = Callable[[Request], Awaitable[Response]]
_ANOTHERS_PAGE = "Somebody else has signed in; reload the page."


class _Box(BaseModel):
    owner: str | None = None
    """Who the page takes to be signed in."""
    browser: str = Field("", max_length=64)
    chat: UUID | None = None

    def place(self, request: Request) -> Place:
        credential = credential_in(request.scope)
        if self.owner not in (None, credential.user.id):
            raise FootworkError(_ANOTHERS_PAGE)
        # With no accounts, several people may have the link.
        browser = self.browser if credential.key == BY_LINK else ""
        return Place(credential.user.id, browser, str(self.chat) if self.chat else None)


class _Saved(_Box):
    # Room for a message that is too long, and is being cut down.
    text: str = Field("", max_length=2 * LONGEST_MESSAGE)
    files: list[str] = []
    removed: list[str] = []
    page: str = Field("", max_length=64)
    turn: int = 0
    only_if_lost: bool = False


def draft_routes(drafts: Drafts) -> list[Route]:
    async def upload(request: Request) -> Response:
        """Takes the place of Chainlit's, whose uploads go with their tab, and which fails on an empty file."""
        owner = credential_in(request.scope).user.id
        if user_of_tab(request.query_params.get("session_id", "")) not in (None, chainlit_id(owner)):
            return _refusal(_ANOTHERS_PAGE, 401)
        async with request.form(max_files=1) as form:
            file, kept = form.get("file"), form.get("kept")
            if isinstance(kept, str):
                if not drafts.upload(owner, kept):
                    raise FootworkError("It is no longer there; attach it again.")
                return JSONResponse({"id": kept})
            if not isinstance(file, UploadFile) or not file.filename:
                raise FootworkError("No file was sent; choose one.")
            if not file.size:
                raise FootworkError("The file is empty; check that it was saved, and attach it again.")
            return JSONResponse({"id": (await drafts.add_upload(owner, file.filename, file.file)).id})

    async def read(request: Request) -> Response:
        place = _Box.model_validate_json(await request.body()).place(request)
        text, uploads = drafts.read(place)
        files = [{"id": each.id, "name": each.name} for each in uploads]
        return JSONResponse({"owner": place.owner, "text": text, "files": files})

    async def save(request: Request) -> Response:
        saved = _Saved.model_validate_json(await request.body())
        place = saved.place(request)
        drafts.remove_uploads(place.owner, saved.removed)
        if not (saved.only_if_lost and drafts.knows(place)):
            drafts.save(place, saved.text, saved.files, (saved.page, saved.turn))
        return JSONResponse({})

    handlers = {"/project/file": upload, "/drafts/read": read, "/drafts/save": save}
    return [Route(path, _refusing(handler), methods=["POST"]) for path, handler in handlers.items()]


def _refusing(handler: _Handler) -> _Handler:
    async def handle(request: Request) -> Response:
        try:
            return await handler(request)
        except FootworkError as error:
            return _refusal(str(error))
        except (ValidationError, ClientDisconnect):
            # A validation error's own message would quote what was typed.
            return _refusal("That is too long to keep, or could not be read.")

    return handle


def _refusal(sentence: str, status: int = 400) -> Response:
    # Footwork's dialogs show the first, and Chainlit the second.
    return JSONResponse({"error": sentence, "detail": sentence}, status)
