"""What a new chat offers: a greeting and starters."""

import chainlit as cl

from footwork.models.tours import TOURS
from footwork.team.folder import TeamFolder

_TOUR_HINT = "New here? Try a tour below. It needs no key and costs nothing."


def profile(team: TeamFolder, *, has_model: bool) -> cl.ChatProfile:
    tours = [cl.Starter(f"Tour: {tour.label}", tour.request, icon=_icon(tour.icon)) for tour in TOURS]
    chores = [cl.Starter(each.label, each.message, icon=_icon(each.icon)) for each in team.spec.starters]
    return cl.ChatProfile(
        name=team.name,
        display_name=team.spec.title,
        markdown_description="\n\n".join(["### Footwork", team.spec.description, *([] if has_model else [_TOUR_HINT])]),
        icon="/public/mark.svg",
        default=True,
        starters=[*chores, *tours] if has_model else tours,
    )


def _icon(name: str) -> str:
    return f"/public/icons/{name}.svg"
