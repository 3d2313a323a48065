import asyncio
import json
from datetime import UTC, datetime, timedelta

import pytest

from footwork.core.errors import FootworkError
from footwork.core.events import ModelCalled, new_id
from footwork.models.scripted import say
from footwork.routines.replay.work import begin_routine
from footwork.runs.budget import describe_spend, in_dollars, why_not_to_call
from tests.support.model_faults import Detailed, HttpError

TEAM = {"team.yaml": "title: Talk\nagents: [{name: a, kind: assistant, prompt: a.md}]", "a.md": "Talk."}


def charge(member, dollars, tokens=0, **more):
    member.chats.store.ensure_chat(chat := new_id(), "Earlier")
    call = ModelCalled(model="m", input_tokens=tokens, cached_tokens=0, output_tokens=0, dollars=dollars, **more)
    member.chats.store.append(chat, call)


async def test_a_budget_holds_at_once_across_chats_and_outlasts_them(office, admin, model):
    bob = office.bob
    bob.write_team("talk", TEAM)
    model.respond_with(lambda _: Detailed(say("Hello."), input_tokens=60_000))
    admin("price", "scripted", "10", "0")
    charge(bob, 50, at=datetime.now(UTC) - timedelta(days=32))
    charge(office.ann, 50)
    admin("budget", "1")
    both = [bob.chat("talk"), bob.chat("talk")]
    assert [each.status for each in await asyncio.gather(*(each.do("Hi") for each in both))] == ["done", "done"]
    for each in both:
        await bob.chats.delete(each.chat.log.chat_id)

    ended = await (third := bob.chat("talk")).do("Hi")
    assert (ended.status, len(model.requests)) == ("limit", 2)
    assert "your budget of $1.00 for this month" in ended.answer
    assert describe_spend(bob.chats.store) == "$1.20 of $1.00 this month"

    assert admin("budget", "5", "--user", "bob") == "bob may spend $5.00 a month.\n"
    await third.chat.resume()
    assert (await third.ended()).answer == "Hello."
    rows = [json.loads(line) for line in admin("spend", "--json").splitlines()]
    assert [(row["user"], row["dollars"], row["budget"]) for row in rows] == [
        ("bob", 50, 5),
        ("ann", 50, 1),
        ("bob", 1.8, 5),
    ]
    assert "$1.00" in admin("budget", "default", "--user", "bob")
    assert "any amount" in admin("budget", "none", "--user", "bob")
    assert why_not_to_call(bob.chats.store) is None


async def test_a_retry_is_checked_too(office, admin, model):
    def fail_while_another_chat_spends(_):
        charge(office.bob, 2)
        return HttpError(503, headers={"retry-after": "0"})

    office.bob.write_team("talk", TEAM)
    admin("budget", "1")
    model.respond_with(fail_while_another_chat_spends)
    assert ((await office.bob.chat("talk").do("Hi")).status, len(model.requests)) == ("limit", 1)


async def test_a_routine_needs_no_budget_until_it_needs_a_repair(office, admin, model, site):
    routine, driver = office.ann.write_routine(site), office.ann.chat()
    admin("budget", "0")
    driver.decide("approved")
    await begin_routine(driver.chat, routine, {}, {})
    assert (await driver.ended()).status == "done"
    site.page("/form", "<label>Surname <input></label>")
    await begin_routine(driver.chat, routine, {}, {})
    assert ((await driver.ended()).status, model.requests) == ("limit", [])


@pytest.mark.parametrize(("tokens", "counted"), [(100_000, "$1.50"), (0, "$0.06")])
def test_a_call_with_no_price_still_counts(office, admin, tokens, counted):
    admin("budget", "0.05")
    charge(office.bob, None, tokens)
    assert describe_spend(office.bob.chats.store).startswith(counted)
    assert "Calls to m came with no price" in why_not_to_call(office.bob.chats.store)
    admin("price", "m", "0", "0")
    assert why_not_to_call(office.bob.chats.store) is None


def test_what_is_no_amount_or_no_user_is_refused(admin, start):
    for words in (["nan"], ["inf"], ["1,5"], ["default"], ["--", "-1"], ["5", "--user", "nobody"]):
        with pytest.raises(FootworkError, match=r"not an amount|no account"):
            admin("budget", *words)
    assert describe_spend(start().chats.store) is None


async def test_the_selector_is_checked_too_and_with_no_accounts(start, admin, model):
    admin("budget", "0")
    ended = await start(selector_model="openai-chat:cheap").do("Hello")
    assert (ended.status, model.requests) == ("limit", [])


def test_half_a_cent_goes_up():
    assert [in_dollars(each) for each in (0.075, 0.074, 1234.125)] == ["$0.08", "$0.07", "$1,234.13"]
