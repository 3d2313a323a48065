"""The server's side of the team editor."""

import asyncio
from dataclasses import asdict

from pydantic import BaseModel
from starlette.routing import Route

from footwork.app.hub import Chats
from footwork.teams.editor.draft import Fields
from footwork.teams.editor.form_choices import offered_models, offered_tools, stock_prompts
from footwork.teams.editor.import_export import export_team, import_teams
from footwork.teams.editor.save import OwnTeams, version_of
from footwork.teams.folder import TeamFolder
from footwork.teams.spec import FIELDS_BY_KIND, AgentSpec
from footwork.web.api.forms import form_route, in_thread, json_route


class _TeamForm(BaseModel):
    name: str | None = None
    version: str | None = None
    """Given when the named team is to be replaced, and not copied."""
    team: Fields = {}


def editor_routes(chats: Chats) -> list[Route]:
    catalog, settings = chats.teams, chats.settings
    own = OwnTeams(catalog, settings)

    def listing(_: _TeamForm) -> object:
        teams, mistakes = catalog.load_all()
        about = {team.name: {"title": team.spec.title, "description": team.spec.description} for team in teams}
        about |= {name: {"title": name, "mistake": mistake} for name, mistake in mistakes.items()}
        folders, shared, has_accounts = catalog.folders(), catalog.shared(), chats.store.users.exist()

        def whose(name: str) -> Fields:
            if own.owns(folders[name]):
                return {"own": True} | ({"shared": own.is_shared(name)} if has_accounts else {})
            return {"own": False} | ({"by": shared[name][0].name} if name in shared else {})

        return [{"name": name, **whose(name), **about[name]} for name in about if name in folders]

    def described(team: TeamFolder | None) -> object:
        defaults = {name: field.default for name, field in AgentSpec.model_fields.items() if not field.is_required()}
        tools = offered_tools(catalog, None if team and own.only_lends(team) else team)
        hidden = () if catalog.is_admin else ("model",)
        return {
            **({"name": team.name, "version": version_of(team), "team": own.draft_from(team)} if team else {}),
            "tools": [{**asdict(tool), "name": name} for name, tool in tools.items()],
            "fields": {kind: [each for each in some if each not in hidden] for kind, some in FIELDS_BY_KIND.items()},
            "defaults": defaults,
            "prompts": stock_prompts(),
        }

    def opened(form: _TeamForm) -> object:
        return described(catalog.load(form.name) if form.name else None)

    def save(form: _TeamForm) -> object:
        if form.name and form.version:
            return described(own.update(form.name, form.version, form.team))
        return described(own.create(form.team, copy_of=form.name))

    def delete(form: _TeamForm) -> object:
        own.delete(form.name or "")
        return listing(form)

    def export(form: _TeamForm) -> object:
        file, left_out = export_team(form.team)
        return {"file": file, "leftOut": left_out}

    async def models(_: bytes) -> list[str]:
        return await offered_models(settings) if catalog.is_admin else []

    async def imported(content: bytes) -> object:
        served = await models(b"")
        teams = await asyncio.to_thread(lambda: import_teams(content, offered_tools(catalog, None), served))
        return [asdict(team) for team in teams]

    forms = {"list": listing, "open": opened, "save": save, "delete": delete, "export": export}
    return [
        json_route("/footwork/editor/models", models),
        json_route("/footwork/editor/import", imported),
        *(form_route(f"/footwork/editor/{path}", _TeamForm, in_thread(handle)) for path, handle in forms.items()),
    ]
