"""What a card says, and what happens while it waits."""

from tests.support.site import Reply

ORDER = """<form method=post action=/orders><input type=hidden name=csrf_token value=a1b2c3>
<label>Your name <input name=n></label>
<label>Size <select name=sz><option value=1>Small<option value=2>Large</select></label>
<button>Place order</button></form>"""


def shown(card):
    return {each.label: each.value for each in card.values}


async def test_declining_keeps_the_form_and_approving_sends_it(surfer, site):
    site.page("/orders", "Thank you")
    await surfer.open(ORDER)
    await surfer.do("type", ref=surfer.ref("Your name"), text="Ada")
    await surfer.do("select", ref=surfer.ref("Size"), option="Large")
    surfer.person.decide = lambda _: "declined"

    outcome = await surfer.attempt("click", ref=surfer.ref("Place order"))

    assert not outcome.ok
    assert "The person declined, and nothing was sent" in outcome.result
    assert site.requests_to("/orders") == []
    assert 'value="Ada"' in surfer.line("Your name")
    (card,) = surfer.person.asked
    assert (card.kind, card.origin, card.action) == ("write", site.url, "Click 'Place order'")
    assert shown(card) == {
        "Your name": "Ada",
        "Size": "Large",
        "Sent to": "/orders",
        "Also sent": "The site's own security codes (csrf_token)",
    }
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
