"""Starting a batch from the Routines dialog."""

import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from footwork.app.hub import Chats
from footwork.core.errors import FootworkError
from footwork.store.workspace import Workspace
from footwork.web.api.routines import free_chat


def rows_routes(chats: Chats) -> list[Route]:
    async def start(request: Request) -> Response:
        # The readers of tables are slow to import.
        from footwork.routines.batch.open_sheet import LARGEST_SHEET, open_tables
        from footwork.routines.batch.start import begin_rows

        asked, content = request.query_params, bytearray()
        async for piece in request.stream():
            # Enough to tell that it is too large.
            content += piece if len(content) <= LARGEST_SHEET else b""
        try:
            routine = await asyncio.to_thread(chats.library.load, asked.get("routine", ""))
            with TemporaryDirectory() as folder:
                sheet = Workspace(Path(folder)).reserve(asked.get("name", ""))
                await asyncio.to_thread(sheet.write_bytes, content)
                # So that a file that cannot be used is refused where another can be chosen.
                await asyncio.to_thread(open_tables, sheet)
                chat = free_chat(chats, asked.get("chat"))
                await begin_rows(chat, routine, sheet)
        except FootworkError as error:
            return JSONResponse({"error": str(error)}, 400)
        return JSONResponse({"chat": chat.log.chat_id})

    return [Route("/footwork/rows/start", start, methods=["POST"])]
