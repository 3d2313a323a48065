"""A snapshot in plain words. A field with no wording here is told by its own name, so none is shared unseen."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from footwork.core.wording import capitalized
from footwork.core.yaml_files import read_text
from footwork.routines.describe import describe_step
from footwork.routines.file_format import Routine, Step
from footwork.routines.templates import ANYTHING, GAP
from footwork.teams.catalog import BUILT_IN
from footwork.teams.editor.form import Fields, agents_in

_TEAM_LABELS = {
    "title": "Name",
    "description": "What it is for",
    "icon": "Picture",
    "human_input": "It asks you",
    "order": "Who speaks next",
    "order_prompt": "How that is chosen",
    "max_turns": "Most turns",
    "max_replies": "Most replies",
}
_AGENT_LABELS = _TEAM_LABELS | {
    "kind": "Role",
    "label": "Called",
    "title": "Shown while it works",
    "prompt": "Instructions",
    "model": "AI model",
    "stream": "Shows words as they come",
    "memory": "Uses remembered facts",
    "sees": "Hears only",
    "handoffs": "Can hand over to",
    "finishes": "Can give the answer",
    "reflect": "Words a tool's result",
    "max_tool_rounds": "Most rounds of tools",
    "keeps_variables": "Keeps its code's values",
    "class": "Its code",
    "read_only": "Needs no approval for",
    "agents": "Its members",
}
_TOOL_LABELS = {
    "url": "Address",
    "command": "Program",
    "env": "Settings",
    "headers": "Sent with each call",
    "from": "Its code",
    "read_only": "Needs no approval",
}
_INPUT_LABELS = {"kind": "Kind of value", "written": "Written as"}
_STEP_LABELS = {
    "label": "Name of the control",
    "near": "Next to",
    "column": "In the column",
    "shows": "The page must show",
    "shows_in": "Shown in its",
    "group": "Under the question",
    "frame": "In the part from",
    "via": "Reached by",
    "gives_file": "Saves a file",
    "leads_to": "Leads to",
    "says": "The page then says",
    "messages": "Message afterwards",
    "form": "The form afterwards",
    "lists": "The page then lists",
    "answer": "The site's reply",
    "decide": "The AI model is asked",
    "among": "Where it chooses",
    "one_of": "One of this many",
    "picked": "What was picked",
    "files": "Files that it uses",
    "takes": "Values that it uses",
}
_SIGNS_OF_SUCCESS = ("messages", "form", "answer")
_WORDS = {
    "kind": {
        "assistant": "Assistant",
        "surfer": "Web surfer",
        "classic_surfer": "Classic surfer",
        "verifier": "Checker",
        "code_executor": "Code runner",
        "user_proxy": "Stands for you",
        "team": "Team inside the team",
        "python": "Own code",
        "number": "A number",
        "date": "A date",
        "choice": "One of the site's choices",
        "tick": "Yes or no",
        "file": "A file",
    },
    "order": {
        "round_robin": "Each in turn",
        "handoffs": "Whoever is handed the work",
        "magentic_one": "A leader plans and chooses",
    },
    "human_input": {"always": "After every turn", "at_end": "Before it ends", "never": "Never"},
}


@dataclass(frozen=True)
class Part:
    heading: str
    facts: list[tuple[str, str]]
    """Each is a label and its value."""
    code: list[tuple[str, str]] = field(default_factory=list)
    """The same, but folded away."""


def team_parts(draft: Fields, prompts: Mapping[str, str], code: Mapping[str, str]) -> list[Part]:
    about = _with_order_prompt({"title": draft["title"]} | draft, prompts)
    parts = [Part("The team", _facts(about, _TEAM_LABELS, "agents", "starters", "mcp_servers", "autogen_tools"))]
    parts += [_member_part(agent, prompts) for _, agent in agents_in(draft)]
    for each in draft.get("starters", ()):
        parts.append(Part(f"Example: {each['label']}", _facts(each, _TEAM_LABELS, "label")))
    for name, tool in (draft.get("mcp_servers", {}) | draft.get("autogen_tools", {})).items():
        parts.append(Part(f"Tool: {name}", _facts(tool, _TOOL_LABELS)))
    if code:
        parts.append(Part("Its code", [], [(f"Show {file}", source) for file, source in code.items()]))
    return parts


def _with_order_prompt(team: Fields, prompts: Mapping[str, str]) -> Fields:
    """Its text, in place of its file's name."""
    return team | {"order_prompt": prompts[file].strip()} if (file := team.get("order_prompt")) else team


def _member_part(agent: Fields, prompts: Mapping[str, str]) -> Part:
    whole = prompts[agent["prompt"]].strip() if agent.get("prompt") else ""
    written = "\n".join(line for line in whole.split("\n") if line not in _built_in_lines()).strip()
    folded = [] if written == whole else [("Show all its instructions, with those that come with Footwork", whole)]
    facts = _facts(agent | {"prompt": written}, _AGENT_LABELS, "name", "team")
    if inner := agent.get("team"):
        members = {"agents": [each["name"] for each in inner["agents"]]}
        facts += _facts(_with_order_prompt(inner | members, prompts), _AGENT_LABELS)
    return Part(f"Member: {agent['name']}", facts, folded)


@cache
def _built_in_lines() -> frozenset[str]:
    """A copied team has pages of these, which would bury what its sharer wrote."""
    return frozenset(line for file in BUILT_IN.glob("*/*.md") for line in read_text(file).split("\n") if line)


def routine_parts(routine: Routine) -> list[Part]:
    about = {"name": routine.name, "gives": [each.name for each in routine.outputs]}
    parts = [Part("The routine", _facts(about, {}))]
    for each in routine.inputs:
        parts.append(
            Part(f"It asks for {each.name}", _facts(each.model_dump(exclude_defaults=True), _INPUT_LABELS, "name"))
        )
    return parts + [_step_part(number, step) for number, step in enumerate(routine.steps, 1)]


def _step_part(number: int, step: Step) -> Part:
    sentence = describe_step(step)
    fields = step.model_dump(exclude_defaults=True, exclude={"do", "optional", "writes", "code"})
    texts = {
        name: GAP.sub(r"[\1]", value.replace(ANYTHING, "…")) for name, value in fields.items() if isinstance(value, str)
    }
    in_sentence = [name for name in ("label", "value", "decide") if texts.get(name, "") in sentence]
    # The kind of control holds nothing of the sharer's, and the sentence makes it plain.
    facts = _facts(fields | texts, _STEP_LABELS, "role", *in_sentence, *_SIGNS_OF_SUCCESS)
    signs = _facts({name: texts.get(name, "") for name in _SIGNS_OF_SUCCESS}, _STEP_LABELS)
    folded = {"Show its code": step.code, "Show how it tells that this worked": "\n".join(map(": ".join, signs))}
    return Part(f"Step {number}: {sentence}", facts, [(label, text) for label, text in folded.items() if text])


def _facts(fields: Fields, labels: Mapping[str, str], *told_elsewhere: str) -> list[tuple[str, str]]:
    return [
        (labels.get(name) or capitalized(name.replace("_", " ")), _WORDS.get(name, {}).get(told, told))
        for name, value in fields.items()
        if name not in told_elsewhere and (told := _told(value))
    ]


def _told(value: Any) -> str:
    match value:
        case bool():
            return "Yes" if value else "No"
        case {"from": str(source), "last": int(last)}:
            return f"{source} (the last {last})"
        case {"from": str(source)}:
            return source
        case dict():
            return "\n".join(f"{name} is {_told(each)}" for name, each in value.items())
        case list():
            return ", ".join(map(_told, value))
    return str(value)
