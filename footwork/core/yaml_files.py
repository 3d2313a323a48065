"""What people declare in YAML files, and how their mistakes are put to them."""

import re
from copy import deepcopy
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from footwork.core.errors import FootworkError

_MOST_CHARACTERS = 500_000


class Declared(BaseModel):
    """The base of what people write in YAML. It refuses unknown fields by name."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, serialize_by_alias=True)

    @model_validator(mode="before")
    @classmethod
    def _only_known_fields(cls, data: object) -> object:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in data if isinstance(data, dict) else ():
            if key not in known:
                raise ValueError(f"there is no field {key!r}; the fields are {', '.join(known)}")
        return data


D = TypeVar("D", bound=Declared)


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise FootworkError(f"{path} cannot be read: {error.strerror}.") from error
    except UnicodeError as error:
        raise FootworkError(f"{path} is not saved as UTF-8; save it again with that encoding.") from error


class _Loader(yaml.SafeLoader):
    yaml_implicit_resolvers = {}

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        """PyYAML would keep the last of two equal keys, and so lose the first without a word."""
        seen = set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value!r} is given twice", problem_mark=key.start_mark)
            seen.add(key.value)
        return super().construct_mapping(node, deep)


# Only what reads the same as text. YAML would also guess that 01067 is 567, 12:30 is 750, and NO is false.
for _tag, _pattern in {"null": "~|null|", "merge": "<<", "bool": "true|false", "int": "0|[1-9][0-9]*"}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"(?:{_pattern})$"), None)


def load_yaml(kind: type[D], path: Path) -> D:
    return parse_yaml(kind, read_text(path), str(path))


def parse_yaml(kind: type[D], text: str, called: str) -> D:
    """`called` names the text at the start of an error."""
    try:
        data = deepcopy(_data_in(text, called))
    except RecursionError:
        raise FootworkError(f"{called} is nested too deeply, or holds itself; make it flatter.") from None
    except yaml.YAMLError as error:
        raise FootworkError(f"{called} is not valid YAML: {_in_words(error)}") from error
    try:
        return kind.model_validate(data)
    except ValidationError as error:
        raise FootworkError(f"{called} has {describe_mistake(error, data)}") from error


# Each load of the page reads every team twice, and parsing is most of that time.
@lru_cache(maxsize=64)
def _data_in(text: str, called: str) -> Any:
    if len(text) > _MOST_CHARACTERS or _written_out(tree := yaml.compose(text, _Loader)) > _MOST_CHARACTERS:
        raise FootworkError(f"{called} comes to over {_MOST_CHARACTERS:,} characters; make it shorter.")
    return tree and _Loader("").construct_document(tree)


def _in_words(error: yaml.YAMLError) -> str:
    if not isinstance(error, yaml.MarkedYAMLError):
        return " ".join(str(error).split())
    parts = ((error.context, error.context_mark), (error.problem, error.problem_mark))
    return ", ".join(f"{words} (line {mark.line + 1})" if mark else words for words, mark in parts if words) + "."


def _written_out(tree: yaml.Node | None) -> int:
    """Its length with each alias in full. A few lines of them can stand for more than the memory holds."""

    @cache
    def length(node: yaml.Node) -> int:
        if isinstance(node, yaml.ScalarNode):
            return 1 + len(node.value)
        parts = (each for pair in node.value for each in pair) if isinstance(node, yaml.MappingNode) else node.value
        return 1 + sum(map(length, parts))

    return length(tree) if tree else 0


def describe_mistake(error: ValidationError, data: Any) -> str:
    """Such as: a mistake in “kind” of agent “coder”: … An entry of a list goes by its name, or else by its number."""
    problem = error.errors()[0]
    place: list[str] = []
    field = "entry"
    for part in problem["loc"]:
        try:
            data = data[part]
        except (LookupError, TypeError):
            data = None
        if isinstance(part, int):
            name = data.get("name") if isinstance(data, dict) else None
            place[-1:] = [f"{field.removesuffix('s')} {f'“{name}”' if name else part + 1}"]
        else:
            place.append(f"“{(field := part)}”")
    return f"a mistake{' in ' + ' of '.join(reversed(place)) if place else ''}: {what_is_wrong(problem)}."


def what_is_wrong(problem: ErrorDetails) -> str:
    said = problem["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    return {"missing": "it is missing", "model_type": "it should be a set of fields"}.get(problem["type"], said)
