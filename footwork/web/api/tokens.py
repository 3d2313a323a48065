"""The server's side of the Tokens page."""

import sys

from fastapi import APIRouter
from pydantic import BaseModel

from footwork.app.hub import Chats
from footwork.core.settings import database_url
from footwork.web.api.dependencies import JsonRoute, OwnChats

router = APIRouter(prefix="/tokens", route_class=JsonRoute)


class _Named(BaseModel):
    name: str


class _New(_Named):
    may_approve: bool = False


@router.post("")
def describe(chats: OwnChats) -> object:
    tokens = [
        {"name": each.name, "mayApprove": each.may_approve, "madeAt": each.created_at, "usedAt": each.used_at}
        for each in chats.store.api_tokens().all()
    ]
    # Whoever can start that command can act as anybody, and it names the server's folders.
    return {"tokens": tokens, "mcp": _mcp_configuration(chats) if chats.user.is_admin else None}


@router.post("/add")
def add(form: _New, chats: OwnChats) -> object:
    return {"secret": chats.store.api_tokens().add(form.name, may_approve=form.may_approve)}


@router.post("/revoke")
def revoke(form: _Named, chats: OwnChats) -> object:
    chats.store.api_tokens().revoke(form.name)
    return describe(chats)


def _mcp_configuration(chats: Chats) -> object:
    """With full paths, since an assistant passes on few of the person's variables."""
    variables = {"FOOTWORK_HOME": str(chats.settings.home)}
    if chats.store.users.exist():
        variables["FOOTWORK_USER"] = chats.user.name
    if database_url():
        # The real one holds a password.
        variables["FOOTWORK_DATABASE_URL"] = "PUT THE DATABASE'S ADDRESS HERE"
    server = {"command": sys.executable, "args": ["-P", "-m", "footwork", "mcp"], "env": variables}
    return {"mcpServers": {"footwork": server}}
