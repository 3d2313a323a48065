"""One tool for the actions that few chores need. A list that followed the page would void providers' caches."""

from dataclasses import replace

from footwork.core.arguments import Arguments, ToolCall, ToolSpec

_NAME = "other_action"
_DESCRIPTION = (
    "back; tab(number, close) switches or closes; hover(ref); drag(start, end, place beside that row); "
    'zoom(ref, or region: left, top, right, bottom) enlarges the next picture. "x,y" does for a ref.'
)
RARE = ("back", "tab", "hover", "drag", "zoom")


class _Choice(Arguments):
    action: str


def as_one_tool(rare: list[ToolSpec]) -> ToolSpec:
    properties = {"action": {"enum": [each.name for each in rare], "type": "string"}}
    for each in rare:
        properties |= each.parameters["properties"]
    return ToolSpec(_NAME, _DESCRIPTION, {"properties": properties, "required": ["action"], "type": "object"})


def unwrapped(call: ToolCall) -> ToolCall:
    """A call of that tool, as one of the action that it names."""
    return replace(call, name=_Choice.parse(call.arguments).action) if call.name == _NAME else call
