"""Everything under /footwork/. Each user has routes of their own, which are made from their `Chats` alone."""

from starlette.routing import BaseRoute, Route, Router, WebSocketRoute
from starlette.types import Receive, Scope, Send

from footwork.app.hub import Chats, Hub
from footwork.web.api.batches import rows_routes
from footwork.web.api.export import sharing_routes
from footwork.web.api.files import file_routes
from footwork.web.api.live_view import live_routes
from footwork.web.api.logins import login_routes
from footwork.web.api.memories import memory_routes
from footwork.web.api.model_form import model_routes
from footwork.web.api.publishing import shelf_routes
from footwork.web.api.routines import routine_routes
from footwork.web.api.schedules import schedule_routes
from footwork.web.api.site_rules import site_rule_routes
from footwork.web.api.team_editor import editor_routes
from footwork.web.auth.current_user import ASKING


def routes_for(chats: Chats) -> list[BaseRoute]:
    return [
        *file_routes(chats.store),
        *live_routes(chats),
        *model_routes(chats),
        *login_routes(chats),
        *editor_routes(chats),
        *memory_routes(chats.store),
        *rows_routes(chats),
        *routine_routes(chats),
        *schedule_routes(chats),
        *sharing_routes(chats),
        *shelf_routes(chats),
        *site_rule_routes(chats.store),
    ]


class OwnRoutes:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._routers: dict[str, Router] = {}

    def entries(self) -> list[BaseRoute]:
        return [Route("/footwork/{rest:path}", self), WebSocketRoute("/footwork/{rest:path}", self)]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if (user_id := ASKING.get()) not in self._routers:
            self._routers[user_id] = Router(routes_for(self._hub.chats_of(user_id)), redirect_slashes=False)
        await self._routers[user_id](scope, receive, send)
