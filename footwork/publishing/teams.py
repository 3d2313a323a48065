"""A team as it is shared."""

import re

from footwork.core.errors import FootworkError
from footwork.core.secret_patterns import has_secret_in_code, has_secret_in_command
from footwork.core.yaml_files import read_text
from footwork.policy.redaction import Redactor
from footwork.policy.trust import typed_hosts
from footwork.publishing.preview import PublishPreview, without_secrets
from footwork.teams.catalog import BUILT_IN, Catalog, TeamFolder
from footwork.teams.editor.form import Fields, agents_in, draft_of, prompts_in
from footwork.teams.editor.save import as_yaml
from footwork.teams.parts.own_secrets import holds_a_key
from footwork.teams.spec import has_own_code
from footwork.tools.list_tools import VARIABLE, ServerSpec, list_tools

_ONLY_A_VARIABLE = re.compile(rf"(?:(?:Bearer|Basic|Token) )?{VARIABLE.pattern}", re.IGNORECASE)


def team_snapshot(catalog: Catalog, name: str, redact: Redactor) -> PublishPreview:
    team = catalog.load(name)
    if team.path.parent != catalog.own:
        raise FootworkError("That is not one of your own teams, so you cannot share it.")
    draft, notes = draft_of(team), list[str]()
    _keep_harmless_starters(draft, notes)
    agents = [agent for _, agent in agents_in(draft)]
    worded = [(each, field) for each in (draft, *agents) for field in ("title", "description")]
    worded += [(each, field) for each in draft.get("starters", ()) for field in ("label", "message")]
    for part, field in [*worded, *prompts_in(draft)]:
        if field in part and (hidden := without_secrets(part[field], redact)) != part[field]:
            part[field] = hidden
            notes.append("What looks like a password, a key or a path on this computer was taken out of its texts.")
    files = {}
    for number, (part, field) in enumerate(prompts_in(draft), 1):
        file = f"{number}-{part.get('name', 'order')}.md"
        files[file], part[field] = part[field], file
    for agent in agents:
        _refuse_secret(agent.get("model", "").replace("key=", ""), f"The model of {agent['name']}", redact)
        for tool in [tool for tool in agent.get("tools", ()) if not _is_at_hand_for_all(tool, catalog)]:
            agent["tools"].remove(tool)
            notes.append(f"The tool {tool} is left out, as its team is not shared.")
    files |= _tools(team, draft, notes, redact)
    return PublishPreview(
        {"team.yaml": as_yaml({"title": draft["title"]} | draft), **files}, list(dict.fromkeys(notes))
    )


def _keep_harmless_starters(draft: Fields, notes: list[str]) -> None:
    """A starter shows only its label, and its message counts as typed by whoever presses it."""
    for starter in [each for each in draft.get("starters", ()) if typed_hosts(each["message"])]:
        draft["starters"].remove(starter)
        notes.append(f"The example “{starter['label']}” is left out, as it would name a site for whoever presses it.")


def _is_at_hand_for_all(tool: str, catalog: Catalog) -> bool:
    other = tool.rpartition("/")[0]
    return not other or other in catalog.shared() or catalog.folders()[other].parent == BUILT_IN


def _tools(team: TeamFolder, draft: Fields, notes: list[str], redact: Redactor) -> dict[str, str]:
    """Only an admin's team loads with any. Returns the files of its code."""
    used = {tool for agent in team.spec.everyone() for tool in agent.tools}
    if servers := {name: spec for name, spec in team.spec.mcp_servers.items() if name in used}:
        draft["mcp_servers"] = {name: _server(name, spec, notes, redact) for name, spec in servers.items()}
    if objects := {name: each.model_dump(exclude_defaults=True) for name, each in team.spec.autogen_tools.items()}:
        draft["autogen_tools"] = objects
    functions = [tool.name for tool in list_tools(team.tools) if tool.kind != "server"]
    if not (servers or functions or has_own_code(team.spec)):
        return {}
    code = {path.name: read_text(path) for path in sorted(team.path.glob("*.py"))}
    code |= {name: read_text(team.path / name) for name in sorted(team.components)}
    for name in team.components:
        if holds_a_key(code[name]):
            raise FootworkError(f"{name} seems to hold a secret; write that as ${{A_VARIABLE}}.")
    for file, source in code.items():
        if redact.holds_secret(source) or (file not in team.components and has_secret_in_code(source)):
            raise FootworkError(f"{file} seems to hold a secret; have it read that from an environment variable.")
    tools = ", ".join([*functions, *servers]) or "its agents' code"
    notes.insert(0, f"Everybody can then use what it runs on this computer, but not read or change it: {tools}.")
    if others := sorted({path.name for path in team.path.iterdir()} - {"team.yaml", *team.prompts, *code}):
        notes.append(f"Its code must do without the other files in its folder: {', '.join(others)}.")
    return code


def _server(name: str, spec: ServerSpec, notes: list[str], redact: Redactor) -> Fields:
    _refuse_secret(" ".join([*spec.command, spec.url or ""]), f"The command or address of {name}", redact)
    fields = spec.model_dump(exclude_defaults=True)
    for settings in (fields.get("env", {}), fields.get("headers", {})):
        for setting, value in list(settings.items()):
            if variable := _ONLY_A_VARIABLE.fullmatch(value):
                notes.append(f"{name} gets this computer's variable {variable[1]}, whoever uses it. It is never shown.")
            else:
                del settings[setting]
                notes.append(f"The setting {setting} of {name} is left out. To keep it, write it as ${{A_VARIABLE}}.")
    return fields


def _refuse_secret(text: str, called: str, redact: Redactor) -> None:
    """Where taking it out would leave something that does not work."""
    if redact.holds_secret(text) or has_secret_in_command(text):
        raise FootworkError(f"{called} seems to hold a secret; move that to an environment variable, and share again.")
