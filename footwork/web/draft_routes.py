"""The routes of the message box: taking an upload, and keeping a draft."""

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


class _Box(BaseModel):
    browser: str = Field("", max_length=64)
    chat: UUID | None = None

    def place(self, request: Request) -> Place:
        credential = credential_in(request.scope)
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


def draft_routes(drafts: Drafts) -> list[Route]:
    async def upload(request: Request) -> Response:
        """Takes the place of Chainlit's, whose uploads go with their tab, and which fails on an empty file."""
        owner = credential_in(request.scope).user.id
        if user_of_tab(request.query_params.get("session_id", "")) not in (None, chainlit_id(owner)):
            return _refusal("That tab is somebody else's; reload the page.", 401)
        try:
            async with request.form(max_files=1) as form:
                file, kept = form.get("file"), form.get("kept")
                if isinstance(kept, str):
                    is_there = drafts.upload(owner, kept)
                    return (
                        JSONResponse({"id": kept}) if is_there else _refusal("It is no longer there; attach it again.")
                    )
                if not isinstance(file, UploadFile) or not file.filename:
                    return _refusal("No file was sent; choose one.")
                if not file.size:
                    return _refusal("The file is empty; check that it was saved, and attach it again.")
                return JSONResponse({"id": (await drafts.add_upload(owner, file.filename, file.file)).id})
        except ClientDisconnect:
            return _refusal("The upload was cancelled.")
        except FootworkError as error:
            return _refusal(str(error))

    async def read(request: Request) -> Response:
        try:
            text, uploads = drafts.read(_Box.model_validate_json(await request.body()).place(request))
        except (ValidationError, ClientDisconnect):
            return _refusal("That is no chat's draft.")
        return JSONResponse({"text": text, "files": [{"id": each.id, "name": each.name} for each in uploads]})

    async def save(request: Request) -> Response:
        try:
            saved = _Saved.model_validate_json(await request.body())
        except (ValidationError, ClientDisconnect):
            return _refusal("That draft is too long to keep, or could not be read.")
        place = saved.place(request)
        drafts.remove_uploads(place.owner, saved.removed)
        drafts.save(place, saved.text, saved.files, (saved.page, saved.turn))
        return JSONResponse({})

    handlers = {"/project/file": upload, "/drafts/read": read, "/drafts/save": save}
    return [Route(path, handler, methods=["POST"]) for path, handler in handlers.items()]


def _refusal(sentence: str, status: int = 400) -> Response:
    # Footwork's dialogs show the first, and Chainlit the second.
    return JSONResponse({"error": sentence, "detail": sentence}, status)
