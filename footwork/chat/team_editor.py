"""The server's side of the team editor."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import asdict

from pydantic import BaseModel, ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from footwork.core.errors import FootworkError
from footwork.core.settings import Settings
from footwork.team.catalog import Catalog
from footwork.team.editing.checks import FormError
from footwork.team.editing.draft import Fields, draft_of
from footwork.team.editing.exchange import export_team, import_teams
from footwork.team.editing.offers import offered_models, offered_tools, stock_prompts
from footwork.team.editing.saving import ChangedMeanwhileError, OwnTeams, version_of
from footwork.team.folder import TeamFolder
from footwork.team.spec import FIELDS_BY_KIND, AgentSpec


class _Form(BaseModel):
    name: str | None = None
    version: str | None = None
    """Given when the named team is to be replaced, and not copied."""
    team: Fields = {}


Handler = Callable[[bytes], Awaitable[object]]


def editor_routes(catalog: Catalog, settings: Settings) -> list[Route]:
    own = OwnTeams(catalog, settings)

    def listing(_: _Form) -> object:
        teams, mistakes = catalog.load_all()
        about = {team.name: {"title": team.spec.title, "description": team.spec.description} for team in teams}
        about |= {name: {"title": name, "mistake": mistake} for name, mistake in mistakes.items()}
        folders = catalog.folders()
        return [{"name": name, "own": own.owns(folders[name]), **about[name]} for name in about if name in folders]

    def described(team: TeamFolder | None) -> object:
        defaults = {name: field.default for name, field in AgentSpec.model_fields.items() if not field.is_required()}
        return {
            **({"name": team.name, "version": version_of(team), "team": draft_of(team)} if team else {}),
            "tools": [{**asdict(tool), "name": name} for name, tool in offered_tools(catalog, team).items()],
            "fields": FIELDS_BY_KIND,
            "defaults": defaults,
            "prompts": stock_prompts(),
        }

    def opened(form: _Form) -> object:
        return described(catalog.load(form.name) if form.name else None)

    def save(form: _Form) -> object:
        if form.name and form.version:
            return described(own.update(form.name, form.version, form.team))
        return described(own.create(form.team, copy_of=form.name))

    def delete(form: _Form) -> object:
        own.delete(form.name or "")
        return listing(form)

    def export(form: _Form) -> object:
        file, left_out = export_team(form.team)
        return {"file": file, "leftOut": left_out}

    async def models(_: bytes) -> object:
        return await offered_models(settings)

    async def imported(content: bytes) -> object:
        served = await offered_models(settings)
        teams = await asyncio.to_thread(lambda: import_teams(content, offered_tools(catalog, None), served))
        return [asdict(team) for team in teams]

    forms = {"list": listing, "open": opened, "save": save, "delete": delete, "export": export}
    handlers = {"models": models, "import": imported} | {path: _given_form(each) for path, each in forms.items()}
    return [_route(f"/footwork/editor/{path}", handle) for path, handle in handlers.items()]


def _given_form(handle: Callable[[_Form], object]) -> Handler:
    return lambda body: asyncio.to_thread(handle, _Form.model_validate_json(body))


def _route(path: str, handle: Handler) -> Route:
    async def endpoint(request: Request) -> Response:
        try:
            return JSONResponse(await handle(await request.body()))
        except ValidationError:
            return JSONResponse({"error": "The form could not be read; check it for unusual characters."}, 400)
        except FormError as error:
            return JSONResponse({"error": str(error), "mistakes": [asdict(each) for each in error.mistakes]}, 400)
        except FootworkError as error:
            return JSONResponse({"error": str(error), "clash": isinstance(error, ChangedMeanwhileError)}, 400)

    return Route(path, endpoint, methods=["POST"])
