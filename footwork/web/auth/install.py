"""Putting the sign-in check before Chainlit's server, and taking away the routes that Footwork does not use."""

import os
from collections.abc import Sequence

from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Route

from footwork.web.auth.cookies import AuthCookies, SocketExpiry
from footwork.web.auth.middleware import AuthMiddleware
from footwork.web.auth.oauth import oauth_routes
from footwork.web.auth.password_routes import PasswordRoutes
from footwork.web.auth.server_address import ServerAddress
from footwork.web.auth.socket_events import socket_mount
from footwork.web.chainlit_patches import chainlit_app, replace_routes, require_sign_in
from footwork.web.health import health_route


def guard_server(
    address: ServerAddress, cookies: AuthCookies, expiry: SocketExpiry, own_routes: Sequence[BaseRoute]
) -> None:
    require_sign_in()
    # uvicorn takes the client's address from these proxies' X-Forwarded-For. Under `chainlit run` this is the only way.
    os.environ["FORWARDED_ALLOW_IPS"] = address.proxies
    password_routes = PasswordRoutes(cookies, expiry)
    open_routes = [health_route(cookies.users), *password_routes.open_routes(), *oauth_routes(password_routes)]
    chainlit_app().add_middleware(AuthMiddleware, address, cookies, expiry, open_routes)
    page_routes = Route("/login", _to_the_chat), Route("/set-session-cookie", _nothing_to_do, methods=["POST"])
    replace_routes([*own_routes, *password_routes.routes(), socket_mount(), *page_routes])


async def _to_the_chat(_: Request) -> Response:
    return RedirectResponse("/", 303)


async def _nothing_to_do(_: Request) -> Response:
    """The page asks for a cookie that only a load balancer would read, and shows an error if it is refused."""
    return JSONResponse({})
