import asyncio
import re
import threading

from footwork.core.events import ActionDone, ApprovalAsked, Notice, TurnStarted
from footwork.models.scripted import act, call, say
from footwork.web.render.transcript import Transcript
from tests.support.model_server import Hang, HttpError, Paused
from tests.support.moves import click, finish, go, until


def send(*urls, **more):
    errands = [{"url": url, "task": f"Errand {number}"} for number, url in enumerate(urls, 1)]
    return act(call("side_by_side", errands=errands, **more))


def cast(model, lead, *errands):
    """The lead's and verifier's replies in order, and a function for each errand."""
    lead = iter(lead)

    def respond(shown):
        errand = re.search(r"report in plain text: Errand (\d)", shown.text)
        return errands[int(errand[1]) - 1](shown) if errand else next(lead)

    model.respond_with(respond)


async def test_surfers_work_at_once_in_their_own_pages_and_their_steps_are_grouped(start, model, practice):
    together = threading.Barrier(2, timeout=60)

    def errand(link):
        def move(shown):
            assert "side_by_side" not in shown.tool_names
            together.wait()
            if shown.results:
                return say(f"I saw {shown.search(r'http://[^ ]+?(/[a-z]+)')[1]}")
            return click(shown, "link", link)

        return move

    cast(model, [send(practice.url, practice.url), finish("Both.")], errand("Shop"), errand("Articles"))
    chat = start()
    ended = await chat.do("Compare")
    assert (ended.answer, ended.totals.steps, ended.totals.model_calls) == ("Both.", 4, 6)
    assert re.search(r"Errand 1\nI saw /shop", model.requests[-1].text)
    assert re.search(r"Errand 2\nI saw /articles", model.requests[-1].text)
    assert not chat.chat.page.exists

    transcript = Transcript(chat.chat.log.chat_id, offers_form=False)
    for event in chat.chat.history():
        transcript.apply(event)
    steps = transcript.sheet.steps
    clicks = {step["name"]: steps[step["parentId"]]["name"] for step in steps.values() if "Clicked" in step["name"]}
    assert clicks == {
        "Clicked 'Shop'": "127.0.0.1: Errand 1 · 2 steps",
        "Clicked 'Articles'": "127.0.0.1: Errand 2 · 2 steps",
    }


async def test_the_guards_hold_and_the_chats_cookies_go_along(start, model, practice, site):
    def buy(shown):
        return say(shown.results) if shown.results else click(shown, "button", "Add to basket")

    def fail(_):
        return HttpError(400, "No.")

    lantern = f"{practice.url}/shop/ember-lantern"
    lead = [go(practice.url), send(lantern, site.url, "file:///etc/passwd", go_on=True), say("Done."), finish("Ok")]
    cast(model, lead, buy, lambda _: say("It did not open."), fail)
    chat = start()
    chat.decide("declined")
    lent = []

    async def note_cookies(context):
        lent.append([cookie["name"] for cookie in await context.cookies()])

    chat.chat.browser.context_hooks.append(
        lambda context: context.add_cookies([{"name": "mine", "value": "1", "url": practice.url}])
    )
    chat.chat.browser.hooks_beside.append(note_cookies)
    assert (await chat.do("Go")).status == "done"
    assert "address" in [asked.kind for asked in chat.seen(ApprovalAsked)]
    assert not site.received
    assert lent
    assert all("mine" in names for names in lent)
    assert sorted(action.ok for action in chat.seen(ActionDone) if action.tool == "navigate") == [0, 0, 1, 1]
    assert "navigate" in model.requests[-2].tool_names


async def test_stop_ends_them_all_closes_their_pages_and_keeps_what_was_reported(start, model, practice, pool):
    lead = [send(practice.url, practice.url), say("Going on."), finish("Ok")]
    cast(model, lead, lambda _: say("It costs $5."), lambda _: Hang())
    chat = start()
    contexts = set((await pool._running_browser()).contexts)
    await chat.chat.say("Compare")
    await until(lambda: len(model.requests) == 3 and "It costs $5." in [getattr(e, "text", "") for e in chat.events])
    await asyncio.wait_for(chat.chat.take_over(), 30)
    await chat.chat.stop()
    await until(model.hung_up.is_set)
    assert set((await pool._running_browser()).contexts) <= contexts
    await chat.chat.resume()
    await chat.ended()
    assert "Errand 1\nIt costs $5." in model.requests[3].text
    assert "Errand 2\nI was cut off." in model.requests[3].text


async def test_they_share_the_runs_limit_on_steps(start, model, practice):
    def wander(shown):
        return click(shown, "link", "Articles" if "/shop" in shown.page[:300] else "Shop")

    cast(model, [send(practice.url, practice.url), finish("So far.")], wander, wander)
    chat = start(max_steps=4)
    ended = await chat.do("Wander")
    assert ended.status == "limit"
    # Each may have one action under way as the limit is reached.
    assert ended.totals.steps in (4, 5)
    assert len([turn for turn in chat.seen(TurnStarted) if turn.lane]) == 2


async def test_one_surfers_reply_does_not_cut_off_anothers(start, model, practice):
    def heard(text):
        return any(getattr(event, "text", "") == text for event in chat.events)

    first_may_end, second_may_end = threading.Event(), threading.Event()

    def second(_):
        while len(model.requests) < 3:
            first_may_end.wait(0.01)
        threading.Timer(0.3, first_may_end.set).start()
        return Paused(say("Second report"), second_may_end)

    lead = [send(practice.url, practice.url), finish("Both.")]
    cast(model, lead, lambda _: Paused(say("First report"), first_may_end), second)
    chat = start()
    await chat.chat.say("Compare")
    await until(lambda: heard("First report"))
    second_may_end.set()
    await chat.ended()
    assert heard("Second report")
    assert not chat.seen(Notice)
