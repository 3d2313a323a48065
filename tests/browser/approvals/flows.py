"""A row of the tables: a page, and what the agent does on it."""

from dataclasses import dataclass, field

from footwork.core.events import ApprovalAsked
from tests.support.site import Received, Reply, Site
from tests.support.surfing import Surfer

POST = "fetch('/w', {method: 'POST', body: 'id=1'})"
_HELPERS = """<script>
const post = (to, data, method = 'POST') => fetch(to, {method, body: JSON.stringify(data)}).catch(() => {});
</script>"""


@dataclass(frozen=True)
class Flow:
    page: str
    """{other} stands for the same server under another origin, and {socket} for a websocket server."""
    steps: list[tuple[str, ...]]
    """Each is a tool, and then the name of a control or the tool's own argument, and then a value."""
    path: str = "/w"
    """Where the request that matters goes."""
    routes: dict[str, str | Reply] = field(default_factory=dict)
    shows: dict[str, str] = field(default_factory=dict)
    """Some of what the card must say."""

    def lay_out(self, site: Site, socket: str = "") -> None:
        def filled(text: str) -> str:
            return _HELPERS + text.replace("{other}", other_origin(site)).replace("{socket}", socket)

        site.add(self.path, Reply("Done", headers={"Access-Control-Allow-Origin": "*"}))
        site.page("/", filled(self.page))
        for path, route in self.routes.items():
            site.page(path, filled(route)) if isinstance(route, str) else site.add(path, route)

    async def play(self, surfer: Surfer) -> None:
        await surfer.do("navigate", url=surfer.site.url + "/")
        for tool, first, *rest in self.steps:
            await surfer.attempt("click" if tool == "commit" else tool, **_arguments(surfer, tool, first, *rest))

    def arrived(self, site: Site) -> list[Received]:
        return [each for each in site.requests_to(self.path) if each.method != "OPTIONS"]


def _arguments(surfer: Surfer, tool: str, first: str, value: str = "") -> dict[str, object]:
    match tool:
        case "press":
            return {"key": first}
        case "navigate":
            return {"url": surfer.site.url + first}
        case "dialog":
            return {"accept": first == "accept", "text": value or None}
        case "click_at":
            return {"x": float(first), "y": float(value)}
        case "drag":
            return {"start": surfer.ref(first), "end": surfer.ref(value)}
        case "wait":
            return {"text": first}
        case "commit":
            return {"ref": surfer.ref(first), "commits": value}
        case "scroll":
            return {"direction": first}
    extra = {"type": "text", "select": "option", "upload": "file"}.get(tool)
    return {"ref": surfer.ref(first)} | ({extra: value} if extra else {})


def other_origin(site: Site) -> str:
    return site.url.replace("127.0.0.1", "localhost")


def shown(card: ApprovalAsked) -> dict[str, str]:
    """With what is folded away."""
    return {each.label: each.value for each in (*card.details, *card.values)}


def button(wording, script=POST):
    return f'<button onclick="{script}">{wording}</button>'


def receipt(surfer):
    return [(each.headline, each.outcome, each.text) for each in surfer.session.oversight.receipt]
