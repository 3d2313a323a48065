"""What a new chat offers: the teams, each with its greeting and starters."""

from collections import Counter
from contextvars import ContextVar

import chainlit as cl
from starlette.datastructures import URL, Headers, QueryParams
from starlette.types import ASGIApp, Receive, Scope, Send

from footwork.app.hub import Chats
from footwork.core.settings import BUNDLE
from footwork.core.wording import shorten
from footwork.demo.tours import TOURS
from footwork.store.chats import Store
from footwork.teams.catalog import DEFAULT_TEAM, TeamFolder
from footwork.teams.extras import CLASSIC_TEAM, how_to_add_web_surfer
from footwork.teams.icons import icons_of
from footwork.teams.lacks import lost_tools
from footwork.web.render.markdown import as_plain_text

_TOUR_HINT = (
    "New here? Start with the first tour below. Tours are free, and need no setting up. "
    "Or type a chore of your own, and I will show you what I need for it."
)
_ICONS = {path.stem for path in (BUNDLE / "public" / "icons").glob("*.svg")}
_LONGEST_TITLE = 40
_PAGE: ContextVar[str] = ContextVar("page", default="")


def profiles(chats: Chats) -> list[cl.ChatProfile]:
    """The user's teams, as Chainlit's profiles. One with a mistake is listed too, so that its past chats still open."""
    wanted, has_model = _wanted_team(chats.store), bool(chats.model_selection.choices())
    teams, mistakes = chats.teams.load_all()
    titles = {team.name: shorten(team.spec.title, _LONGEST_TITLE) or team.name for team in teams}
    titles |= {team.name: f"{titles[team.name]} (shared by {team.shared_by})" for team in teams if team.shared_by}
    uses = Counter(titles.values())
    remarks = [
        f"**The team {as_plain_text(name)} cannot be used.** {as_plain_text(why)}" for name, why in mistakes.items()
    ]
    if wanted and wanted not in titles | mistakes:
        unknown = f"There is no team named {shorten(wanted, _LONGEST_TITLE)}."
        remarks.append(f"**{as_plain_text(how_to_add_web_surfer(wanted) if wanted == CLASSIC_TEAM else unknown)}**")
    found, icons = [], icons_of(teams)
    for team in teams:
        title = titles[team.name] if uses[titles[team.name]] == 1 else f"{titles[team.name]} ({team.name})"
        found.append(_working(team, title, has_model=has_model))
        found[-1].icon = f"/public/icons/teams/{icons[team.name]}.svg"
    for name, why in mistakes.items():
        found.append(_profile(name, f"{name} (has a mistake)", ["### This team cannot be used", as_plain_text(why)]))
    first = next((each for each in found if each.name == wanted), found[0])
    first.default = True
    if first.name in titles:
        first.markdown_description = "\n\n".join([first.markdown_description, *remarks])
    return found


def _working(team: TeamFolder, title: str, *, has_model: bool) -> cl.ChatProfile:
    starters = [cl.Starter(each.label, each.message, icon=_icon(each.icon)) for each in team.spec.starters]
    greeting = [f"### {as_plain_text(title)}", as_plain_text(team.spec.description)]
    greeting += [f"**{as_plain_text(lost)}**"] if (lost := lost_tools(team)) else []
    if team.name == DEFAULT_TEAM:
        tours = [cl.Starter(f"Tour: {tour.label}", tour.request, icon=_icon(tour.icon)) for tour in TOURS]
        starters = [*starters, *tours] if has_model else tours
        greeting = ["### Footwork", greeting[1], *([] if has_model else [_TOUR_HINT])]
    return _profile(team.name, title, greeting, starters)


def _profile(name: str, title: str, greeting: list[str], starters: list[cl.Starter] | None = None) -> cl.ChatProfile:
    return cl.ChatProfile(
        name=name,
        display_name=title,
        markdown_description="\n\n".join(greeting),
        icon="/public/mark.svg",
        starters=starters,
    )


def _icon(name: str) -> str:
    return f"/public/icons/{name if name in _ICONS else 'search'}.svg"


class NoteReferringPage:
    """Middleware that notes which page a request came from. Chainlit asks for the profiles without saying so."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            _PAGE.set(Headers(scope=scope).get("referer", ""))
        await self._app(scope, receive, send)


def _wanted_team(store: Store) -> str | None:
    page = URL(_PAGE.get())
    if page.path.startswith("/thread/"):
        return store.team_of(page.path.removeprefix("/thread/"))
    return QueryParams(page.query).get("team")
