"""The FastAPI app that is mounted at /footwork, and how it answers errors."""

from collections.abc import Callable

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from pydantic import ValidationError
from starlette.requests import ClientDisconnect
from starlette.routing import Mount

from footwork.app.hub import Chats
from footwork.core.errors import FootworkError
from footwork.web.api import (
    downloads,
    live_view,
    logins,
    memories_rules,
    model_form,
    own_browser,
    practice_pages,
    publishing,
    routine_editor,
    routines,
    schedules,
    search_form,
    settings_pages,
    shared_chats,
    team_editor,
    waiting,
)
from footwork.web.api.admin import routes as admin


def api_mount(own_chats: Callable[[], Chats]) -> Mount:
    """`own_chats` gives those of the user who is asking. The routes have no way to ask for another's."""
    api = FastAPI(openapi_url=None, redirect_slashes=False)
    api.state.own_chats = own_chats
    dialogs = logins, memories_rules, model_form, publishing, routines, schedules, search_form, team_editor
    for module in (
        admin,
        downloads,
        live_view,
        own_browser,
        practice_pages,
        routine_editor,
        shared_chats,
        waiting,
        *dialogs,
    ):
        api.include_router(module.router)
    api.include_router(settings_pages.router)
    for error in (FootworkError, RequestValidationError, ValidationError, ClientDisconnect):
        api.add_exception_handler(error, _refuse)
    return Mount("/footwork", api)


async def _refuse(_request: Request, error: Exception) -> Response:
    if isinstance(error, FootworkError):
        return JSONResponse({"error": str(error), **error.details()}, 400)
    # A validation error's own message would quote what was typed, which may be a password or a key.
    return JSONResponse({"error": "The form could not be read; check it for unusual characters."}, 400)
