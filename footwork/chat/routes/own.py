"""Everything under /footwork/. Each user has routes of their own, which are made from their `Chats` alone."""

from starlette.routing import BaseRoute, Route, Router, WebSocketRoute
from starlette.types import Receive, Scope, Send

from footwork.chat.door.asking import ASKING
from footwork.chat.routes.files import file_routes
from footwork.chat.routes.live import live_routes
from footwork.chat.routes.logins import login_routes
from footwork.chat.routes.memories import memory_routes
from footwork.chat.routes.model_form import model_routes
from footwork.chat.routes.routines import routine_routes
from footwork.chat.routes.rows import rows_routes
from footwork.chat.routes.schedules import schedule_routes
from footwork.chat.routes.sharing import sharing_routes
from footwork.chat.routes.shelf import shelf_routes
from footwork.chat.routes.site_rules import site_rule_routes
from footwork.chat.routes.team_editor import editor_routes
from footwork.runs.chats import Chats
from footwork.runs.hub import Hub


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
