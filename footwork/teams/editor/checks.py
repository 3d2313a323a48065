"""Whether a team from the chat may be saved. What can run on this machine must already be in its source folder."""

import re
from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass

from pydantic import ValidationError

from footwork.core.errors import FootworkError
from footwork.core.settings import Settings
from footwork.core.wording import capitalized
from footwork.teams.editor.draft import FieldPath, Fields, agents_in, fields_of, groups_in
from footwork.teams.editor.form_choices import resolve_model
from footwork.teams.folder import TeamFolder
from footwork.teams.spec import ORDERS, TeamSpec

LONGEST_TITLE = 60
_NO_CODE = "Code that runs on this computer cannot be added from the chat; put it in the team's folder."


@dataclass(frozen=True)
class Mistake:
    place: FieldPath
    text: str


class FormError(FootworkError):
    def __init__(self, *mistakes: Mistake) -> None:
        super().__init__(mistakes[0].text)
        self.mistakes = mistakes

    def details(self) -> dict[str, object]:
        return {"mistakes": [asdict(each) for each in self.mistakes]}


def well_formed(draft: Fields) -> Fields:
    """The draft as a valid team, or a FormError."""
    if "mcp_servers" in draft:
        raise FormError(Mistake((), _NO_CODE))
    try:
        return fields_of(TeamSpec.model_validate(draft))
    except ValidationError as error:
        said = [(each["loc"], each["msg"].removeprefix("Value error, ")) for each in error.errors()]
        raise FormError(*(Mistake(place, f"{capitalized(text)}.") for place, text in said)) from error


def has_plain_icon(starter: Fields) -> bool:
    """It becomes part of an address."""
    return "icon" not in starter or bool(re.fullmatch(r"[\w-]+", starter["icon"]))


def mistakes_in(
    draft: Fields, source: TeamFolder | None, tools: Collection[str], settings: Settings, *, is_admin: bool
) -> Iterator[Mistake]:
    trusted = fields_of(source.spec) if source else {"agents": []}
    agents = [agent for _, agent in agents_in(trusted)]
    orders = {None, *ORDERS, *(group.get("order") for _, group in groups_in(trusted))}
    classes = {None, *(agent.get("class") for agent in agents)}
    models = {None, *(agent.get("model") for agent in agents)}

    if not 0 < len(draft["title"]) <= LONGEST_TITLE:
        yield Mistake(("title",), f"Give the team a name of up to {LONGEST_TITLE} letters.")
    for place, group in groups_in(draft):
        if group.get("order") not in orders:
            yield Mistake((*place, "order"), _NO_CODE)
    for place, agent in agents_in(draft):
        if agent.get("class") not in classes:
            yield Mistake((*place, "class"), _NO_CODE)
        if "prompt" in agent and not agent["prompt"].strip():
            yield Mistake((*place, "prompt"), "Write what this agent should do.")
        for tool in set(agent.get("tools", ())) - set(tools):
            yield Mistake((*place, "tools"), f"The tool {tool} is not on this computer; untick it.")
        if agent.get("model") and not is_admin:
            yield Mistake((*place, "model"), "Only an admin can give an agent a model of its own; leave this empty.")
        elif agent.get("model") not in models:
            try:
                resolve_model(agent["model"], settings)
            except FootworkError as error:
                yield Mistake((*place, "model"), f"{error} Leave this empty to use your usual model.")
    for number, starter in enumerate(draft.get("starters", ())):
        if not has_plain_icon(starter):
            yield Mistake(("starters", number), "This example has a picture that Footwork lacks; remove the example.")
