"""Whether closing a page would lose something that was typed into it."""

import asyncio

from footwork.browser.session import BrowserSession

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


async def holds_unsent_input(session: BrowserSession) -> bool:
    """A page that does not answer may."""
    frames = [frame for tab in session.tabs for frame in (tab.page.main_frame, *tab.child_frames)]
    try:
        async with asyncio.timeout(_SECONDS):
            return any([await frame.locator(_FIELDS).evaluate_all(_ANY_IS_CHANGED) for frame in frames])
    except Exception:  # A dead driver raises a bare Exception.
        return True
