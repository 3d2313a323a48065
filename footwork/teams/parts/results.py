"""What AutoGen's tools return, as text, as a picture and without secrets."""

import asyncio
from collections.abc import Callable
from typing import Any

from autogen_core import Image
from autogen_core.tools import ImageResultContent, TextResultContent, ToolResult

from footwork.files.images import as_jpeg
from footwork.tools.tool import Pictured, ToolError

PICTURE = "(A picture, which the person was shown.)"
_LONGEST_SIDE = 1280


async def jpeg_of(image: Image) -> bytes:
    return await asyncio.to_thread(as_jpeg, image.image, _LONGEST_SIDE, quality=80)


async def told(result: ToolResult) -> str | Pictured:
    """A workbench's result, as Footwork's own tools give theirs."""
    text = result.to_text(replace_image=PICTURE)
    if result.is_error:
        raise ToolError(text.strip())
    image = next((each.content for each in result.result if isinstance(each, ImageResultContent)), None)
    return Pictured(text, await jpeg_of(image)) if image else text


def with_texts(value: Any, change: Callable[[str], str]) -> Any:
    """With each text changed, also inside plain lists and dictionaries."""
    if type(value) is str:
        return change(value)
    if type(value) in (list, tuple):
        return type(value)(with_texts(each, change) for each in value)
    if type(value) is dict:
        return {with_texts(key, change): with_texts(each, change) for key, each in value.items()}
    return value


class ReadableResult(ToolResult):
    """Code gets every part whole. A model gets a text of limited length, without the picture's base64."""

    text: str

    @classmethod
    def of(cls, result: ToolResult, hide: Callable[[str], str], fit: Callable[[str], str]) -> "ReadableResult":
        parts = [
            TextResultContent(content=hide(each.content)) if isinstance(each, TextResultContent) else each
            for each in result.result
        ]
        text = fit(result.to_text(replace_image=PICTURE))
        return cls(name=result.name, result=parts, is_error=result.is_error, text=text)

    def to_text(self, replace_image: str | None = None) -> str:
        return self.text if replace_image is None else self.text.replace(PICTURE, replace_image)
