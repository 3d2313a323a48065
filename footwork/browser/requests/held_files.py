"""Reading a file from inside a page, which has its sign-in and reaches its cache and its blobs."""

import asyncio
import base64
import mimetypes
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import unquote, urldefrag, urlsplit

from playwright.async_api import Frame

from footwork.browser.errors import ActionError, DriverError
from footwork.browser.requests.downloads import TooLargeError
from footwork.core.wording import MEGABYTE

# It crosses the driver as one string.
LARGEST_HELD = 100 * MEGABYTE
_LONGEST_SECONDS = 60
# js/printing.js keeps the PDFs.
_READ = """async ([address, limit]) => {
  const kept = window[Symbol.for("footwork.printing")]?.pdfsByAddress.get(address);
  const reply = kept ? new Response(kept) : await fetch(address, { cache: "force-cache" });
  const [reader, chunks] = [reply.body.getReader(), []];
  for (let size = 0, next; !(next = await reader.read()).done; chunks.push(next.value)) {
    if ((size += next.value.length) > limit) return reader.cancel().then(() => null);
  }
  const file = new FileReader();
  await new Promise((done) => { file.onloadend = done; file.readAsDataURL(new Blob(chunks)); });
  return [file.result.split(",")[1] ?? "", reply.headers.get("content-type") ?? "", kept?.name ?? ""];
}"""


@dataclass(frozen=True)
class HeldFile:
    content: bytes
    name: str


async def read_in_page(frames: Iterable[Frame], address: str, largest: int) -> HeldFile | None:
    """From the first of the frames that can. A site's content security policy can forbid a frame to fetch anything."""
    for frame in frames:
        with suppress(DriverError, TimeoutError):
            async with asyncio.timeout(_LONGEST_SECONDS):
                read = await frame.evaluate(_READ, [urldefrag(address).url, min(largest, LARGEST_HELD)])
            if read is None and largest > LARGEST_HELD and not address.startswith("http"):
                raise ActionError(f"The file is larger than the {LARGEST_HELD // MEGABYTE} MB that a page can pass on.")
            if read is None:
                raise TooLargeError
            encoded, kind, name = map(str, read)
            return HeldFile(base64.b64decode(encoded), name or file_name(address, kind))
    return None


def file_name(address: str, content_type: str) -> str:
    """The address's own, with the extension of its type."""
    name = PurePosixPath(unquote(urlsplit(address).path)).name if address.startswith("http") else ""
    extension = mimetypes.guess_extension(content_type.partition(";")[0].strip()) or ""
    return name if name.lower().endswith(extension) and name else f"{name or 'document'}{extension}"
