"""Putting a part of a login into a field."""

from contextlib import suppress
from typing import Literal

from playwright.async_api import ElementHandle

from footwork.browser.errors import ActionError, DriverError
from footwork.browser.input.target import Target
from footwork.policy.logins import may_fill

Part = Literal["username", "password", "code"]

_FITTING: dict[Part, tuple[set[str], str]] = {
    "username": ({"text", "email", "tel", "number"}, "A user name goes only into a one-line text field."),
    "password": ({"password"}, "A password goes only into a password field that hides what it holds."),
    "code": ({"text", "tel", "number", "password"}, "A code goes only into a one-line field."),
}
# Keys go to whichever frame has the focus, and another site's frame can take that at any moment. This runs in the
# field's own document, or not at all when that has gone. A code may be spread over boxes of one character each.
_FILL = """(field, text) => {
  const inputs = [...field.getRootNode().querySelectorAll("input")];
  const boxes = field.maxLength === 1 ? inputs.slice(inputs.indexOf(field)).filter((each) => each.maxLength === 1) : [];
  const shares = boxes.length >= text.length ? [...text].map((each, place) => [boxes[place], each]) : [[field, text]];
  const spreads = { bubbles: true, composed: true };
  for (const [input, share] of shares) {
    input.focus({ preventScroll: true });
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(input, share);
    input.dispatchEvent(new InputEvent("input", { ...spreads, inputType: "insertText", data: share }));
    input.dispatchEvent(new KeyboardEvent("keyup", spreads));
    input.dispatchEvent(new Event("change", spreads));
  }
}"""


async def fill(field: Target, part: Part, value: str, bound_to: str) -> None:
    tab, element = field.session.tab, await field.element()
    try:
        # Playwright asks the browser for these, in a world that the page's scripts cannot reach.
        frame = await tab.guard(element.owner_frame())
        if frame is not field.frame or not may_fill(bound_to, field.frame.url):
            raise ActionError("The field is not on the site that this login belongs to.")
        kinds, rule = _FITTING[part]
        if await tab.guard(_kind_of(element)) not in kinds:
            raise ActionError(rule)
        await tab.guard(element.evaluate(_FILL, value))
    finally:
        with suppress(DriverError):
            await tab.guard(element.dispose())


async def _kind_of(element: ElementHandle) -> str:
    if not await element.query_selector("xpath=self::input") or not await element.is_editable():
        return ""
    return (await element.get_attribute("type") or "text").lower()
