"""What was typed into a page and not saved: finding it, and letting the page save it before the browser closes."""

import asyncio
from contextlib import suppress

from footwork.browser.errors import ActionError, DialogOpenedError, DriverError, FrozenError
from footwork.browser.observe.settle import settle
from footwork.browser.session import BrowserSession

_AUTOSAVE_SECONDS = 5
_LEAVING_SECONDS = 0.5
_POLL_SECONDS = 0.05
_SECONDS = 3
_FIELDS = "input:not([type=hidden], [type=search], [type=submit], [type=button]), textarea, select, [contenteditable]"
# Frameworks keep a field's default in step with its value, so having been used counts too.
_ANY_IS_CHANGED = """fields => fields.some(field => {
  if (field.isContentEditable) return Boolean(field.textContent.trim());
  const wasUsed = field.matches(":user-valid, :user-invalid, :focus");
  if (field.options) return wasUsed;
  if (["checkbox", "radio"].includes(field.type)) return wasUsed || field.checked !== field.defaultChecked;
  return Boolean(field.value) && (wasUsed || field.value !== field.defaultValue);
})"""


async def let_page_save(session: BrowserSession) -> list[str]:
    """Wait for an autosave, which is held like any write. Returns the labels of the edits not seen to be saved."""
    tab, clock = session.current, session.traffic.clock
    if tab and not tab.dialog and tab.input_history.unsaved:

        async def saves_within(seconds: float) -> bool:
            give_up_at = clock.now() + seconds
            while tab.input_history.unsaved and not session.writes.record.declined and clock.now() < give_up_at:  # noqa: ASYNC110
                await asyncio.sleep(_POLL_SECONDS)
            return not tab.input_history.unsaved

        with suppress(ActionError, DialogOpenedError, DriverError, FrozenError):
            if not await saves_within(_AUTOSAVE_SECONDS):
                # Other pages save only as they are left.
                await tab.guard(tab.page.evaluate("dispatchEvent(new PageTransitionEvent('pagehide'))"))
                await saves_within(_LEAVING_SECONDS)
            await clock.running()
            await settle(session)
    return [entry.field.label or "a field" for each in session.tabs for entry in each.input_history.unsaved]


async def holds_unsent_input(session: BrowserSession) -> bool:
    """Whether any field has been changed. A page that does not answer counts as changed."""
    frames = [frame for tab in session.tabs for frame in (tab.page.main_frame, *tab.child_frames)]
    try:
        async with asyncio.timeout(_SECONDS):
            return any([await frame.locator(_FIELDS).evaluate_all(_ANY_IS_CHANGED) for frame in frames])
    except Exception:  # A dead driver raises a bare Exception.
        return True
