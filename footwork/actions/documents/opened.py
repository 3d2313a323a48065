"""The bytes of the PDF that the browser's viewer is showing."""

import base64
from io import BytesIO

from footwork.actions.documents.limits import LARGEST_FILE, TOO_LARGE, UnreadableError
from footwork.actions.documents.signatures import is_pdf
from footwork.browser.errors import ActionError, DriverError
from footwork.browser.fetching import TooLargeError, fetch
from footwork.browser.session import BrowserSession

# Asked from the tab itself, this has its sign-in, reaches its cache and its blobs, and can stop at the limit.
_FETCH_IN_TAB = """async (limit) => {
  const reader = (await fetch(location.href, { cache: "force-cache" })).body.getReader();
  const chunks = [];
  for (let size = 0, next; !(next = await reader.read()).done; chunks.push(next.value)) {
    if ((size += next.value.length) > limit) return reader.cancel().then(() => null);
  }
  const file = new FileReader();
  await new Promise((done) => { file.onloadend = done; file.readAsDataURL(new Blob(chunks)); });
  return file.result.split(",")[1] ?? "";
}"""


async def opened_pdf(session: BrowserSession) -> bytes:
    tab = session.tab
    content = b""
    try:
        encoded = await tab.guard(tab.page.evaluate(_FETCH_IN_TAB, LARGEST_FILE))
        if encoded is None:
            raise UnreadableError(TOO_LARGE)
        content = base64.b64decode(encoded)
    except DriverError:
        # The site's content security policy can forbid the tab to fetch anything.
        content = await _fetched(session, tab.url) if tab.url.startswith("http") else b""
    if not is_pdf(content):
        raise ActionError(
            "The site did not hand over the PDF a second time, so its text could not be read.",
            "Use the screenshot, or look for a download link.",
        )
    return content


async def _fetched(session: BrowserSession, address: str) -> bytes:
    file = BytesIO()
    try:
        await fetch(session, address, file, LARGEST_FILE)
    except TooLargeError:
        raise UnreadableError(TOO_LARGE) from None
    except ActionError:
        return b""
    return file.getvalue()
