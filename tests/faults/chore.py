"""The chore that every case does: enter a shop, ask which colour, and order two things, each exactly once."""

from collections import Counter
from urllib.parse import parse_qs

from footwork.models.protocol import FromModel, FromTools
from footwork.models.scripted import say
from tests.support.moves import ask, click, finish, go, hand_over, python
from tests.support.site import Reply

THINGS = ("socks", "boots")
QUESTION, COLOUR, ANSWER = "Which colour would you like?", "turquoise", "Both are ordered."
SIGNED_IN = "Clicked 'Enter the shop'"

_DOOR = "<title>Door</title><form method=post action=enter><button>Enter the shop</button></form>"
# One write is a form and the other a script's.
_SHOP = """<title>Shop</title><h1>The shop</h1><p id=told></p>
<form method=post action=order><input type=hidden name=thing value=socks><button>Order socks</button></form>
<button onclick="fetch('order', {method: 'POST', body: new URLSearchParams({thing: 'boots'})})
  .then(() => told.textContent = 'Thank you')">Order boots</button>"""


class Shop:
    def __init__(self, site, name, on_write):
        self.orders = Counter()
        self.doors_shown = 0
        self._path, self._cookie, self._on_write = f"/{name}/", f"guest={name}", on_write
        self.url = site.add(self._path, self._front)
        site.add(f"{self._path}enter", self._enter)
        site.add(f"{self._path}order", self._order)

    def _front(self, request):
        self.doors_shown += self._cookie not in request.cookies
        return Reply(_SHOP if self._cookie in request.cookies else _DOOR)

    def _enter(self, _request):
        self._on_write()
        return Reply(status=303, headers={"Location": self._path, "Set-Cookie": f"{self._cookie}; HttpOnly"})

    def _order(self, request):
        if self._cookie not in request.cookies:
            return Reply(_DOOR, 403)
        # As careless as sites can be: it never looks at the method, so loading this address again orders again.
        self.orders[parse_qs(request.body.decode()).get("thing", ["socks"])[0]] += 1
        self._on_write()
        return Reply(f"<title>Thanks</title>Thank you. <a href={self._path}>Back to the shop</a>")


def next_move(shown, shop, *, runs_code):
    """It has no memory but the team's, and repeats any write that it has not seen go well or be declined."""
    if "finish" in shown.tool_names:
        return finish(ANSWER) if COLOUR in shown.text else ask(QUESTION)
    if "navigate" not in shown.tool_names:
        return say("It is 42.") if "total: 42" in shown.text else python("print('total:', 6 * 7)")
    if shop.url not in shown.text:
        return say("I do not know what to do.")
    if not (left := [thing for thing in THINGS if thing not in _decided(shown)]):
        return hand_over("coder", "Add it up.") if runs_code and "total: 42" not in shown.text else say("Ordered.")
    if "Enter the shop" in shown.page:
        return click(shown, "button", "Enter the shop")
    if "Order socks" not in shown.page:
        return go(shop.url)
    if COLOUR not in shown.text:
        return say("I need to know the colour.")
    return FromModel(f"Ordering {left[0]}.", click(shown, "button", f"Order {left[0]}").calls)


def _decided(shown):
    for reply, results in zip(shown.messages, shown.messages[1:], strict=False):
        if isinstance(reply, FromModel) and isinstance(results, FromTools):
            told = results.results[0].text
            went_well = "The person approved it" in told and not any(each in told for each in ("not sent", "reloaded"))
            if went_well or "The person decided so" in told:
                yield reply.text.removeprefix("Ordering ").removesuffix(".")
