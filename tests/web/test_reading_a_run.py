"""Every card and a long answer on a phone, in the real chat."""

from contextlib import closing

from playwright.async_api import expect

from footwork.core import events as e
from footwork.core.events.messages import Matching, RowCounts
from footwork.models.scripted import say
from footwork.store.chats import Store
from tests.support.axe import is_accessible
from tests.support.cards import full_card
from tests.support.model_server import Paused
from tests.support.moves import finish

WORD = "Rechnungsempfängeradresszusatzzeile_der_zweiten_Lieferung"
SITE = f"https://{'subdomain' * 6}.example"
ANSWER = "First, 2*3*4 is **24**.\n\n```python\nprint(24)\n```\n\n" + "More.\n\n" * 40 + "The foot."
# What sticks out of the window, unless it is in a box that scrolls sideways.
CUT_OFF = """() => [...document.querySelectorAll(".step *")].filter((part) => {
  if (part.getBoundingClientRect().right <= innerWidth) return false;
  for (let box = part.parentElement; box.closest(".step"); box = box.parentElement)
    if (getComputedStyle(box).overflowX === "auto") return false;
  return true;
}).map((part) => part.outerHTML.slice(0, 120))"""


def every_card():
    table = e.TableHead(header=[WORD] * 4, rows=[[WORD] * 4], total_rows=1, total_columns=4)
    matching = Matching(inputs=[WORD], first_row={"Full name of guest": WORD}, columns={}, fixed={})
    sources = [e.Source(url=f"{SITE}/{WORD}", text=WORD, found=True, title=WORD)]
    changes = [e.SiteReply(url=SITE, action=WORD, text=WORD)]
    cards = [{"plan": [WORD]}, {"choices": [WORD]}, {"go_on": "That is all"}, {"matching": matching}]
    cards += [{"need": e.PageNeed(kind=kind, origin=SITE)} for kind in ("sign_in", "code")]
    cards += [{"need": e.PageNeed(kind="captcha", origin=SITE, turned_away=True)}]
    return [
        e.PersonSaid(text=WORD),
        asked := full_card(),
        e.ApprovalAnswered(approval=asked.id, decision="approved"),
        e.FileSaved(name=f"{WORD}.csv", table=table),
        e.RowsCounted(counts=RowCounts(title=WORD, total=2, done=1, failed=1, problems=[WORD])),
        e.RepairOffered(run="r", routine=WORD, changes=[WORD], before="", after=""),
        e.RunEnded(run="r", status="done", answer=f"|a|b|\n|-|-|\n|{WORD}|{WORD}|", sources=sources, replies=changes),
        *(e.QuestionAsked(text=WORD, **card) for card in cards),
    ]


async def test_cards_fit_a_phone_and_a_long_answer_shows_from_its_start(
    app, visit, model, shared_database, monkeypatch
):
    for name, value in shared_database.items():
        monkeypatch.setenv(name, value)
    with closing(Store(app.home)) as store:
        store.ensure_chat(chat_id := e.new_id(), "Cards")
        for event in every_card():
            store.append(chat_id, event)
    chat = await visit(app, f"/thread/{chat_id}", viewport={"width": 375, "height": 740})
    page = chat.page
    assert (await page.get_by_label(f"Column for {WORD}").bounding_box())["width"] > 240
    await expect(page.get_by_role("button", name="Take over").last).to_be_in_viewport()
    assert await page.evaluate(CUT_OFF) == []

    model.answer_with(say('Found:\n{"total_due": 24}'), finish(ANSWER))
    await chat.send("Work it out")
    start, foot = page.get_by_text("First, 2*3*4 is 24."), page.get_by_text("The foot.")
    await expect(page.get_by_text("(an estimate)")).to_be_attached()
    await expect(start).to_be_in_viewport()
    await expect(page.get_by_text("total_due")).to_be_hidden()
    await expect(page.locator("code.language-python")).to_be_hidden()
    await page.get_by_role("button", name="Show the code").press("Enter")
    await expect(page.locator("code.language-python")).to_be_in_viewport()
    await is_accessible(page)

    await page.mouse.move(200, 300)
    await page.mouse.wheel(0, 5000)
    await expect(foot).to_be_in_viewport()
    await page.set_viewport_size({"width": 375, "height": 800})
    await expect(foot).to_be_in_viewport()

    model.answer_with(later := Paused(say("Again " * 30)), finish("A second answer."))
    await chat.send("Once more")
    await expect(page.get_by_text("Again Again")).to_be_in_viewport()
    await page.mouse.move(200, 300)
    await page.mouse.wheel(0, -900)
    await expect(page.get_by_text("Again Again")).not_to_be_in_viewport()
    later.until.set()
    await chat.sees("A second answer.")
    await expect(page.get_by_text("A second answer.")).not_to_be_in_viewport()
    assert not chat.errors
