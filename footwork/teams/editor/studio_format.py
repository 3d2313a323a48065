"""The parts of AutoGen Studio's JSON that Footwork reads. It is only ever data: no provider in it is imported."""

from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

T = TypeVar("T")
Several = Annotated[list[T], BeforeValidator(lambda given: given if isinstance(given, list) else [given])]
"""Older versions write one where newer ones write a list."""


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
