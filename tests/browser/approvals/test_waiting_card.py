"""What a card says, and what happens while it waits."""

import asyncio
import time
from unittest.mock import Mock, patch

import pytest

from tests.browser.approvals.flows import shown
from tests.support.moves import until
from tests.support.site import Reply

ORDER = """<form method=post action=/orders><input type=hidden name=csrf_token value=a1b2c3>
<label>Your name <input name=n></label>
<label>Size <select name=sz><option value=1>Small<option value=2>Large</select></label>
<button>Place order</button></form>"""


def posts(body, address="/w"):
    return f"fetch('{address}', {{method: 'POST', body: {body}}})"


def answers_later(surfer) -> asyncio.Future:
    answer = asyncio.get_running_loop().create_future()
    surfer.person.decide = lambda _: answer
    return answer


async def test_declining_keeps_the_form_and_approving_sends_it(surfer, site):
    site.page("/orders", "Thank you")
    await surfer.open(ORDER)
    await surfer.do("type", ref=surfer.ref("Your name"), text="Ada")
    await surfer.do("select", ref=surfer.ref("Size"), option="Large")
    surfer.person.decide = lambda _: "declined"

    outcome = await surfer.attempt("click", ref=surfer.ref("Place order"))

    assert not outcome.ok
    assert "That was declined, and nothing was sent" in outcome.result
    assert site.requests_to("/orders") == []
    assert 'value="Ada"' in surfer.line("Your name")
    (card,) = surfer.person.asked
    assert (card.kind, card.origin, card.action) == ("write", site.url, "Click 'Place order'")
    assert (card.subject, card.headline) == ("press", "Place order · Ada · Large")
    assert [(each.label, each.old, each.value) for each in card.values] == [
        ("Your name", None, "Ada"),
        ("Size", "Small", "Large"),
        ("Page", None, "Test page"),
    ]
    assert [each.value for each in card.details[-2:]] == ["/orders", "The site's own security codes (csrf_token)"]
    assert surfer.person.screenshots[int(card.screenshot)].startswith(b"\xff\xd8")

    surfer.person.decide = lambda _: "approved"
    await surfer.click("Place order")
    assert [each.body for each in site.requests_to("/orders")] == [b"csrf_token=a1b2c3&n=Ada&sz=2"]
    assert "Thank you" in surfer.view


async def test_a_script_s_request_is_held_and_its_reply_read_back(surfer, site):
    site.add("/api", Reply("Saved as 17"))
    await surfer.open("""<button onclick="fetch('/api', {method: 'POST', body: '{&quot;unitPrice&quot;: 1.10}'})
        .then(r => r.text()).then(t => out.textContent = t)">Go</button><p id=out>""")
    outcome = await surfer.click("Go")
    assert "Saved as 17" in outcome.result
    assert [shown(card)["Unit price"] for card in surfer.person.asked] == ["1.10"]


async def test_secrets_are_masked_under_any_name(surfer, site):
    await surfer.open(f"""<label>Password <input type=password id=p></label><label>Notes <input id=c></label>
        <button onclick="{posts("JSON.stringify({a: p.value, b: 'is ' + p.value, c: c.value})")}">Go</button>""")
    await surfer.do("type", ref=surfer.ref("Password"), text="tr0ub4dor")
    await surfer.do("type", ref=surfer.ref("Notes"), text="4111 1111 1111 1111")
    await surfer.click("Go")
    (card,) = surfer.person.asked
    assert shown(card) == {
        "Password": "••••••",
        "B": "is ••••••",
        "Notes": "••••••",
        "Sent to": "/w",
        "Page": "Test page",
    }
    assert b"tr0ub4dor" in site.requests_to("/w")[0].body


@pytest.mark.parametrize("control", ["<form method=post action=/w><button>Go</button></form>", "script"])
async def test_no_deadline_passes_while_a_card_waits(surfer, site, control):
    site.add("/w", Reply("Thank you"))
    script = f"""<button onclick="{posts(1)}.then(r => r.text()).then(t => innerText = t)">Go</button>"""
    await surfer.open(script if control == "script" else control)
    answer = answers_later(surfer)
    clicking = asyncio.create_task(surfer.perform("click", ref=surfer.ref("Go")))
    await until(lambda: surfer.person.asked)

    # An hour goes by. Only the deadlines' own clock is told, since the event loop runs on the real one.
    clock = surfer.session.traffic.clock
    before, real = clock.now(), time.monotonic
    with patch("footwork.browser.requests.page_loads.time", Mock(monotonic=lambda: real() + 3600)):
        assert await surfer.session.tab.guard(asyncio.sleep(0.3, "in time"), seconds=0.01) == "in time"
        assert not clicking.done()
        assert clock.now() == before
        answer.set_result("approved")
        outcome = await clicking
    assert outcome.ok
    assert "Thank you" in await surfer.look()


async def test_a_look_waits_for_a_card_that_came_while_the_model_was_thinking(surfer, site):
    await surfer.open("<button>Go</button>")
    await surfer.click("Go")
    answer = answers_later(surfer)
    await surfer.session.tab.page.evaluate(f"void {posts(1)}")
    await until(lambda: surfer.person.asked)
    looking = asyncio.create_task(surfer.look())
    assert not (await asyncio.wait([looking], timeout=0.3))[0]
    answer.set_result("declined")
    assert "That was declined, and nothing was sent" in await looking
    assert site.requests_to("/w") == []


async def test_stop_refuses_what_is_held(surfer, site):
    await surfer.open(ORDER)
    await surfer.do("type", ref=surfer.ref("Your name"), text="Ada")
    answer = answers_later(surfer)
    clicking = asyncio.create_task(surfer.perform("click", ref=surfer.ref("Place order")))
    await until(lambda: surfer.person.asked)
    clicking.cancel()
    await asyncio.wait([clicking])
    await surfer.session.halt()
    assert answer.cancelled()
    assert 'value="Ada"' in await surfer.look()
    assert site.requests_to("/orders") == []


async def test_one_approval_covers_a_press_s_requests_but_no_later_one(surfer, site):
    site.add("/w", Reply())
    await surfer.open(f"""<button onclick="{posts("'tent=1'")}.then(() => {posts("'mail=1'")})">Buy</button>""")
    await surfer.click("Buy")
    assert ([each.body for each in site.requests_to("/w")], len(surfer.person.asked)) == ([b"tent=1", b"mail=1"], 1)

    surfer.person.decide = lambda _: "declined"
    await surfer.session.tab.page.evaluate(posts("'tent=9'") + ".catch(() => {})")
    assert (len(site.requests_to("/w")), len(surfer.person.asked)) == (2, 2)
    assert "What was approved has been sent. A further request" in await surfer.look()
    assert "nothing was sent" not in surfer.view


async def test_a_page_that_keeps_retrying_gets_one_card(surfer, site):
    await surfer.open(f"""<script>let tries = 0;
        const send = () => {posts("'a=1'")}.catch(() => (tries++, setTimeout(send, 50)))</script>
        <button onclick=send()>Go</button><button>Menu</button>""")
    surfer.person.decide = lambda _: "declined"
    await surfer.attempt("click", ref=surfer.ref("Go"))
    await surfer.click("Menu")
    await surfer.session.tab.page.wait_for_function("(before) => tries > before + 3", arg=await _tries(surfer))
    assert len(surfer.person.asked) == 1
    assert site.requests_to("/w") == []


async def _tries(surfer):
    return await surfer.session.tab.page.evaluate("tries")


async def test_an_approval_that_comes_after_the_page_gave_up_covers_its_next_try(surfer, site):
    await surfer.open("""<script>const patience = new AbortController();
        const send = (signal) => fetch('/w', {method: 'POST', body: 'a=1', signal})</script>
        <button onclick="send(patience.signal).catch(() => {})">Go</button>""")
    answer, page = answers_later(surfer), surfer.session.tab.page
    clicking = asyncio.create_task(surfer.perform("click", ref=surfer.ref("Go")))
    await until(lambda: surfer.person.asked)
    async with page.expect_event("requestfailed"):
        await page.evaluate("patience.abort()")
    answer.set_result("approved")
    assert "that request was not sent" in (await clicking).result
    await page.evaluate("send()")
    assert (len(site.requests_to("/w")), len(surfer.person.asked)) == (1, 1)


async def test_what_the_person_does_passes(surfer, site):
    await surfer.open(ORDER)
    await surfer.do("type", ref=surfer.ref("Your name"), text="Ada")
    surfer.session.oversight.person_has_control = True
    surfer.session.writes.note_persons_input()
    await surfer.session.tab.page.click("button")
    await until(lambda: site.requests_to("/orders"))
    assert surfer.person.asked == []


async def test_each_chat_is_asked_about_its_own_pages(surfer, row):
    await surfer.open(ORDER)
    await row.open(ORDER)
    row.person.decide = lambda _: "declined"
    await asyncio.gather(*(each.attempt("click", ref=each.ref("Place order")) for each in (surfer, row)))
    assert [[card.origin for card in each.person.asked] for each in (surfer, row)] == [
        [surfer.site.url],
        [row.site.url],
    ]
    assert [len(each.site.requests_to("/orders")) for each in (surfer, row)] == [1, 0]


SENDS = "s.send(JSON.stringify({text: m.value}))"
IN_THE_PAGE = "s = new WebSocket('{}'); s.onopen = () => out.textContent = 'Online'"
IN_A_WORKER = """const code = `s = new WebSocket('{}'); s.onopen = () => postMessage(1);
    onmessage = e => s.send(e.data)`;
    w = new Worker(URL.createObjectURL(new Blob([code]))); w.onmessage = () => out.textContent = 'Online';
    s = {{send: (data) => w.postMessage(data)}}"""


@pytest.mark.parametrize(
    ("opening", "how"),
    [(IN_THE_PAGE, "click"), (IN_THE_PAGE, "Enter"), (IN_THE_PAGE, "confirm"), (IN_A_WORKER, "click")],
    ids=["click", "Enter", "confirm", "worker"],
)
async def test_a_message_over_a_websocket_is_asked_about(surfer, socket, opening, how):
    address, heard = socket
    await surfer.open(f"""<label>Message <input id=m onkeydown="event.key == 'Enter' && {SENDS}"></label>
        <button onclick="{SENDS}">Send</button><button onclick="confirm('Send it?') && {SENDS}">Go</button>
        <p id=out></p><script>{opening.format(address)}</script>""")
    await surfer.do("wait", text="Online")
    for decision, text in (("declined", "Wrong"), ("approved", "Right")):
        surfer.person.decide = lambda _, decision=decision: decision
        await surfer.do("type", ref=surfer.ref("Message"), text=text)
        if how == "Enter":
            outcome = await surfer.attempt("press", key="Enter")
        elif how == "click":
            outcome = await surfer.attempt("click", ref=surfer.ref("Send"))
        else:
            await surfer.click("Go")
            outcome = await surfer.attempt("dialog", accept=True)
        assert outcome.ok == (decision == "approved")
    await until(lambda: heard)
    assert heard == ['{"text":"Right"}']
    assert [shown(card)["Message"] for card in surfer.person.asked] == ["Wrong", "Right"]
