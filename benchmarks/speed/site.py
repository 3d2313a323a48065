"""The site that every contender works on. It remembers what was done to it."""

import html
import random
import secrets
import time
from pathlib import Path
from urllib.parse import parse_qsl

from benchmarks.serving import NOT_FOUND, Request, Response, file_in

PYTHON_DOCS = Path("/usr/share/doc/python3-doc/html")
INDEX_PAGE = "genindex-all.html"
FORM = {
    "Forename": "Mirela",
    "Surname": "Okonkwo",
    "Street": "14 Alder Row",
    "Town": "Kendal",
    "Postcode": "LA9 4QT",
    "Telephone": "01632 960123",
}
_LATE_SECONDS = 0.8
_WORDS = "the path climbs past a stone wall and follows the river to an old bridge where walkers rest before noon"
_STYLE = "body{font:16px/1.5 sans-serif;margin:16px auto;max-width:960px}nav a{margin-right:16px}label{display:block}"
_REPORT_SCROLL = b"""<script>
addEventListener("scroll", () => navigator.sendBeacon("/scrolled", String(scrollY)), { passive: true })
</script>"""


class Site:
    """Serves one chore, so nothing can be left over from another."""

    def __init__(self) -> None:
        self.stops_visited: list[int] = []
        self.forms_saved: list[dict[str, str]] = []
        self.stock_checks = 0
        self.scrolled_to = 0.0
        self._secret = secrets.token_hex(4)

    def mark(self, name: str) -> str:
        """A word that a contender can get only by seeing that part of the site."""
        return f"{name}-{self._secret}"

    def respond(self, request: Request) -> Response:
        match request.path.strip("/").split("/"):
            case ["stop", number] if number.isdigit():
                self.stops_visited.append(int(number))
                return self._page(f"stop{number}", f'<p><a href="/stop/{int(number) + 1}">Next stop</a></p>')
            case ["form"]:
                fields = "".join(map(_field, FORM))
                return self._page("form", f'<form method="post" action="/saved">{fields}<button>Save</button></form>')
            case ["saved"]:
                self.forms_saved.append(dict(parse_qsl(request.body.decode())))
                return self._page("saved", "<p>Your address was saved.</p>")
            case ["shop"]:
                load = "fetch('/stock').then((reply) => reply.text()).then((text) => (stock.textContent = text))"
                return self._page("shop", f'<button onclick="{load}">Check stock</button><p id="stock"></p>')
            case ["stock"]:
                time.sleep(_LATE_SECONDS)
                self.stock_checks += 1
                return Response(f"In stock, batch {self.mark('stock')}".encode())
            case ["scrolled"]:
                self.scrolled_to = max(self.scrolled_to, float(request.body))
                return Response(status=204)
            case ["docs", *parts]:
                page = file_in(PYTHON_DOCS, "/".join(parts))
                return Response(page.body + _REPORT_SCROLL) if parts == [INDEX_PAGE] else page
        return NOT_FOUND

    def _page(self, name: str, content: str) -> Response:
        """An ordinary article: a menu, the part that matters, and about two screens of text with links."""
        draw = random.Random(name)
        menu = " ".join(f'<a href="/area/{number}">Area {number}</a>' for number in range(1, 13))
        paragraphs = "".join(
            f"<p>{' '.join(draw.choices(_WORDS.split(), k=70)).capitalize()}. "
            f'<a href="/route/{number}">Route {number}</a></p>'
            for number in range(1, 15)
        )
        return Response(
            f'<!doctype html><title>Walking guide</title><link rel="icon" href="data:,"><style>{_STYLE}</style>'
            f"<nav>{menu}</nav><h1>Walking guide</h1><p>Reference {self.mark(name)}</p>{content}{paragraphs}".encode()
        )


def _field(label: str) -> str:
    # `required` keeps the stock surfer, which presses Enter after every field, from sending the form early.
    name = html.escape(label)
    return f'<label>{name} <input type="text" name="{name}" aria-label="{name}" required></label>'
