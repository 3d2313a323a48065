"""The JSON Schema that a caller wants a run's `data` to fit."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

from pydantic import JsonValue

from footwork.core.arguments import ToolSpec
from footwork.core.errors import FootworkError
from footwork.core.wording import shorten

LONGEST_SCHEMA = 30_000
"""In characters. It is sent to the model with each request that may end the run."""
_MOST_PROBLEMS = 5
_DEFINITIONS = ("$defs", "definitions")


class SchemaError(FootworkError):
    def __init__(self, why: str) -> None:
        super().__init__(f"The schema cannot be used: {why}.")


@dataclass(frozen=True)
class OutputSchema:
    document: dict[str, Any]
    further_check: Callable[[JsonValue], str] | None = None
    """For rules that only the caller's own code knows. It returns what is wrong, or nothing."""

    @classmethod
    def checked(cls, document: object) -> Self:
        """Blocks, the first time for as long as it takes to import the validator."""
        from jsonschema import exceptions

        if not isinstance(document, dict):
            raise SchemaError('it must be a JSON object, such as {"type": "object", "properties": {...}}')
        try:
            if len(json.dumps(document, allow_nan=False, ensure_ascii=False)) > LONGEST_SCHEMA:
                raise SchemaError(f"it is longer than {LONGEST_SCHEMA:,} characters")
            _validator_class(document).check_schema(document)
            _check_references(document)
        except exceptions.SchemaError as error:
            raise SchemaError(f"at {error.json_path}, {shorten(error.message, 200)}") from None
        except RecursionError:
            raise SchemaError("it is nested too deeply") from None
        except (TypeError, ValueError):
            raise SchemaError("it holds a value that JSON does not have") from None
        return cls(document)

    def added_to(self, tool: ToolSpec) -> ToolSpec:
        """The tool, with this as its argument `data`."""
        own: dict[str, Any] = _moved(self.document)
        definitions = {f"data_{name}": part for key in _DEFINITIONS for name, part in own.pop(key, {}).items()}
        parameters: dict[str, Any] = tool.parameters | {
            "properties": tool.parameters["properties"] | {"data": own},
            "required": [*tool.parameters.get("required", ()), "data"],
        }
        if definitions:
            parameters["$defs"] = parameters.get("$defs", {}) | definitions
        return replace(tool, parameters=parameters)


def problems_with(data: JsonValue, document: dict[str, Any]) -> str:
    """Empty if it fits. A schema's patterns can take any time, so this is for a process that can be ended."""
    from jsonschema import FormatChecker, exceptions
    from referencing import Registry

    # With a registry of its own, it fetches nothing.
    validator = _validator_class(document)(document, registry=Registry(), format_checker=FormatChecker())
    try:
        errors = [exceptions.best_match([each]) for each in validator.iter_errors(data)]
    except RecursionError:
        return "the schema refers to itself without end"
    return "; ".join(f"data{each.json_path[1:]}: {_middle_cut(each.message)}" for each in errors[:_MOST_PROBLEMS])


def _middle_cut(message: str) -> str:
    """A message begins with the whole value, and ends with the rule that it breaks."""
    return message if len(message) <= 300 else f"{message[:100]}…{message[-200:]}"


def _validator_class(document: dict[str, Any]) -> Any:
    from jsonschema import Draft202012Validator, validators

    is_named = isinstance(document.get("$schema"), str)
    return validators.validator_for(document, default=Draft202012Validator) if is_named else Draft202012Validator


def _check_references(document: dict[str, Any]) -> None:
    from referencing import Registry, Resource
    from referencing.exceptions import Unresolvable
    from referencing.jsonschema import DRAFT202012, specification_with

    def unresolved(resource: Resource[Any], outer: Any) -> Iterator[str]:
        resolver, part = outer.in_subresource(resource), resource.contents
        for reference in filter(None, map(part.get, ("$ref", "$dynamicRef"))) if isinstance(part, dict) else ():
            try:
                resolver.lookup(reference)
            except (Unresolvable, ValueError):
                yield reference
        for each in resource.subresources():
            yield from unresolved(each, resolver)

    root = specification_with(document.get("$schema", ""), default=DRAFT202012).create_resource(document)
    for reference in unresolved(root, Registry().resolver_with_root(root)):
        raise SchemaError(f"the reference {shorten(reference, 100)!r} leads to nothing inside it, and none is fetched")


def _moved(part: Any) -> Any:
    """A copy whose references hold from inside a tool's arguments."""
    if isinstance(part, list):
        return [_moved(each) for each in part]
    if not isinstance(part, dict):
        return part
    kept = {key: each for key, each in part.items() if not (key in ("$schema", "$id") and isinstance(each, str))}
    return {
        key: _pointer(each) if key == "$ref" and isinstance(each, str) else _moved(each) for key, each in kept.items()
    }


def _pointer(reference: str) -> str:
    _, *path = reference.split("/", 2)
    if len(path) == 2 and path[0] in _DEFINITIONS:
        return f"#/$defs/data_{path[1]}"
    return reference.replace("#", "#/properties/data", 1)
