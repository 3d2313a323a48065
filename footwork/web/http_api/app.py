"""The FastAPI app that is mounted at /api/v1."""

from pathlib import Path

from fastapi import FastAPI
from starlette.routing import Mount

from footwork.app.hub import Hub
from footwork.web.http_api import description, routes
from footwork.web.http_api.access import TokenMiddleware
from footwork.web.http_api.paths import API
from footwork.web.http_api.refusals import ANSWERED, refuse
from footwork.web.http_api.starter import Starter


def http_api_mount(hub: Hub, uploads_folder: Path) -> Mount:
    """It checks its own tokens, so it belongs among the routes that need no sign-in."""
    api = FastAPI(openapi_url=None, redirect_slashes=False, routes=[*routes.router.routes, *description.ROUTES])
    api.state.starter, api.state.uploads_folder = Starter(), uploads_folder
    api.add_middleware(TokenMiddleware, hub)
    for error in ANSWERED:
        api.add_exception_handler(error, refuse)
    return Mount(API, api)
