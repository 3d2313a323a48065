"""A team as the form holds it: the fields of team.yaml, with each prompt's text in the place of its file name."""

from collections.abc import Iterator
from typing import Any

from footwork.teams.folder import TeamFolder
from footwork.teams.spec import TeamSpec

Fields = dict[str, Any]
FieldPath = tuple[str | int, ...]


def fields_of(spec: TeamSpec) -> Fields:
    """MCP servers never leave their folder, as their settings may hold secrets."""
    return spec.model_dump(exclude_defaults=True, exclude={"mcp_servers"})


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
