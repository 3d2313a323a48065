"""Approval cards and plans, in the real chat."""

import re
from datetime import date

from playwright.async_api import expect

from footwork.models.scripted import act, call, say
from tests.support.axe import is_accessible
from tests.support.moves import click, conclude, go


def books(practice, *names):
    """Tries each name in turn, for as long as it is declined."""

    def script(shown):
        shown = yield go(f"{practice.url}/book")
        shown = yield act(
            call("select", ref=shown.ref("combobox", "Walk"), option="Lakeside Loop"),
            call("type", ref=shown.ref(r"\w+", "Date"), text=f"{date.today().year + 1}-05-01"),
        )
        for name in names:
            shown = yield act(call("type", ref=shown.ref("textbox", "Name"), text=name))
            shown = yield click(shown, "button", "Book this walk")
        yield from conclude("That is all.")

    return script


def waiting_card(chat):
    return chat.page.locator('.footwork-card[data-waiting="true"]')


async def test_decline_keeps_the_form_and_approve_sends_it_once_even_after_a_reload(chat, model, practice):
    model.play(books(practice, "<b>Wrong</b> ![x](y)", "Right"))
    await chat.send(f"Book a walk at {practice.url}")
    card = waiting_card(chat)
    for shown in (practice.url, "Book this walk", "Name<b>Wrong</b> ![x](y)", "WalkLakeside Loop"):
        await expect(card).to_contain_text(shown)
    await expect(chat.messages.last.locator("img.inline-image")).to_be_visible()
    await expect(card.get_by_role("button", name="Approve")).to_be_in_viewport()
    await card.get_by_role("button", name="Decline").click()
    await expect(card).to_contain_text("NameRight")
    await is_accessible(chat.page)
    assert practice.bookings == []

    await chat.reload()
    await chat.sees("You declined this")
    await card.get_by_role("button", name="Approve").dblclick()
    await chat.sees("That is all.")
    assert [(booking.name, booking.walk) for booking in practice.bookings] == [("Right", "Lakeside Loop")]
    await expect(card).to_have_count(0)


async def test_a_typed_reply_declines_and_steers_and_stop_declines_too(chat, model, practice):
    model.play(books(practice, "Ann", "Bea"))
    await chat.send(f"Book a walk at {practice.url}")
    await expect(waiting_card(chat)).to_contain_text("Ann")
    asked = len(model.requests)
    await chat.send("Approve of Bea instead")
    await expect(waiting_card(chat)).to_contain_text("Bea")
    assert model.requests[asked].latest_request == "Approve of Bea instead"
    assert "declined" in model.requests[asked].results
    await chat.stop.click()
    await chat.sees("Stopped.")
    await chat.sees("You wrote a message instead of approving")
    await chat.sees("The task was stopped before you answered")
    await expect(chat.page.get_by_text("You declined")).to_have_count(0)
    await expect(chat.page.get_by_text("It may have happened")).to_have_count(0)
    await expect(waiting_card(chat)).to_have_count(0)
    assert practice.bookings == []


async def test_allowing_a_site_lasts_for_one_task(chat, model, practice):
    def fills_the_basket(times):
        def script(shown):
            for _ in range(times):
                shown = yield go(f"{practice.url}/shop/summit-flask")
                shown = yield click(shown, "button", "Add to basket")
            yield from conclude(shown.search(r"Basket \(\d+\)")[0])

        return script

    model.play(fills_the_basket(2))
    await chat.send(f"Get two flasks at {practice.url}")
    await chat.page.get_by_role("button", name="Allow on this site for this task").click()
    await chat.sees("Basket (2)")

    model.play(fills_the_basket(1))
    await chat.send("And another")
    await waiting_card(chat).get_by_role("button", name="Approve").click()
    await chat.sees("Basket (3)")


async def test_a_plan_is_edited_approved_and_ticked_off(chat, model, practice):
    model.answer_with(
        act(call("propose_plan", steps=["Open the shop", "Buy everything"])),
        act(call("navigate", url=practice.url)),
        act(call("tick", step=1)),
        say("Seen."),
        act(call("finish", answer="I only looked.")),
    )
    await chat.page.get_by_role("button", name="Plan first").click()
    await expect(chat.page.get_by_role("button", name="Plan first", pressed=True)).to_be_visible()
    await chat.send(f"Go shopping at {practice.url}")
    await chat.sees("Here is my plan")
    await is_accessible(chat.page)
    await chat.reload()
    await expect(chat.page.get_by_label("The plan")).to_have_value(re.compile(r"^1\. .+\n2\. "))
    await chat.page.get_by_label("The plan").fill("1. Open the shop\n\nBuy nothing")
    await chat.page.get_by_role("button", name="Approve").click()
    await chat.sees("I only looked.")
    await chat.sees("☑ Open the shop\n☐ Buy nothing")
    assert "1. Open the shop\n2. Buy nothing" in model.requests[1].page
