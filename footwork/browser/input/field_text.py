"""All the text of one field, with passwords and card numbers hidden, and finding a passage in it."""

import re
from dataclasses import dataclass
from typing import Self

from pydantic import BaseModel

from footwork.browser.errors import ActionError, RefusalError
from footwork.browser.input.markdown_input import RichText
from footwork.browser.input.target import Target
from footwork.browser.observe.view_as_text import CARD_NUMBER, without_cards
from footwork.policy.known_passwords import HIDDEN

_MASK = re.compile(f"{re.escape(HIDDEN)}|{re.escape(CARD_NUMBER)}")


def page_length(text: str) -> int:
    """As JavaScript counts it, with two for an emoji."""
    return len(text.encode("utf-16-le", errors="surrogatepass")) // 2


@dataclass(frozen=True)
class Passage:
    """The one place where a text stands in a field."""

    old: str
    source: str
    """The field's text, or its words."""
    is_in_words: bool

    @property
    def lines(self) -> tuple[int, int]:
        """The first and the last that it touches, counted from 0."""
        first = self.source.count("\n", 0, self.source.index(self.old))
        return first, first + self.old.count("\n")

    async def start_in(self, field: Target) -> int:
        """The page is asked, since what is hidden here has another length there."""
        stretch = next(each for each in _MASK.split(self.source) if self.old in each)
        offset = int(await field.call("offsetOfText", text=stretch, inWords=self.is_in_words))
        if offset < 0:
            raise RefusalError("stale")
        return offset + page_length(stretch[: stretch.index(self.old)])


class FieldText(BaseModel):
    text: str
    """Markdown, for rich text."""
    words: str | None = None
    """Of rich text: the same lines without their markup."""
    takes_formatting: bool = False
    is_block: bool = False
    """It is one of a document's blocks, each of which is a field."""

    @classmethod
    async def of(cls, field: Target, *, whole: bool = False) -> Self:
        """With `whole`, a block gives the text of all the blocks."""
        reply = await field.call("fieldText", whole=whole)
        if reply["text"] is None:
            raise ActionError("It is not a field that holds text.", "Use a textbox's ref.")
        held = cls.model_validate(reply)
        held.text, held.words = without_cards(held.text), held.words and without_cards(held.words)
        return held

    @property
    def hides_something(self) -> bool:
        return bool(_MASK.search(self.text))

    def parsed(self, text: str) -> RichText:
        """As this editor takes it."""
        return RichText.of(text) if self.takes_formatting else RichText.plain(text)

    def find(self, old: str) -> Passage:
        """Never in or next to what is hidden, which could otherwise be spelled out or laid bare."""
        for source in (self.words or "", self.text):
            masks = [each.span() for each in _MASK.finditer(source)]
            starts = [each.start() for each in re.finditer(f"(?={re.escape(old)})", source)]
            if len(starts) > 1:
                raise ActionError(
                    f"The passage is there {len(starts)} times, so nothing was changed.",
                    "Give more of the text around it.",
                )
            if starts and any(begin <= starts[0] + len(old) and starts[0] <= end for begin, end in masks):
                raise ActionError("The passage touches a password or a card number, so nothing was changed.")
            if starts:
                return Passage(old, source, source is self.words)
        raise ActionError(
            "The field does not hold that passage, so nothing was changed.",
            "Use read with this ref, and copy the passage exactly.",
        )
