"""The server's side of the team editor."""

import asyncio
from contextlib import suppress
from dataclasses import asdict

from fastapi import APIRouter, Request
from pydantic import BaseModel

from footwork.app.hub import Chats
from footwork.core.errors import FootworkError
from footwork.teams.catalog import TeamFolder
from footwork.teams.editor.form import Fields, offered_models, offered_tools, stock_prompts
from footwork.teams.editor.import_export import export_team, import_teams
from footwork.teams.editor.save import OwnTeams, version_of
from footwork.teams.icons import ICONS, free_icon, icons_of
from footwork.teams.lacks import lost_tools
from footwork.teams.spec import FIELDS_BY_KIND, AgentSpec
from footwork.web.api.dependencies import JsonRoute, OwnChats
from footwork.web.api.publishing import sharing_of

router = APIRouter(prefix="/editor", route_class=JsonRoute)


class _TeamForm(BaseModel):
    name: str | None = None
    version: str | None = None
    """Given when the named team is to be replaced, and not copied."""
    team: Fields = {}


@router.post("/list")
def listing(chats: OwnChats) -> object:
    catalog, own = chats.teams, _own_teams(chats)
    teams, mistakes = catalog.load_all()
    icons = icons_of(teams)
    about = {
        team.name: {
            "title": team.spec.title,
            "description": team.spec.description,
            "icon": icons[team.name],
            "lost": lost_tools(team),
        }
        for team in teams
    }
    about |= {name: {"title": name, "mistake": mistake} for name, mistake in mistakes.items()}
    folders, shared, has_accounts = catalog.folders(), catalog.shared(), chats.store.users.exist()

    def whose(name: str) -> Fields:
        if own.owns(folders[name]):
            return {"own": True} | (sharing_of(catalog.published / name / "team.yaml", chats) if has_accounts else {})
        return {"own": False} | ({"by": shared[name][0].name} if name in shared else {})

    return [{"name": name, **whose(name), **about[name]} for name in about if name in folders]


@router.post("/open")
def open_team(form: _TeamForm, chats: OwnChats) -> object:
    return _described(chats.teams.load(form.name) if form.name else None, chats)


@router.post("/save")
def save(form: _TeamForm, chats: OwnChats) -> object:
    if form.name and form.version:
        return _described(_own_teams(chats).update(form.name, form.version, form.team), chats)
    return _described(_own_teams(chats).create(form.team, copy_of=form.name), chats)


@router.post("/delete")
def delete(form: _TeamForm, chats: OwnChats) -> object:
    _own_teams(chats).delete(form.name or "")
    return listing(chats)


@router.post("/export")
def export(form: _TeamForm, chats: OwnChats) -> object:
    source = None
    # What is in the form can be exported even if the saved team has gone.
    with suppress(FootworkError):
        source = chats.teams.load(form.name) if form.name else None
    file, left_out = export_team(form.team, source)
    return {"file": file, "leftOut": left_out}


@router.post("/models")
async def models(chats: OwnChats) -> list[str]:
    is_admin = await asyncio.to_thread(lambda: chats.user.is_admin)
    return await offered_models(chats.settings) if is_admin else []


@router.post("/import")
async def import_file(request: Request, chats: OwnChats) -> object:
    content, served = await request.body(), await models(chats)
    teams = await asyncio.to_thread(lambda: import_teams(content, offered_tools(chats.teams, None), served))
    return [asdict(team) for team in teams]


def _own_teams(chats: Chats) -> OwnTeams:
    return OwnTeams(chats.teams, chats.settings)


def _described(team: TeamFolder | None, chats: Chats) -> object:
    catalog, own = chats.teams, _own_teams(chats)
    defaults = {name: field.default for name, field in AgentSpec.model_fields.items() if not field.is_required()}
    tools = offered_tools(catalog, None if team and own.only_lends(team) else team)
    teams = catalog.load_all()[0]
    titles = {each.name: each.spec.title for each in teams}
    hidden = () if catalog.is_admin else ("model",)
    return {
        **({"name": team.name, "version": version_of(team), "team": own.draft_from(team)} if team else {}),
        "lost": lost_tools(team) if team else "",
        "tools": [
            {**asdict(tool), "name": name, "lender": titles.get(name.rpartition("/")[0], "")}
            for name, tool in tools.items()
        ],
        "icons": ICONS,
        "freeIcon": free_icon([*icons_of(teams).values()]),
        "fields": {kind: [each for each in some if each not in hidden] for kind, some in FIELDS_BY_KIND.items()},
        "defaults": defaults,
        "prompts": stock_prompts(),
    }
