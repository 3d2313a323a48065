"""Reading a request's body, which is JSON, or a form with the same fields and files."""

import asyncio
import hashlib
import shutil
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from pydantic import BaseModel, ConfigDict
from pydantic_core import from_json
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import Request

from footwork.core.events import new_id
from footwork.core.wording import MEBIBYTE, shorten
from footwork.files.file_kind import LARGEST_ATTACHMENT
from footwork.runs.inbox import MOST_ATTACHMENTS
from footwork.store.errors import reporting_full_disk
from footwork.store.workspace import Workspace
from footwork.web.http_api.refusals import RefusedError

LARGEST_JSON = MEBIBYTE
LARGEST_FORM = LARGEST_ATTACHMENT + LARGEST_JSON
FORM = "multipart/form-data"
FILES = "files"
_MOST_FIELDS = 100
# As Python's clients write them in a form.
_AS_JSON = {"True": "true", "False": "false", "None": "null"}


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    file_parts: ClassVar[dict[str, str]] = {}
    """The parts of a form that are files, each with its description. One that ends in a dot is a prefix."""


Fields = TypeVar("Fields", bound=Body)


@dataclass(frozen=True)
class Upload:
    part: str
    path: Path
    """Footwork's own choice, which ends in a safe form of the name that was sent."""
    digest: str


@dataclass(frozen=True)
class Received(Generic[Fields]):
    fields: Fields
    uploads: list[Upload]
    folder: Path
    """For this request's files, and gone with it. It is made when the first is written."""


@asynccontextmanager
async def received(request: Request, model: type[Fields]) -> AsyncIterator[Received[Fields]]:
    folder: Path = request.app.state.uploads_folder / new_id()
    uploads: list[Upload] = []
    try:
        # Whatever else it is labelled as, since `curl -d` calls JSON a form.
        if request.headers.get("content-type", "").lower().startswith(FORM):
            with reporting_full_disk():
                given, uploads = await _read_form(request, model, folder)
        else:
            given = _parsed(b"".join([chunk async for chunk in _chunks(request, LARGEST_JSON)]), "The body")
        if not isinstance(given, dict):
            raise RefusedError(422, "The body must be a JSON object.")
        yield Received(model.model_validate(given), uploads, folder)
    finally:
        if folder.exists():  # noqa: ASYNC240  (quicker than a turn in a thread)
            await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)


async def _chunks(request: Request, largest: int) -> AsyncGenerator[bytes, None]:
    too_large = RefusedError(
        413,
        f"The request is too large: JSON can have {LARGEST_JSON // MEBIBYTE} MB, "
        f"and the files of a form {LARGEST_ATTACHMENT // MEBIBYTE} MB in all.",
    )
    if int(request.headers.get("content-length", 0)) > largest:
        raise too_large
    size = 0
    async for chunk in request.stream():
        if (size := size + len(chunk)) > largest:
            raise too_large
        yield chunk


def _parsed(text: str | bytes, what: str) -> Any:
    try:
        # Python's own parser accepts half of a surrogate pair, which no file or database can hold.
        return from_json(text, allow_inf_nan=False)
    except ValueError as error:
        raise RefusedError(400, f"{what} is not JSON: {error}.") from None


async def _read_form(request: Request, model: type[Body], folder: Path) -> tuple[dict[str, Any], list[Upload]]:
    # One more file, for the sheet or the schema.
    limits = {"max_files": MOST_ATTACHMENTS + 1, "max_fields": _MOST_FIELDS, "max_part_size": LARGEST_JSON}
    try:
        form = await MultiPartParser(request.headers, _chunks(request, LARGEST_FORM), **limits).parse()
    except MultiPartException as error:
        raise RefusedError(400, f"The form cannot be read: {error.message}") from None
    texts: dict[str, str] = {}
    uploads: list[Upload] = []
    try:
        for name, value in form.multi_items():
            part = FILES if name == "file" else name
            if part in texts or (part != FILES and any(each.part == part for each in uploads)):
                raise RefusedError(422, f"The form has {shorten(part, 80)!r} twice.")
            if isinstance(value, str):
                texts[part] = value
            elif "".join(part.partition(".")[:2]) in model.file_parts:
                uploads.append(await asyncio.to_thread(_keep, part, value, folder))
            else:
                texts[part] = await _text_in(part, value)
    finally:
        await form.close()
    return _as_fields(texts, model), uploads


async def _text_in(part: str, file: UploadFile) -> str:
    """As with `-F schema=@schema.json`."""
    if (file.size or 0) <= LARGEST_JSON:
        try:
            return (await file.read()).decode("utf-8-sig")
        except UnicodeDecodeError:
            pass
    raise RefusedError(422, f"{shorten(part, 80)!r} takes no such file; attach files under the name {FILES!r}.")


def _as_fields(texts: dict[str, str], model: type[Body]) -> dict[str, Any]:
    """A field that is not text is written as JSON, or by its entries, as in `inputs.Name`."""
    not_text = {field.alias or name for name, field in model.model_fields.items() if field.annotation is not str}
    fields: dict[str, Any] = {
        name: _parsed(_AS_JSON.get(text, text), name) if name in not_text else text for name, text in texts.items()
    }
    for name, text in texts.items():
        outer, dot, inner = name.partition(".")
        if dot and outer in not_text and isinstance(fields.setdefault(outer, {}), dict):
            fields[outer][inner] = text
            del fields[name]
    return fields


def _keep(part: str, file: UploadFile, folder: Path) -> Upload:
    """Each in a folder of its own, so that two may have one name."""
    path = Workspace(folder / new_id()).reserve(file.filename or "")
    with path.open("w+b") as kept:
        shutil.copyfileobj(file.file, kept)
        kept.seek(0)
        return Upload(part, path, hashlib.file_digest(kept, "sha256").hexdigest())


def described(model: type[Body]) -> dict[str, Any]:
    """The request's body, for the OpenAPI document."""
    schema = model.model_json_schema()
    content: dict[str, Any] = {"application/json": {"schema": schema}}
    files: dict[str, Any] = {}
    for part, description in model.file_parts.items():
        one = {"type": "string", "format": "binary"}
        if not part.endswith("."):
            files[part] = ({"type": "array", "items": one} if part == FILES else one) | {"description": description}
    if files:
        content[FORM] = {
            "schema": schema | {"title": f"{schema['title']}Form", "properties": schema["properties"] | files}
        }
    return {"required": True, "content": content}
