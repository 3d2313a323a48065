"""Putting the door before Chainlit's server, and taking away the routes that Footwork does not use."""

import os
import secrets
from collections.abc import Sequence

import chainlit as cl
from chainlit import server
from chainlit.auth import create_jwt
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Route

from footwork.core.users import User
from footwork.web.auth.cookies import Passes
from footwork.web.auth.middleware import AuthMiddleware
from footwork.web.auth.oauth import oauth_routes
from footwork.web.auth.password_routes import SigningIn
from footwork.web.auth.server_address import Address
from footwork.web.auth.socket_events import socket_mount
from footwork.web.auth.socket_expiry import Ousting
from footwork.web.health import health_route
from footwork.web.past_chats import chainlit_id

_USED = {
    "GET /public/{filename:path}",
    "GET /assets/{filename:path}",
    "GET /favicon",
    "GET /logo",
    "GET /auth/config",
    "GET /user",
    "GET /project/translations",
    "GET /project/settings",
    "POST /project/threads",
    "GET /project/thread/{thread_id}",
    "PUT /project/thread",
    "DELETE /project/thread",
    "POST /project/file",
    "GET /{full_path:path}",
}


def guard_server(address: Address, passes: Passes, ousting: Ousting, own_routes: Sequence[BaseRoute]) -> None:
    # Chainlit keeps history only for a signed-in user. The door signs in whoever it lets through.
    os.environ["CHAINLIT_CUSTOM_AUTH"] = "true"
    os.environ["CHAINLIT_AUTH_SECRET"] = secrets.token_urlsafe(48)
    # uvicorn takes the client's address from these proxies' X-Forwarded-For. Under `chainlit run` this is the only way.
    os.environ["FORWARDED_ALLOW_IPS"] = address.proxies
    signing_in = SigningIn(passes, ousting)
    open_routes = [health_route(passes.users), *signing_in.open_routes(), *oauth_routes(signing_in)]
    server.app.add_middleware(AuthMiddleware, address, passes, ousting, open_routes, _chainlit_cookie)
    server.app.router.routes[:] = [
        *own_routes,
        *signing_in.routes(),
        socket_mount(),
        Route("/login", _to_the_chat),
        Route("/set-session-cookie", _nothing_to_do, methods=["POST"]),
        *filter(_is_used, server.router.routes),
    ]


def _is_used(route: BaseRoute) -> bool:
    return isinstance(route, Route) and any(f"{method} {route.path}" in _USED for method in route.methods or ())


def _chainlit_cookie(user: User) -> str:
    name = os.environ.get("CHAINLIT_AUTH_COOKIE_NAME", "access_token")
    return f"{name}={create_jwt(cl.User(identifier=chainlit_id(user.id), display_name=user.name))}"


async def _to_the_chat(_: Request) -> Response:
    return RedirectResponse("/", 303)


async def _nothing_to_do(_: Request) -> Response:
    """The page asks for a cookie that only a load balancer would read, and shows an error if it is refused."""
    return JSONResponse({})
