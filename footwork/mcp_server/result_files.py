"""The files that runs have made, as resources."""

import asyncio
import mimetypes
import re
from base64 import b64encode
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, unquote

from mcp import McpError, types
from pydantic import AnyUrl

from footwork.app.hub import Chats
from footwork.core.errors import FootworkError
from footwork.core.wording import MEGABYTE
from footwork.service.run_handle import find_run
from footwork.service.run_state import RunState
from footwork.store.kept_files import name_in_workspace

_LARGEST = 5 * MEGABYTE
_ADDRESS = re.compile(r"footwork://runs/([\w-]+)/files/(.+)")
_NOT_FOUND = -32002


class ResultFiles:
    def __init__(self, chats: Chats) -> None:
        self._chats = chats
        self._given: dict[AnyUrl, types.Resource] = {}

    def listed(self) -> list[types.Resource]:
        """Those of the results that this client has had."""
        return [*self._given.values()]

    async def links(self, state: RunState, chat_id: str) -> list[types.ResourceLink]:
        links = []
        for name in filter(None, (name_in_workspace(path, chat_id) for path in state.files)):
            address = AnyUrl(f"footwork://runs/{state.run}/files/{quote(name)}")
            self._given[address] = types.Resource(uri=address, name=name, mimeType=await _kind_of(Path(name)))
            links.append(types.ResourceLink(type="resource_link", **dict(self._given[address])))
        return links

    async def read(self, address: AnyUrl) -> types.ReadResourceResult:
        try:
            if not (parts := _ADDRESS.fullmatch(str(address))):
                raise FootworkError("Only the files in a run's result can be read.")
            path = await (await find_run(self._chats, parts[1])).file(unquote(parts[2]))
        except FootworkError as error:
            raise McpError(types.ErrorData(code=_NOT_FOUND, message=str(error))) from None
        content, kind = await asyncio.to_thread(_content_of, path), await _kind_of(path)
        if kind.startswith("text/") or kind == "application/json":
            with suppress(UnicodeDecodeError):
                text = types.TextResourceContents(uri=address, mimeType=kind, text=content.decode())
                return types.ReadResourceResult(contents=[text])
        blob = types.BlobResourceContents(uri=address, mimeType=kind, blob=b64encode(content).decode())
        return types.ReadResourceResult(contents=[blob])


async def _kind_of(path: Path) -> str:
    """The first guess reads the system's tables."""
    kind, packing = await asyncio.to_thread(mimetypes.guess_type, path)
    return kind if kind and not packing else "application/octet-stream"


def _content_of(path: Path) -> bytes:
    if path.stat().st_size > _LARGEST:
        raise FootworkError(f"That file is over {_LARGEST // MEGABYTE} MB, which is too large to send. It is at {path}")
    return path.read_bytes()
