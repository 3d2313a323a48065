"""The format of team.yaml."""

import re
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, PositiveInt, field_validator, model_validator

from footwork.core.errors import ModelSetupError
from footwork.core.yaml_files import Declared
from footwork.models.choice import check_model_list, names_client
from footwork.teams.conversation import FOOTWORK, PERSON
from footwork.tools.list_tools import OWN_CODE, ObjectSpec, Reference, ServerSpec

Kind = Literal["assistant", "surfer", "classic_surfer", "verifier", "code_executor", "user_proxy", "team", "python"]
HumanInput = Literal["always", "at_end", "when_needed", "never"]
ORDERS = ("model", "round_robin", "handoffs", "magentic_one")

_STAND_IN = "footwork_checker"
_COMMON = ("name", "kind", "description", "title")
_THINKING = ("prompt", "model", "stream", "memory", "sees")
_WORKING = (*_THINKING, "max_replies", "tools", "handoffs")
FIELDS_BY_KIND: dict[Kind, tuple[str, ...]] = {
    "assistant": (*_COMMON, *_WORKING, "finishes", "reflect", "max_tool_rounds"),
    "surfer": (*_COMMON, *_WORKING),
    "classic_surfer": (*_COMMON, *_THINKING, "max_replies", "handoffs"),
    "verifier": (*_COMMON, *_THINKING),
    "code_executor": (*_COMMON, "runs_code_from", "keeps_variables"),
    "user_proxy": _COMMON,
    "team": (*_COMMON, "team", "prompt", "model", "stream", "max_replies", "sees"),
    "python": (*_COMMON, "class", "prompt", "model", "stream", "max_replies", "sees", "tools", "read_only"),
}
_NEEDED_BY_KIND: dict[Kind, str] = {
    **dict.fromkeys(("assistant", "surfer", "classic_surfer", "verifier"), "prompt"),
    "team": "team",
    "python": "class",
}


def _agent_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]{0,47}", name):
        raise ValueError("a name has up to 48 of the letters A to Z, digits and _, and starts with a letter")
    if name in (PERSON, FOOTWORK, _STAND_IN, ORCHESTRATOR.name):
        raise ValueError(f"{name!r} is taken; choose another name")
    return name


class Seen(Declared):
    """One source that a filtered agent is shown. A bare name stands for all of its messages."""

    source: str = Field(alias="from")
    last: PositiveInt | None = None

    @model_validator(mode="before")
    @classmethod
    def _bare_name(cls, data: object) -> object:
        return {"from": data} if isinstance(data, str) else data


class AgentSpec(Declared):
    name: Annotated[str, AfterValidator(_agent_name)]
    kind: Kind
    description: str = ""
    title: str = "Working on it"
    prompt: str | None = None
    model: str | None = None
    stream: bool = True
    memory: bool = False
    sees: list[Seen] = []
    max_replies: PositiveInt | None = None
    tools: list[str] = []
    """Those of tools.py, autogen_tools and mcp_servers by their names; another team's as TEAM/NAME."""
    handoffs: list[str] = []
    finishes: bool = False
    reflect: bool = True
    max_tool_rounds: PositiveInt = 10
    runs_code_from: list[str] = []
    keeps_variables: bool = False
    team: "AgentGroup | None" = None
    python_class: Reference | None = Field(None, alias="class")
    read_only: list[str] = []
    """Those of a Python agent's own tools that need no approval."""

    @property
    def is_worker(self) -> bool:
        """Whether an order may give it a turn of its own accord."""
        return self.kind not in ("verifier", "code_executor", "user_proxy")

    @property
    def sees_person(self) -> bool:
        return not self.sees or any(each.source == PERSON for each in self.sees)

    @field_validator("model")
    @classmethod
    def _known_provider(cls, model: str | None) -> str | None:
        try:
            check_model_list("it", None if names_client(model) else model)
        except ModelSetupError as error:
            raise ValueError(str(error).rstrip(".")) from None
        return model

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        given, fields = self.model_dump(exclude_defaults=True), FIELDS_BY_KIND[self.kind]
        if stray := [field for field in given if field not in fields]:
            raise ValueError(f"the kind {self.kind} has no field {stray[0]!r}; its fields are {', '.join(fields)}")
        if (needed := _NEEDED_BY_KIND.get(self.kind, "name")) not in given:
            raise ValueError(f"the kind {self.kind} needs the field {needed!r}")
        return self


ORCHESTRATOR = AgentSpec.model_construct(name="footwork_orchestrator", kind="verifier", title="Leading the team")
"""Who leads under `order: magentic_one`."""


class AgentGroup(Declared):
    """Agents and their order: a whole team, or one nested in another."""

    agents: list[AgentSpec]
    order: str = "model"
    order_prompt: str | None = None
    """A file that tells the model how to choose who speaks."""
    max_turns: PositiveInt | None = None
    max_replies: PositiveInt | None = None
    """How often one agent may reply before the person next speaks."""

    def of_kind(self, kind: Kind) -> list[AgentSpec]:
        return [agent for agent in self.agents if agent.kind == kind]

    @property
    def workers(self) -> list[AgentSpec]:
        return [agent for agent in self.agents if agent.is_worker]

    @property
    def person(self) -> AgentSpec:
        return next(iter(self.of_kind("user_proxy")), AgentSpec.model_construct(name=PERSON, kind="user_proxy"))

    @property
    def verifier(self) -> AgentSpec:
        """Who plans, and sums up at a limit: the verifier, or else one of Footwork's own."""
        stand_in = AgentSpec.model_construct(name=_STAND_IN, kind="verifier", title="Taking stock")
        return next(iter(self.of_kind("verifier")), stand_in)

    @property
    def is_checked(self) -> bool:
        """Whether reports go to the verifier. They must where several take turns and none of them can end the work."""
        is_endless = len(self.workers) > 1 and self.order != "handoffs"
        can_end = any(self.may_finish(agent) for agent in self.workers)
        return bool(self.of_kind("verifier")) or self.order == "magentic_one" or (is_endless and not can_end)

    def has_last_word(self, agent: AgentSpec) -> bool:
        """Whether its reply in plain words is the answer, because nobody is left to speak."""
        if self.is_checked or len(self.workers) == 1:
            return not self.is_checked
        return self.order == "handoffs" and (self.may_finish(agent) or not any(each.finishes for each in self.agents))

    def everyone(self) -> Iterator[AgentSpec]:
        """Also those in nested teams."""
        for agent in self.agents:
            yield agent
            yield from agent.team.everyone() if agent.team else ()

    def may_finish(self, agent: AgentSpec) -> bool:
        """Where nobody is named to end the work, any assistant may."""
        named = self.order == "magentic_one" or any(each.finishes or each.kind == "verifier" for each in self.agents)
        return agent.finishes or agent.kind == "verifier" or (agent.kind == "assistant" and not named)

    def executor_for(self, author: str) -> AgentSpec | None:
        assistants = [agent.name for agent in self.of_kind("assistant")]
        executors = self.of_kind("code_executor")
        return next((each for each in executors if author in (each.runs_code_from or assistants)), None)

    @field_validator("order")
    @classmethod
    def _known_order(cls, order: str) -> str:
        if order not in ORDERS and not OWN_CODE.fullmatch(order):
            raise ValueError(f"it should be {', '.join(ORDERS)}, or a function of your own like order.py:next_speaker")
        return order

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        names = [agent.name for agent in self.everyone()]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"two agents have the same name, {twice[0]}")
        if not self.workers:
            raise ValueError("agents needs one whose kind is assistant, surfer, team or python")
        if len(self.of_kind("verifier")) > 1 or len(self.of_kind("user_proxy")) > 1:
            raise ValueError("agents may have only one verifier and one user_proxy")
        workers, speakers = [agent.name for agent in self.workers], [agent.name for agent in self.agents]
        for agent in self.agents:
            _check_names(agent, "handoffs", agent.handoffs, [name for name in workers if name != agent.name])
            _check_names(agent, "runs_code_from", agent.runs_code_from, workers)
            _check_names(agent, "sees", [each.source for each in agent.sees], [PERSON, *speakers])
        return self


def _check_names(agent: AgentSpec, field: str, names: Sequence[str], choices: Sequence[str]) -> None:
    for name in names:
        if name not in choices:
            valid = f"the choices are {', '.join(choices)}" if choices else "there is no other agent to choose"
            raise ValueError(f"{field} of {agent.name} cannot name {name!r}; {valid}")


class Starter(Declared):
    label: str
    message: str
    icon: str = "search"


FOLDER_ONLY = ("mcp_servers", "autogen_tools")
"""The fields that start programs and may hold secrets, so the editor neither shows nor takes them."""


class TeamSpec(AgentGroup):
    title: str
    description: str = ""
    human_input: HumanInput = "when_needed"
    mcp_servers: dict[str, ServerSpec] = {}
    autogen_tools: dict[str, ObjectSpec] = {}
    starters: list[Starter] = []

    @property
    def browses(self) -> bool:
        return any(agent.kind in ("surfer", "classic_surfer") for agent in self.everyone())


def has_own_code(spec: TeamSpec) -> bool:
    """An agent or an order that is written in Python."""
    agents = list(spec.everyone())
    if any(names_client(agent.model) for agent in agents):
        return True
    groups = [spec, *(agent.team for agent in agents if agent.team)]
    return any(agent.python_class for agent in agents) or any(group.order not in ORDERS for group in groups)
