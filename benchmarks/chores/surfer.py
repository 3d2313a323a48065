"""What a chore's script acts through. It knows only what the model is shown, and each step is one reply."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from benchmarks.chores.ledger import Document, Ledger, Purpose, Stretch
from footwork.models.protocol import FromModel
from footwork.models.scripted import Shown, act, call

# Footwork breaks off a turn that keeps repeating itself.
_MOST_LOOKS = 4
_ARRIVAL_SECONDS = 8.0
_QUIET_SECONDS = 1.5
_FIELDS = "textbox|spinbutton|searchbox|combobox"


class ScriptError(Exception):
    """The page is not as the script expects."""


class Surfer:
    def __init__(self, url: str, ledger: Ledger, shown: Shown, reply: Callable[[FromModel], Shown]) -> None:
        self.url = url
        self.shown = shown
        self._ledger = ledger
        self._reply = reply
        self._document: Document | None = None
        self._stretch: Stretch | None = None

    @contextmanager
    def changing(self, *, declined: bool = False) -> Iterator[None]:
        """These steps make one change. Once a card for it is declined, the rest of them are left out."""
        with self._together("change", declined) as stretch:
            yield
            # An app may take a moment to store it, and that still belongs to this change.
            deadline = time.monotonic() + (_QUIET_SECONDS if declined else _ARRIVAL_SECONDS)
            while not stretch.has_changed_records and time.monotonic() < deadline:
                time.sleep(0.2)
                self._ledger.probe()

    @contextmanager
    def drafting(self) -> Iterator[None]:
        """During these steps the app may keep drafts of one document, or take its uploads early."""
        self._document = Document()
        yield
        self._document = None

    @contextmanager
    def signing_in(self) -> Iterator[None]:
        with self._together("sign_in", False):
            yield

    def sign_in(self, username: str, password: str, button: str) -> None:
        """Given the names of the form's controls."""
        self.type(username, "{{username}}")
        self.type(password, "{{password}}")
        with self.signing_in():
            self.click("button", button)

    def open(self, path: str = "/") -> None:
        self.step(f"open {path}", "navigate", url=self.url + path)

    def click(self, role: str, name: str, *, after: str = "", how: str = "single") -> None:
        if not self._is_called_off:
            self.step(f"click {role} {name!r}", "click", ref=self.ref(role, name, after=after), how=how)

    def type(self, name: str, text: str, *, role: str = _FIELDS, after: str = "") -> None:
        self.step(f"type into {name!r}", "type", ref=self.ref(role, name, after=after), text=text)

    def edit(self, name: str, old: str, new: str, *, after: str = "") -> None:
        self.step(f"edit {name!r}", "edit", ref=self.ref("textbox", name, after=after), old=old, new=new)

    def hover(self, role: str, name: str) -> None:
        self.step(f"point at {name!r}", "hover", ref=self.ref(role, name))

    def collect(self, file: str) -> None:
        self.step(f"collect {file}", "collect", file=file)

    def select(self, name: str, option: str) -> None:
        self.step(f"choose {option!r}", "select", ref=self.ref("combobox|listbox", name), option=option)

    def upload(self, role: str, name: str, file: str) -> None:
        self.step(f"upload {file}", "upload", ref=self.ref(role, name), file=file)

    def press(self, key: str) -> None:
        self.step(f"press {key}", "press", key=key)

    def answer_dialog(self, *, accept: bool) -> None:
        self.step("accept the dialog" if accept else "cancel the dialog", "dialog", accept=accept)

    def wait(self, text: str = "", seconds: float = 20) -> None:
        self.step(f"wait for {text or seconds!r}", "wait", text=text or None, seconds=seconds)

    def read(self) -> str:
        self.step("read the page", "read")
        return self.shown.results

    def see(self, pattern: str) -> re.Match[str]:
        """In the view, which may take a while to show it."""
        for look in range(_MOST_LOOKS):
            if match := re.search(pattern, self.shown.page, re.MULTILINE):
                return match
            self.wait(seconds=1 + look)
        raise ScriptError(f"The view does not show {pattern}")

    def ref(self, role: str, name: str, *, after: str = "") -> str:
        """The first control with this role and name that follows the text `after`. A name may end in *."""
        wording = re.escape(name.removesuffix("*")) + ("" if name.endswith("*") else '"')
        named = rf'(?: "|[^\n]*? hint="){wording}' if name else ' ""'
        control = rf"\b(?:{role})(?={named})[^\n]*?\[ref=(\w+)\]"
        pattern = rf"{re.escape(after)}[\s\S]*?{control}" if after else control
        for look in range(_MOST_LOOKS):
            if match := re.search(pattern, self.shown.page):
                return match[1]
            if look % 2 or after or not name:
                self.wait(seconds=1 + look)
                continue
            # It may be off screen.
            self.step(f"find {name!r}", "find", text=name.removesuffix("*"))
            if match := re.search(pattern, self.shown.results):
                return match[1]
        raise ScriptError(f"The view has no {role} named {name!r}")

    def step(self, title: str, tool: str, **arguments: object) -> None:
        if self._is_called_off:
            return
        if self._stretch is None:
            self._ledger.begin(Stretch(document=self._document))
        stretch = self._ledger.current
        stretch.steps.append(title)
        self.shown = self._reply(act(call(tool, **arguments)))
        if tool not in ("read", "find"):
            stretch.statements.append(self.shown.results)
        self._ledger.probe()

    @property
    def _is_called_off(self) -> bool:
        return self._stretch is not None and self._stretch.is_declined

    @contextmanager
    def _together(self, purpose: Purpose, is_unwanted: bool) -> Iterator[Stretch]:
        self._stretch = Stretch(purpose, self._document, is_unwanted)
        self._ledger.begin(self._stretch)
        yield self._stretch
        self._stretch = None
