"""Teams as files to pass around: Footwork's own export, and AutoGen Studio's."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from footwork.core.errors import FootworkError
from footwork.core.yaml_files import describe_mistake
from footwork.teams.catalog import BUILT_IN, TeamFolder
from footwork.teams.conversation import PERSON
from footwork.teams.editor.form import PLAIN_MODEL, Fields, agents_in, fields_of, groups_in
from footwork.teams.editor.save import LONGEST_TITLE, has_plain_icon, well_formed
from footwork.teams.editor.studio import StudioTeam, teams_in
from footwork.teams.names import tool_in_words
from footwork.teams.spec import ORDERS, TeamSpec

LARGEST_FILE = 2_000_000
_MARK = "footwork_team"
_LENDER = "tools_of"
_WORKERS = ("assistant", "surfer", "classic_surfer", "team")


@dataclass(frozen=True)
class ImportedTeam:
    team: Fields
    notes: list[str]
    """Each thing that was left out or changed on the way."""


def export_team(draft: Fields, source: TeamFolder | None = None) -> tuple[Fields, list[str]]:
    """The file, and what it does not hold."""
    team, lender = well_formed(draft), _lender(source) if source else ""
    notes = [
        f"the order in {group['order']}" for _, group in groups_in(team) if group.get("order", "model") not in ORDERS
    ]
    for _, agent in agents_in(team):
        own = [tool for tool in agent.get("tools", ()) if not _is_built_in(tool if "/" in tool else f"{lender}/{tool}")]
        notes += [f"the tool {tool_in_words(tool)}" for tool in own]
        if "class" in agent:
            notes.append(f"the code of {agent['name']}")
        # An address can hold a password.
        if "model" in agent and not PLAIN_MODEL.fullmatch(agent["model"]):
            del agent["model"]
            notes.append(f"the model settings of {agent['name']}")
    return {_MARK: 1, _LENDER: lender, "team": team}, list(dict.fromkeys(notes))


def _lender(team: TeamFolder) -> str:
    """Where an import finds the team's own tools. Those of a built-in team are on every computer."""
    if team.tools.file.is_file() and not (team.spec.mcp_servers or team.spec.autogen_tools):
        for file in BUILT_IN.glob("*/tools.py"):
            if file.read_bytes() == team.tools.file.read_bytes():
                return file.parent.name
    return team.name


def _is_built_in(tool: str) -> bool:
    return tool.rpartition("/")[0] in {path.parent.name for path in BUILT_IN.glob("*/tools.py")}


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
    return [_fitted(each, tools, models, str(data.get(_LENDER, ""))) for each in found]


def _studio(data: Any) -> list[ImportedTeam]:
    return [ImportedTeam(team.draft, team.notes) for team in map(StudioTeam, teams_in(data))]


def _own(data: Fields) -> ImportedTeam:
    if data[_MARK] != 1:
        raise FootworkError("That file is damaged or from a newer Footwork; update this one, or export it again.")
    spec = TeamSpec.model_validate(data.get("team"))
    notes = [f"The tool server {name} was left out, as a file may not start programs." for name in spec.mcp_servers]
    notes += [f"The tool {name} was left out, as a file may not bring code." for name in spec.autogen_tools]
    return ImportedTeam(fields_of(spec), notes)


def _fitted(found: ImportedTeam, tools: Collection[str], models: Collection[str], lender: str) -> ImportedTeam:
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
        named = agent.get("tools", ())
        agent["tools"] = [here for tool in named for here in _tool_here(agent, tool, tools, lender, notes)]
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


def _tool_here(agent: Fields, tool: str, tools: Collection[str], lender: str, notes: list[str]) -> list[str]:
    """A tool of the exported team's own folder is borrowed: from the team that the file names, or else by its name."""
    alike = [each for each in tools if tool in (each, each.partition("/")[2])]
    alike = [each for each in alike if each == f"{lender}/{tool}"] or [*filter(_is_built_in, alike)] or alike
    who, what = agent.get("label") or agent["name"].replace("_", " "), tool_in_words(tool)
    if len(alike) == 1:
        notes.append(f"{who} may use the tool {what} on this computer; untick it if you do not want that.")
        return alike
    notes.append(f"The tool {what} of {who} was left out, as no single tool here has that name.")
    return []
