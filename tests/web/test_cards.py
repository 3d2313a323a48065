"""A card with everything on it, the rules that it makes, and the receipt, in the real chat."""

import sys
from contextlib import closing

from playwright.async_api import expect

from footwork.core.events import ApprovalAnswered, PersonSaid, RunEnded, RunStarted, Shape, SiteReply, new_id
from footwork.core.settings import BUNDLE
from footwork.store.chats import Store
from tests.support.app import App
from tests.support.axe import is_accessible
from tests.support.cards import FIELDS, HEADLINE, MARKUP, SHAPE, full_card
from tests.support.moves import click, conclude, go

PHONE, DESKTOP = {"width": 390, "height": 844}, {"width": 1280, "height": 900}


async def test_a_long_card_on_a_phone_a_typed_yes_and_a_rule_that_is_taken_back(visit, model, site, tmp_path):
    form = site.page("/", "<h1>Birch Print</h1><form method=post action=/pay><button>Pay</button></form>")
    site.page("/pay", "<p role=status>Paid.")

    def pays(shown):
        shown = yield go(form)
        yield click(shown, "button", "Pay")
        yield from conclude("That is all.")

    model.play(pays)
    command = [sys.executable, "-m", "tests.support.cards", "--no-open", "--port", "0"]
    with App(tmp_path, model.env, command, cwd=BUNDLE) as app, closing(Store(tmp_path)) as store:
        chat = await visit(app, viewport=PHONE)
        page, card = chat.page, chat.page.get_by_role("group", name="Approval")
        await chat.send(f"Pay at {form}")

        async def can_be_judged_at_a_glance():
            await expect(card.get_by_role("heading", name=HEADLINE)).to_be_in_viewport(ratio=1)
            await expect(card.get_by_text("not shown on the page")).to_be_in_viewport(ratio=1)
            for name in ("Approve", "Decline", "This changes nothing"):
                await expect(card.get_by_role("button", name=name)).to_be_in_viewport(ratio=1)

        await can_be_judged_at_a_glance()
        for shown in ("Amountwas 200.00now 240.00", MARKUP, "nothing has checked: Pays the invoice", "trying to send"):
            await expect(card).to_contain_text(shown)
        await expect(card.get_by_text("POST /pay")).to_be_hidden()
        await is_accessible(page)

        asked = len(model.requests)
        await chat.send("Yes, go ahead!")
        await expect(card.get_by_role("alert")).to_contain_text("press Approve")
        await can_be_judged_at_a_glance()
        assert (len(model.requests), site.requests_to("/pay")) == (asked, [])

        await page.set_viewport_size(DESKTOP)
        await card.get_by_text("Technical details").click()
        await expect(card.get_by_text("POST /pay")).to_be_in_viewport()
        await expect(card).to_contain_text(SHAPE.words)
        await is_accessible(page)
        store.site_rules().keep(Shape(site="grid.example", key="rows", words=MARKUP), "read")
        await card.get_by_role("button", name="This changes nothing; don't ask again here").click()
        await chat.sees("That is all.")
        await expect(card).to_contain_text("You said that this changes nothing")
        assert (len(site.requests_to("/pay")), store.site_rules().about(SHAPE)) == (1, "harmless")

        await page.get_by_role("button", name="Settings", exact=True).click()
        await page.get_by_role("button", name="Site rules").click()
        rules = page.get_by_role("dialog", name="Site rules").get_by_role("listitem")
        await expect(rules).to_contain_text([SHAPE.words, MARKUP])
        await is_accessible(page)
        await rules.first.get_by_role("button", name="Take back").click()
        await expect(rules).to_have_count(1)
        await chat.reload()
        await chat.sees("That is all.")
        assert store.site_rules().about(SHAPE) is None
        assert not [url for url in chat.requested if "leak" in url]
        assert not chat.errors
        assert "Traceback" not in app.log


async def test_answered_cards_and_the_receipt_say_only_what_is_known(app, visit, shared_database, monkeypatch):
    told = {
        "You declined this, so it was not pressed.": ("press", {}),
        "The task was stopped before you answered, so this request was not sent.": ("request", {"cause": "stop"}),
        "You took over the browser instead of answering, so this request": ("drafts", {"cause": "take_over"}),
        "You wrote a message instead of approving, so it was not pressed.": ("press", {"cause": "message"}),
        "This was not approved, so this request was not sent.": ("request", {"by_person": False}),
    }
    run, change = new_id(), {"url": "https://shop.example/pay", "action": "Click 'Save'", "text": ""}
    events = [PersonSaid(text="Pay"), RunStarted(run=run, team="web")]
    for subject, how in told.values():
        events.append(asked := full_card(run=run, subject=subject, values=FIELDS["values"][:1]))
        events.append(ApprovalAnswered(run=run, approval=asked.id, decision="declined", **how))
    replies = [
        SiteReply(**change | {"text": MARKUP}, headline=HEADLINE, values=FIELDS["values"][:2]),
        SiteReply(**change, headline="Save · Order 7", values=FIELDS["values"], outcome="error"),
        SiteReply(**change, outcome="unseen"),
    ]
    events.append(RunEnded(run=run, status="needs_user", answer=f"- Reference: {MARKUP}", replies=replies))
    for name, value in shared_database.items():
        monkeypatch.setenv(name, value)
    with closing(Store(app.home)) as store:
        store.ensure_chat(chat_id := new_id(), "Pay")
        for event in events:
            store.append(chat_id, event)

    chat = await visit(app, f"/thread/{chat_id}", viewport=DESKTOP)
    await expect(chat.page.get_by_role("group", name="Approval")).to_contain_text([*told])
    await chat.sees(f"Reference: {MARKUP}")
    paid, failed, unseen = map(chat.page.get_by_role("region", name="What was changed").locator("li").nth, range(3))
    for shown in (HEADLINE, "shop.example · Sent from the browser.", "was 200.00now 240.00", f"replied: {MARKUP}"):
        await expect(paid).to_contain_text(shown)
    await expect(failed).to_contain_text("answered with an error")
    await expect(failed).not_to_contain_text("replied")
    await expect(unseen).to_contain_text("Click 'Save'shop.example · Pressed, but nothing was seen to leave")
    await expect(failed.get_by_text("Line 20")).to_be_hidden()
    await failed.get_by_text("See the 24 values").click()
    await expect(failed.get_by_text("Line 20")).to_be_visible()
    await is_accessible(chat.page)
    assert not [url for url in chat.requested if "leak" in url]
    assert not chat.errors
