"""What a sheet leaves open, and only the person can settle."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from footwork.core.errors import FootworkError
from footwork.routines.templates import key_of


@dataclass
class Unsettled(Exception):  # noqa: N818  (it is a question, and no fault)
    """A question about the sheet, which is raised until the person has answered it."""

    topic: str
    question: str
    options: dict[str, str]
    """For each answer that a command can give, the words on its button."""

    def pick(self, said: str) -> str | None:
        """By the option, its words or its number."""
        for number, (option, words) in enumerate(self.options.items(), 1):
            if key_of(said) in (key_of(option), key_of(words)) or (
                said.strip() == str(number) and said.strip() not in self.options
            ):
                return option
        return None


@dataclass
class Answers:
    given: dict[str, str] = field(default_factory=dict)

    def to(self, topic: str, question: str, options: Mapping[str, str]) -> str:
        """Raises the question until it has an answer."""
        asked = Unsettled(topic, question, dict(options))
        said = next((said for about, said in self.given.items() if key_of(about) == key_of(topic)), None)
        if said is None:
            raise asked
        if (option := asked.pick(said)) is None:
            raise FootworkError(f"{said!r} is no choice for {topic!r}; use {' or '.join(options)}.")
        return option
