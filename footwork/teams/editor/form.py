"""A team as the editor's form holds it, with each prompt's text for its file name, and what the form can offer."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from footwork.core.errors import FootworkError
from footwork.core.settings import Settings
from footwork.core.yaml_files import read_text
from footwork.models.choice import Choice, agent_choices, configured_choices
from footwork.models.connection_test import list_models
from footwork.teams.catalog import BUILT_IN, Catalog, TeamFolder
from footwork.teams.spec import FOLDER_ONLY, TeamSpec
from footwork.tools.list_tools import ListedTool, list_tools

Fields = dict[str, Any]
FieldPath = tuple[str | int, ...]
PLAIN_MODEL = re.compile(r"[\w-]+:[\w./:@+-]+", re.ASCII)
"""With no room for key= or address=, which could send a secret elsewhere."""


def fields_of(spec: TeamSpec) -> Fields:
    return spec.model_dump(exclude_defaults=True, exclude=set(FOLDER_ONLY))


def draft_of(folder: TeamFolder) -> Fields:
    draft = fields_of(folder.spec)
    for holder, field in prompts_in(draft):
        holder[field] = folder.prompts[holder[field]]
    return draft


def groups_in(group: Fields, place: FieldPath = ()) -> Iterator[tuple[FieldPath, Fields]]:
    """The team itself, then those nested in it."""
    yield place, group
    for number, agent in enumerate(group["agents"]):
        if agent.get("team"):
            yield from groups_in(agent["team"], (*place, "agents", number, "team"))


def agents_in(draft: Fields) -> Iterator[tuple[FieldPath, Fields]]:
    for place, group in groups_in(draft):
        for number, agent in enumerate(group["agents"]):
            yield (*place, "agents", number), agent


def prompts_in(draft: Fields) -> Iterator[tuple[Fields, str]]:
    """Each prompt, as what holds it and its field there."""
    yield from ((agent, "prompt") for _, agent in agents_in(draft) if agent.get("prompt"))
    yield from ((group, "order_prompt") for _, group in groups_in(draft) if group.get("order_prompt"))


def offered_tools(catalog: Catalog, source: TeamFolder | None) -> dict[str, ListedTool]:
    """By the name that an agent gives it: bare for the source's own, and TEAM/NAME for every other team's."""
    offered: dict[str, ListedTool] = {}
    for team in catalog.load_all()[0]:
        prefix = "" if source and team.name == source.name else f"{team.name}/"
        # A mistake in one team's tools is reported when that team runs.
        with suppress(FootworkError):
            offered |= {prefix + tool.name: tool for tool in list_tools(team.tools)}
    return offered


def resolve_model(model: str, settings: Settings) -> Choice:
    """Raises when there is no key for it."""
    if not PLAIN_MODEL.fullmatch(model):
        raise FootworkError("Write the provider and the model's name with a colon between, and nothing else.")
    return agent_choices(model, settings)[0]


async def offered_models(settings: Settings) -> list[str]:
    """What the person's provider serves today. Pages must not go to a second company just because a file names it."""
    with suppress(FootworkError):
        for chosen in configured_choices(settings)[:1]:
            listed = await list_models(resolve_model(f"{chosen.provider}:{chosen.model}", settings))
            models = [f"{chosen.provider}:{name}" for name in listed.names]
            return [model for model in models if PLAIN_MODEL.fullmatch(model)]
    return []


def stock_prompts() -> dict[str, str]:
    """The built-in prompts that a new agent can start from."""
    files = {"surfer": "web/web_surfer.md", "verifier": "web/verifier.md", "coder": "quick-code/coder.md"}
    # A new agent has nobody to hand over to.
    return {role: re.sub(r"- .*hand over to.*\n", "", read_text(BUILT_IN / file)) for role, file in files.items()}
