"""A team from AutoGen Studio in Footwork's terms, with a note on what does not carry over. Its JSON is only data."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from footwork.teams.conversation import FOOTWORK, PERSON
from footwork.teams.editor.form import Fields, stock_prompts

T = TypeVar("T")
Several = Annotated[list[T], BeforeValidator(lambda given: given if isinstance(given, list) else [given])]
"""Older versions write one where newer ones write a list."""
_ORDERS = {
    "RoundRobinGroupChat": "round_robin",
    "SelectorGroupChat": "model",
    "Swarm": "handoffs",
    "MagenticOneGroupChat": "magentic_one",
}
_PLAIN_PROMPT = "Help with the person's task."
_WRITE_CODE = "To run code, put it in a fenced python or sh block in your reply. Its output comes back to you."
_USER = "user"
"""What AutoGen calls the person."""


class _Part(BaseModel):
    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, data: object) -> object:
        return {key: value for key, value in data.items() if value is not None} if isinstance(data, dict) else data


class Handoff(_Part):
    target: str


class SourceFilter(_Part):
    source: str
    position: str = ""
    count: int = 0


class StudioFilter(_Part):
    per_source: list[SourceFilter] = []


class Config(_Part):
    """The fields of every kind of component together, as none has two meanings."""

    name: str = ""
    description: str = ""
    # Teams
    participants: "list[Component]" = []
    termination_condition: "Component | None" = None
    max_turns: int = 0
    selector_prompt: str = ""
    allow_repeated_speaker: bool = False
    # Agents
    system_message: str = ""
    model_client: "Component | None" = None
    tools: "list[Component]" = []
    workbench: "Several[Component]" = []
    handoffs: list[Handoff | str] = []
    max_tool_iterations: int = 1
    sources: list[str] = []
    team: "Component | None" = None
    instruction: str = ""
    response_prompt: str = ""
    wrapped_agent: "Component | None" = None
    filter: StudioFilter = StudioFilter()
    model_context: "Component | None" = None
    # Models
    model: str = ""
    # Conditions for ending
    conditions: "list[Component]" = []
    text: str = ""
    source: str = ""
    max_messages: int = 0

    def has(self, *fields: str) -> list[str]:
        """Which of these fields, which Footwork has no use for, are set."""
        return [field for field in fields if (self.model_extra or {}).get(field) not in (None, "", [], {})]


class Component(_Part):
    provider: str
    label: str = ""
    description: str = ""
    config: Config = Field(default_factory=lambda: Config())

    @property
    def kind(self) -> str:
        return self.provider.rpartition(".")[2]

    @property
    def is_team(self) -> bool:
        return "participants" in self.config.model_fields_set


class _GalleryComponents(_Part):
    teams: list[Component] = []


class _Gallery(_Part):
    components: _GalleryComponents


class _Record(_Part):
    """A team as Studio's database and API give it."""

    component: Component


def teams_in(data: Any) -> list[Component]:
    found: list[Component] = []
    if isinstance(data, dict) and "components" in data:
        found = _Gallery.model_validate(data).components.teams
    elif isinstance(data, dict) and "component" in data:
        found = [_Record.model_validate(data).component]
    elif isinstance(data, dict) and "provider" in data:
        found = [Component.model_validate(data)]
    return [each for each in found if each.is_team]


class StudioTeam:
    def __init__(self, team: Component) -> None:
        self.notes: list[str] = []
        self._taken = {PERSON}
        self.draft: Fields = {
            "title": team.label.strip() or team.config.name.strip() or "Imported team",
            "description": team.description or team.config.description,
            **self._group(team),
        }

    def _group(self, team: Component) -> Fields:
        config = team.config
        if team.kind not in _ORDERS:
            self.notes.append(f"Footwork has no {team.kind}, so a model chooses who speaks.")
        agents: list[Fields] = []
        names = {_USER: PERSON}
        for participant in config.participants:
            if participant.kind == "UserProxyAgent":
                names[participant.config.name] = PERSON
                if any(agent["kind"] == "user_proxy" for agent in agents):
                    self.notes.append(f"{participant.config.name} was left out, as a team has one person to ask.")
                    continue
                self.notes.append(
                    f"You ({participant.config.name}) get no fixed turn; the team asks when it needs you."
                )
            if made := self._agents(participant):
                names.setdefault(participant.config.name, made[0]["name"])
                agents += made
        for agent in agents:
            _follow_names(agent, names)
        group: Fields = {"order": _ORDERS.get(team.kind, "model"), "agents": agents}
        if config.selector_prompt.strip():
            group["order_prompt"] = _order_prompt(config.selector_prompt)
        if config.allow_repeated_speaker:
            self.notes.append("The model does not choose one agent twice in a row here.")
        if config.model_client:
            self.notes.append("The team's own model for choosing who speaks was left out; yours is used.")
        conditions = list(self._conditions(config.termination_condition))
        # The task is a message too.
        limits = [max(each.config.max_messages - 1, 1) for each in conditions if each.config.max_messages > 0]
        if limits := [limit for limit in (*limits, config.max_turns) if limit > 0]:
            group["max_turns"] = min(limits)
        self._ending(agents, conditions, names)
        return group

    def _agents(self, agent: Component) -> list[Fields]:
        """The agent, and after it any other that it takes to do the same work here."""
        config = agent.config
        if agent.kind == "MessageFilterAgent" and config.wrapped_agent:
            return self._filtered(config, config.wrapped_agent)
        inner = agent if agent.is_team else config.team if agent.kind == "SocietyOfMindAgent" else None
        if inner:
            prompt = "\n\n".join(filter(str.strip, (config.instruction, config.response_prompt))) or None
            return [self._agent(agent, "team", thinks=inner is not agent, prompt=prompt, team=self._group(inner))]
        match agent.kind:
            case "AssistantAgent":
                return self._assistant(agent, writes_code=False)
            case "MagenticOneCoderAgent":
                return self._assistant(agent, writes_code=True)
            case "CodeExecutorAgent" if config.model_client:
                return self._assistant(agent, writes_code=True)
            case "CodeExecutorAgent":
                self.notes.append(f"{config.name} runs code in Footwork's sandbox, without its own settings for that.")
                return [self._agent(agent, "code_executor", runs_code_from=config.sources)]
            case "MultimodalWebSurfer":
                self.notes.append(f"{config.name} uses Footwork's browser, without its own start page and settings.")
                return [self._agent(agent, "surfer", thinks=True, prompt=stock_prompts()["surfer"])]
            case "UserProxyAgent":
                return [self._agent(agent, "user_proxy")]
        self.notes.append(f"The agent {config.name or agent.label} was left out, as Footwork has no {agent.kind}.")
        return []

    def _agent(self, agent: Component, kind: str, *, thinks: bool = False, **fields: object) -> Fields:
        config = agent.config
        made = {"name": self._name(config.name or kind), "kind": kind, "description": config.description, **fields}
        if config.name and made["name"] != config.name:
            self.notes.append(f"{config.name} is called {made['name']} here.")
        if thinks and config.model_client:
            model = config.model_client.config
            if model.has("api_key", "base_url", "azure_endpoint", "host", "default_headers", "azure_ad_token"):
                self.notes.append(f"The key or address given for the model {model.model} was left out.")
            if tuning := model.has("temperature", "top_p", "max_tokens", "seed", "stop", "response_format"):
                self.notes.append(f"These settings of the model {model.model} were left out: {', '.join(tuning)}.")
            if model.model:
                made["model"] = f"studio:{model.model}"
        if config.has("memory"):
            self.notes.append(f"What {config.name} had in its memory was left out.")
        if config.model_context and config.model_context.kind != "UnboundedChatCompletionContext":
            self.notes.append(f"The limit on how much {config.name} keeps in mind was left out; Footwork has its own.")
        return made

    def _assistant(self, agent: Component, *, writes_code: bool) -> list[Fields]:
        config = agent.config
        for tool in _tools(config):
            if tool.kind == "PythonCodeExecutionTool":
                writes_code = True
            else:
                what = "tool server" if "Mcp" in tool.kind else "workbench" if "Workbench" in tool.kind else "tool"
                self.notes.append(
                    f"The {what} “{tool.config.name or tool.label or tool.kind}” of {config.name} was left out, "
                    "as a file may not bring code to run on this computer."
                )
        prompt = config.system_message if config.system_message.strip() else _PLAIN_PROMPT
        targets = [each if isinstance(each, str) else each.target for each in config.handoffs]
        made = self._agent(agent, "assistant", thinks=True, prompt=prompt, handoffs=targets)
        if config.max_tool_iterations > 1:
            made["max_tool_rounds"] = config.max_tool_iterations
        if not writes_code:
            return [made]
        made["prompt"] += f"\n\n{_WRITE_CODE}"
        if agent.kind == "MagenticOneCoderAgent":
            return [made]
        runner = self._name(f"{made['name']}_runner")
        self.notes.append(f"{runner} was added to run the code of {made['name']} in Footwork's sandbox.")
        return [made, {"name": runner, "kind": "code_executor", "runs_code_from": [made["name"]]}]

    def _filtered(self, config: Config, wrapped: Component) -> list[Fields]:
        renamed = wrapped.config.model_copy(update={"name": config.name})
        made = self._agents(wrapped.model_copy(update={"config": renamed}))
        if made and made[0]["kind"] in ("code_executor", "user_proxy"):
            self.notes.append(f"The filter on what {config.name} sees was left out.")
        elif made:
            made[0]["sees"] = []
            for each in config.filter.per_source:
                last = each.count if each.position == "last" and each.count > 0 else None
                made[0]["sees"].append({"from": each.source, "last": last})
                if each.position == "first":
                    self.notes.append(f"{config.name} sees all messages from {each.source}, not only the first.")
        return made

    def _name(self, wanted: str) -> str:
        stem = re.sub(r"\W+", "_", wanted, flags=re.ASCII)[:48]
        if not re.match("_*[A-Za-z]", stem) or stem.startswith(FOOTWORK):
            stem = f"agent_{stem}".rstrip("_")[:48]
        name, number = stem, 1
        while name in self._taken:
            number += 1
            name = f"{stem[:40]}_{number}"
        self._taken.add(name)
        return name

    def _conditions(self, condition: Component | None) -> Iterator[Component]:
        if condition and condition.config.conditions:
            if condition.kind.startswith("And"):
                self.notes.append("The team ends when any one of its conditions is met, not only when all are.")
            for each in condition.config.conditions:
                yield from self._conditions(each)
        elif condition:
            yield condition

    def _ending(self, agents: list[Fields], conditions: list[Component], names: dict[str, str]) -> None:
        """A word never ends the work here, since a page could hold it. Whoever was to write it calls finish."""
        assistants = [agent for agent in agents if agent["kind"] == "assistant"]
        words: list[str] = []
        for condition in conditions:
            config = condition.config
            if condition.kind == "TextMentionTermination" and config.text:
                words.append(config.text)
            elif condition.kind in ("SourceMatchTermination", "TextMessageTermination"):
                last = [names.get(name) for name in (*config.sources, config.source) if name]
                self.notes.append("An agent's reply does not end the work here; an agent that may finish does.")
                for agent in assistants:
                    if agent["name"] in last or not last:
                        _let_finish(agent, "Give your reply by calling the finish tool.")
            elif condition.kind not in ("MaxMessageTermination", "HandoffTermination"):
                self.notes.append(f"The rule for ending called {condition.kind} was left out.")
        for word in dict.fromkeys(words or ["TERMINATE"]):
            writers = [agent for agent in assistants if word in agent["prompt"]]
            for agent in writers:
                _let_finish(agent, f"In the place of writing {word}, call the finish tool with the whole answer.")
            if writers or words:
                who = " or ".join(agent["name"] for agent in writers) or "an agent"
                self.notes.append(f"The word {word} ends nothing here; {who} ends the work by giving the answer.")


def _let_finish(agent: Fields, how: str) -> None:
    agent["finishes"] = True
    agent["prompt"] += f"\n\n{how}"


def _tools(config: Config) -> Iterator[Component]:
    yield from config.tools
    for workbench in config.workbench:
        yield from workbench.config.tools if workbench.kind.startswith("Static") else [workbench]


def _follow_names(agent: Fields, names: dict[str, str]) -> None:
    for field in ("handoffs", "runs_code_from"):
        agent[field] = list(dict.fromkeys(names.get(name, name) for name in agent.get(field, ())))
    for seen in agent.get("sees", ()):
        seen["from"] = names.get(seen["from"], seen["from"])
    if PERSON in agent["handoffs"]:
        agent["handoffs"].remove(PERSON)
        _let_finish(agent, "In the place of handing off to the user, call ask_user, or finish if the work is done.")


def _order_prompt(template: str) -> str:
    """Footwork shows the model the agents and the conversation itself."""
    blanks = {"{roles}": "(see the list of agents)", "{participants}": "the list of agents", "{history}": ""}
    for blank, words in blanks.items():
        template = template.replace(blank, words)
    return re.sub(r"\n\s*\n", "\n\n", template).strip() or "Choose who speaks next."
