"""A picture for any agent: its own in public/avatars, or else its initial on a colour that its name picks."""

import zlib
from html import escape

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from footwork.core.settings import BUNDLE

_DRAWN = {path.stem: path for path in (BUNDLE / "public" / "avatars").glob("*.svg")}
# All are dark enough for a white letter.
_COLOURS = ("#b03a5b", "#7a4fbf", "#2f6fbd", "#1b7a8c", "#3d7a35", "#8a6a12", "#b4501a", "#59657a")


def _avatar(request: Request) -> Response:
    name = request.path_params["name"].lower()
    if name in _DRAWN:
        return FileResponse(_DRAWN[name], media_type="image/svg+xml")
    initial = next(filter(str.isalnum, name), "?").upper()
    return Response(
        '<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64" viewBox="0 0 64 64">'
        f'<circle cx="32" cy="32" r="32" fill="{_COLOURS[zlib.crc32(name.encode()) % len(_COLOURS)]}"/>'
        '<text x="32" y="46" fill="#fff" font-family="sans-serif" font-size="40" font-weight="700" '
        f'text-anchor="middle">{escape(initial)}</text></svg>',
        media_type="image/svg+xml",
    )


AVATARS = Route("/avatars/{name}", _avatar)
