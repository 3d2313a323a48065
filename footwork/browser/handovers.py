"""What pages tell without being asked, since it would not wait: a print, a copied text, a message that will go."""

import json
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import IO, Annotated, Any, Literal

from playwright.async_api import BrowserContext, Frame
from pydantic import BaseModel, Field, TypeAdapter

from footwork.browser.errors import ActionError
from footwork.browser.observe.changes import is_on_screen
from footwork.browser.observe.snapshot import Observation
from footwork.browser.observe.view_as_text import without_cards
from footwork.browser.printer import Printer, pdf_name
from footwork.browser.requests.downloads import Downloads
from footwork.browser.requests.held_files import file_name, read_in_page
from footwork.browser.tab import LARGEST_PAGE
from footwork.core.wording import MEGABYTE
from footwork.files.file_kind import is_pdf
from footwork.policy.known_passwords import Secrets

_MOST_MESSAGES = 5
_MOST_COPIES = 3


class _Print(BaseModel):
    kind: Literal["print"]
    title: str
    document: dict[str, Any] = Field(alias="copy")


class _PrintOfPdf(BaseModel):
    kind: Literal["pdf"]
    address: str


class Text(BaseModel):
    kind: Literal["copy", "message"]
    text: str
    length: int = 0
    """Of a copy, all of which may not have been sent."""


_HANDOVER: TypeAdapter[_Print | _PrintOfPdf | Text] = TypeAdapter(
    Annotated[_Print | _PrintOfPdf | Text, Field(discriminator="kind")]
)


class Handovers:
    """Hears js/jobs.js. Texts are kept, with their secrets hidden, until they are taken to be reported."""

    def __init__(
        self,
        downloads: Downloads,
        printer: Printer,
        secrets: Secrets,
        latest: Callable[[], Observation | None],
    ) -> None:
        self._downloads = downloads
        self._printer = printer
        self._secrets = secrets
        self._latest = latest
        self._copies: deque[Text] = deque(maxlen=_MOST_COPIES)
        self._messages: deque[str] = deque(maxlen=_MOST_MESSAGES)

    async def watch(self, context: BrowserContext) -> None:
        await context.expose_binding("__footworkHandOver", self._hear)

    def take_copies(self) -> list[Text]:
        return [self._copies.popleft() for _ in range(len(self._copies))]

    def take_messages(self) -> list[str]:
        return [self._messages.popleft() for _ in range(len(self._messages))]

    def _hear(self, source: dict[str, Any], handed: object = None, *_: object) -> None:
        if not isinstance(handed, str):
            return
        if len(handed) > LARGEST_PAGE:
            self._downloads.start_making(pdf_name(""), _refuse_as_too_large)
            return
        frame: Frame = source["frame"]
        # A page can call the binding itself.
        with suppress(ValueError):
            match _HANDOVER.validate_python(json.loads(handed)):
                case _Print(title=title, document=document):
                    name = pdf_name(title)
                    fill = partial(self._printer.write_copy, document, frame, name)
                    self._downloads.start_making(name, fill)
                case _PrintOfPdf(address=address):
                    name = file_name(address, "application/pdf")
                    self._downloads.start_making(name, partial(self._write_pdf, frame, address, name))
                case Text() as told:
                    told.text = self._secrets.hide(told.text)
                    self._keep(told)

    def _keep(self, told: Text) -> None:
        if told.kind == "copy":
            # A page may copy a card's number that it does not show.
            if not is_on_screen(told.text, self._latest()):
                told.text = without_cards(told.text)
            if told not in self._copies:
                self._copies.append(told)
        # A nested element says a part of what its container does.
        elif not is_on_screen(told.text, self._latest()) and not any(told.text in each for each in self._messages):
            self._messages.append(told.text)

    async def _write_pdf(self, frame: Frame, address: str, name: str, file: IO[bytes]) -> str:
        held = await read_in_page([frame], address, self._downloads.largest)
        if not held or not is_pdf(held.content):
            raise ActionError("The site did not hand over the PDF that was to be printed a second time.")
        file.write(held.content)
        return name


async def _refuse_as_too_large(_: IO[bytes]) -> str:
    raise ActionError(f"What was to be printed is larger than {LARGEST_PAGE // MEGABYTE} MB.")
