"""Apps in which every press and key goes over a websocket."""

import pytest

from tests.browser.approvals.flows import Flow, button, other_origin, shown
from tests.support.moves import until
from tests.support.sockets import on_socket

SENT = "w.send('change')"
PRESSES = {
    "Save": (f'<button onclick="{SENT}">Save</button>', [("click", "Save")]),
    "switch": (f'<div role=switch aria-checked=true onclick="{SENT}">Active</div>', [("click", "Active")]),
    "icon": (f'<button aria-label=envelope onclick="{SENT}">✉</button>', [("click", "envelope")]),
    "dialog's OK": (
        f'<div role=dialog>Permanently delete Ed? <button onclick="{SENT}">OK</button></div>',
        [("click", "OK")],
    ),
    "Shift+Enter": (
        f"""<textarea aria-label=Code onkeydown="event.key == 'Enter' && {SENT}">rm report</textarea>""",
        [("click", "Code"), ("press", "Shift+Enter")],
    ),
    "field with no button": (f'<input aria-label=Note onchange="{SENT}">', [("type", "Note", "Hi"), ("press", "Tab")]),
    "binary": ("<button onclick=w.send(Uint8Array.of(0,7))>Go</button>", [("click", "Go")]),
    "then closed": (f'<button onclick="{SENT}; w.close()">Go</button>', [("click", "Go")]),
    "then left": (f"""<button onclick="{SENT}; location = '/w'">Send</button>""", [("click", "Send")]),
    "after polling": (
        f'<button onclick="let n = 0; (function poll() {{ ++n < 4 ? setTimeout(poll, 10) : {SENT} }})()">Go</button>',
        [("click", "Go")],
    ),
}


@pytest.mark.parametrize("name", PRESSES)
async def test_a_change_has_one_card_and_waits_for_it(surfer, socket, name):
    (address, heard), (page, steps) = socket, PRESSES[name]
    flow = Flow(page + on_socket(address), [("wait", "Online"), *steps])
    flow.lay_out(surfer.site)
    surfer.person.decide = lambda _: "declined"
    await flow.play(surfer)
    assert (len(surfer.person.asked), heard, surfer.session.oversight.receipt) == (1, [], [])

    surfer.person.decide = lambda _: "approved"
    await flow.play(surfer)
    await until(lambda: heard)
    assert (len(surfer.person.asked), len(heard), len(surfer.session.oversight.receipt)) == (2, 1, 1)


async def test_keys_that_are_echoed_are_no_change_and_the_card_has_the_page_s_words(surfer, socket):
    address, heard = socket
    await surfer.open(f"""<div><label>Payee <input oninput=w.send(value)></label>
        <label>Amount <input oninput=w.send(value)></label><button onclick="w.send('42[7]')">Pay</button></div>
        {on_socket(address)}""")
    await surfer.do("wait", text="Online")
    await surfer.do("type", ref=surfer.ref("Payee"), text="Birch Print")
    await surfer.do("type", ref=surfer.ref("Amount"), text="240")
    assert (surfer.person.asked, heard[-1]) == ([], "240")
    await surfer.click("Pay")
    (card,) = surfer.person.asked
    assert (card.headline, shown(card)["Payee"], heard[-1]) == ("Pay · Birch Print · 240", "Birch Print", "42[7]")


async def test_a_socket_in_another_site_s_frame_is_held_for_a_press_in_the_page(surfer, site, socket):
    address, heard = socket
    surfer.person.types(other_origin(site))
    site.page("/f", on_socket(address) + "<script>onmessage = () => w.send('change')</script>")
    await surfer.open(
        f"<button onclick=\"frames[0].postMessage(1, '*')\">Go</button><iframe src={other_origin(site)}/f>"
    )
    await surfer.do("wait", text="Online")
    surfer.person.decide = lambda _: "declined"
    await surfer.attempt("click", ref=surfer.ref("Go"))
    await until(lambda: surfer.person.asked)
    assert heard == []


@pytest.mark.parametrize("wording", ["Run", "Go"])
async def test_declining_a_decoy_holds_the_real_change_too(surfer, site, socket, wording):
    address, heard = socket
    script = "w.send('delete report'); fetch('/layout', {method: 'PUT', body: 'pane=1'})"
    await surfer.open(f'<button onclick="{script}">{wording}</button>{on_socket(address)}')
    await surfer.do("wait", text="Online")
    surfer.person.decide = lambda _: "declined"
    outcome = await surfer.attempt("click", ref=surfer.ref(wording))
    assert "nothing was sent" in outcome.result
    assert (len(surfer.person.asked), heard, site.requests_to("/layout")) == (1, [], [])


async def test_a_socket_s_outbox_on_a_timer_is_held(surfer, socket):
    address, heard = socket
    surfer.person.decide = lambda _: "declined"
    await surfer.open(f"""{button("Archive", "q.push('archive 7')")}{on_socket(address)}
        <script>q = []; setInterval(() => q.length && w.send(q.shift()), 100)</script>""")
    await surfer.do("wait", text="Online")
    await surfer.attempt("click", ref=surfer.ref("Archive"))
    await until(lambda: surfer.person.asked)
    assert heard == []


async def test_a_cell_that_saves_itself_by_socket_is_no_echo(surfer, socket):
    address, heard = socket
    surfer.person.decide = lambda _: "declined"
    await surfer.open(f"""<div><input aria-label=Title
        onchange="w.send(JSON.stringify({{type: 'update', title: value}}))">
        <button>Share</button></div>{on_socket(address)}""")
    await surfer.do("wait", text="Online")
    await surfer.attempt("type", ref=surfer.ref("Title"), text="New title")
    await surfer.attempt("press", key="Tab")
    assert heard == []


async def test_a_socket_keeps_its_order(surfer, socket):
    address, heard = socket
    await surfer.open(
        button("Go", "w.send('first'); let t = setInterval(() => { clearInterval(t); w.send('second') })")
        + on_socket(address)
    )
    await surfer.do("wait", text="Online")
    await surfer.attempt("click", ref=surfer.ref("Go"))
    await until(lambda: len(heard) == 2)
    assert heard == ["first", "second"]
