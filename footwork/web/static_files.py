"""The page's scripts and styles. Chainlit's own routes read a file in small pieces, each with a turn in a thread."""

import mimetypes
import re
from functools import cache
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from footwork.web.chainlit_patches import patched_script

_IMPORT = re.compile(rb'^@import "([^"]+)";$', re.MULTILINE)


def static_route(prefix: str, folder: Path, *, is_versioned: bool) -> Route:
    """`is_versioned` if a file's name changes whenever its content does."""
    headers = {"cache-control": "max-age=31536000, immutable" if is_versioned else "no-cache"}

    def serve(request: Request) -> Response:
        if not (path := _files_in(folder).get(request.path_params["filename"])):
            return Response(status_code=404)
        return Response(_whole(path), headers=headers, media_type=mimetypes.guess_type(path)[0] or "text/plain")

    return Route(f"{prefix}/{{filename:path}}", serve)


@cache
def _files_in(folder: Path) -> dict[str, Path]:
    return {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}


def _whole(path: Path) -> bytes:
    """A style sheet comes with those that it imports, which would each hold the page up."""
    content = path.read_bytes()
    if path.suffix != ".css":
        return patched_script(content) if path.suffix == ".js" else content
    return _IMPORT.sub(lambda found: _whole(path.parent / found[1].decode()), content)
