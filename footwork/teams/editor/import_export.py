"""Teams as files to pass around: Footwork's own export, and AutoGen Studio's."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from footwork.core.errors import FootworkError
from footwork.core.yaml_files import describe_mistake
from footwork.teams.conversation import PERSON
from footwork.teams.editor.form import PLAIN_MODEL, Fields, agents_in, fields_of, groups_in
from footwork.teams.editor.save import LONGEST_TITLE, has_plain_icon, well_formed
from footwork.teams.editor.studio import StudioTeam, teams_in
from footwork.teams.spec import ORDERS, TeamSpec

LARGEST_FILE = 2_000_000
_MARK = "footwork_team"
_WORKERS = ("assistant", "surfer", "classic_surfer", "team")


@dataclass(frozen=True)
class ImportedTeam:
    team: Fields
    notes: list[str]
    """Each thing that was left out or changed on the way."""


def export_team(draft: Fields) -> tuple[Fields, list[str]]:
    """The file, and what it does not hold."""
    team = well_formed(draft)
    notes = [
        f"the order in {group['order']}" for _, group in groups_in(team) if group.get("order", "model") not in ORDERS
    ]
    for _, agent in agents_in(team):
        notes += [f"the tool {tool}" for tool in agent.get("tools", ())]
        if "class" in agent:
            notes.append(f"the code of {agent['name']}")
        # An address can hold a password.
        if "model" in agent and not PLAIN_MODEL.fullmatch(agent["model"]):
            del agent["model"]
            notes.append(f"the model settings of {agent['name']}")
    return {_MARK: 1, "team": team}, list(dict.fromkeys(notes))


def import_teams(content: bytes, tools: Collection[str], models: Collection[str]) -> list[ImportedTeam]:
    """Several, when the file is a gallery. Nothing is saved."""
    if len(content) > LARGEST_FILE:
        raise FootworkError(f"That file is over {LARGEST_FILE // 10**6} MB, which is too large for a team.")
    try:
        data = json.loads(content)
        # Half of a character is valid JSON, and cannot be stored.
        json.dumps(data, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        raise FootworkError(f"That file is not valid JSON (line {error.lineno}); export the team again.") from error
    except (ValueError, RecursionError) as error:
        raise FootworkError("That file is not JSON saved as UTF-8; export the team again.") from error
    try:
        found = [_own(data)] if isinstance(data, dict) and _MARK in data else _studio(data)
    except ValidationError as error:
        raise FootworkError(f"That file has {describe_mistake(error, data)}") from error
    if not found:
        raise FootworkError("That file holds no team; choose one exported from Footwork or from AutoGen Studio.")
    return [_fitted(each, tools, models) for each in found]


def _studio(data: Any) -> list[ImportedTeam]:
    return [ImportedTeam(team.draft, team.notes) for team in map(StudioTeam, teams_in(data))]


def _own(data: Fields) -> ImportedTeam:
    if data[_MARK] != 1:
        raise FootworkError("That file is damaged or from a newer Footwork; update this one, or export it again.")
    spec = TeamSpec.model_validate(data.get("team"))
    notes = [f"The tool server {name} was left out, as a file may not start programs." for name in spec.mcp_servers]
    notes += [f"The tool {name} was left out, as a file may not bring code." for name in spec.autogen_tools]
    return ImportedTeam(fields_of(spec), notes)


def _fitted(found: ImportedTeam, tools: Collection[str], models: Collection[str]) -> ImportedTeam:
    """Without what may not, or cannot, run on this machine."""
    team, notes = found.team, found.notes
    team["title"] = team["title"][:LONGEST_TITLE]
    for starter in team.get("starters", ()):
        if not has_plain_icon(starter):
            del starter["icon"]
    # Inner teams first, since one that is left with nobody goes too.
    for _, group in reversed(list(groups_in(team))):
        _fit_group(group, notes)
    if not _has_worker(team):
        raise FootworkError(" ".join([f"No agent in “{team['title']}” can work in Footwork.", *notes]))
    replaced: dict[str, list[str]] = {}
    for _, agent in agents_in(team):
        agent["tools"] = [here for tool in agent.get("tools", ()) for here in _tool_here(agent, tool, tools, notes)]
        if wanted := agent.pop("model", None):
            name = wanted.partition(":")[2] if PLAIN_MODEL.fullmatch(wanted) else ""
            if same := next((model for model in models if model.partition(":")[2] == name), None):
                agent["model"] = same
            else:
                replaced.setdefault(name or "a model with its own key or address", []).append(agent["name"])
    for name, users in replaced.items():
        notes.append(
            f"Your usual model takes the place of {name} for {', '.join(users)}: it is not among those you can choose."
        )
    return ImportedTeam(well_formed(team), list(dict.fromkeys(notes)))


def _has_worker(group: Fields) -> bool:
    return any(agent["kind"] in _WORKERS for agent in group["agents"])


def _fit_group(group: Fields, notes: list[str]) -> None:
    if group.get("order", "model") not in ORDERS:
        notes.append(f"The order in {group.pop('order')} is code, so it was left out; a model chooses who speaks.")
    for agent in list(group["agents"]):
        if agent["kind"] == "python" or (agent["kind"] == "team" and not _has_worker(agent["team"])):
            group["agents"].remove(agent)
            notes.append(f"The agent {agent['name']} was left out, as it needs code that a file may not bring.")
    names = [PERSON, *(agent["name"] for agent in group["agents"])]
    workers = [agent["name"] for agent in group["agents"] if agent["kind"] in _WORKERS]
    for agent in group["agents"]:
        others = [name for name in workers if name != agent["name"]]
        for field, choices, link in (
            ("handoffs", others, "hand over to"),
            ("runs_code_from", others, "run code from"),
            ("sees", names, "be shown messages from"),
        ):
            for entry in list(agent.get(field, ())):
                if (name := entry["from"] if field == "sees" else entry) not in choices:
                    agent[field].remove(entry)
                    notes.append(f"{agent['name']} cannot {link} {name} here, so that link was left out.")


def _tool_here(agent: Fields, tool: str, tools: Collection[str], notes: list[str]) -> list[str]:
    """A tool of the exported team's own folder can be borrowed from the one team here that has its name."""
    alike = [each for each in tools if tool in (each, each.partition("/")[2])]
    if len(alike) == 1:
        notes.append(
            f"{agent['name']} may use the tool {alike[0]} on this computer; untick it if you do not want that."
        )
        return alike
    notes.append(f"The tool {tool} of {agent['name']} was left out, as no single tool here has that name.")
    return []
