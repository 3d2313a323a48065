"""The element that has the person's keyboard, and copying from and pasting into it.

The browser's own clipboard is never used: every chat shares it, and the team could paste from it.
"""

from playwright.async_api import ElementHandle

from footwork.browser.live.messages import LONGEST_TEXT
from footwork.browser.tab import Tab

_DEEPEST_FRAME = 6
_FOCUSED = """() => {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}"""
_SELECTION = """(element, longest) => {
  if (element.type === "password") return "";
  const inField = typeof element.selectionStart === "number";
  return (inField ? element.value.slice(element.selectionStart, element.selectionEnd) : `${getSelection()}`)
    .slice(0, longest);
}"""
_OFFER_PASTE = """(element, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  const options = { clipboardData, bubbles: true, cancelable: true, composed: true };
  return element.dispatchEvent(new ClipboardEvent("paste", options));
}"""


async def focused_element(tab: Tab) -> ElementHandle | None:
    frame = tab.page.main_frame
    for _ in range(_DEEPEST_FRAME):
        element = (await tab.guard(frame.evaluate_handle(_FOCUSED))).as_element()
        inner = await tab.guard(element.content_frame()) if element and frame.child_frames else None
        if inner is None:
            return element
        frame = inner
    return None


async def selected_text(tab: Tab) -> str:
    element = await focused_element(tab)
    text = await tab.guard(element.evaluate(_SELECTION, LONGEST_TEXT)) if element else ""
    return text[:LONGEST_TEXT] if isinstance(text, str) else ""


async def paste(tab: Tab, text: str) -> None:
    """Offer the page the text, and insert it unless the page places it itself, as editors do."""
    element = await focused_element(tab)
    if element is None or await tab.guard(element.evaluate(_OFFER_PASTE, text)):
        await tab.guard(tab.page.keyboard.insert_text(text))
