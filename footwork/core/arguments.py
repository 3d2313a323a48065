"""How a tool is described to a model and called. A class of arguments gives the description and the fields."""

import inspect
from dataclasses import dataclass
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    parameters: dict[str, Any]
    """A JSON schema."""


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str
    """JSON as the model wrote it, so possibly malformed."""


@dataclass(frozen=True)
class ToolResult:
    call_id: str
    name: str
    text: str


class MalformedCallError(Exception):
    """The text tells the model what to change."""

    @classmethod
    def of(cls, error: ValidationError) -> Self:
        problems = (f"{'.'.join(map(str, e['loc'])) or 'arguments'}: {e['msg']}" for e in error.errors())
        return cls(f"The call was not run. {'; '.join(problems)}.")


class _LeanSchema(GenerateJsonSchema):
    """Schemas are sent with every request, so they leave out what tells a model nothing."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        return {key: value for key, value in super().model_schema(schema).items() if key != "title"}

    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        return {key: value for key, value in super().str_schema(schema).items() if key != "pattern"}

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"]) if not schema.get("default") else super().default_schema(schema)


class Arguments(BaseModel):
    # Models often write 2 where "2" is meant.
    model_config = ConfigDict(coerce_numbers_to_str=True, frozen=True)

    @classmethod
    def spec(cls, name: str) -> ToolSpec:
        schema = cls.model_json_schema(schema_generator=_LeanSchema)
        parameters = {key: value for key, value in schema.items() if key != "description"}
        # What a base class adds is the least of them, and so comes last.
        own = parameters["properties"]
        parameters["properties"] = dict(sorted(own.items(), key=lambda each: each[0] not in cls.__annotations__))
        return ToolSpec(name, " ".join((inspect.getdoc(cls) or "").split()), parameters)

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            return cls.model_validate_json(text.strip() or "{}")
        except ValidationError as error:
            raise MalformedCallError.of(error) from None
