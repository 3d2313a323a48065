"""What a message, a button and a rule do to a card that waits."""

import asyncio
import json

import pytest

from footwork.core.event_wording import describe_answer
from footwork.core.events import EVENT, ApprovalAnswered, PersonSaid, new_id
from footwork.runs.approvals import OnlyAgreedError, only_agrees
from footwork.store.errors import DiskFullError
from tests.support.cards import SHAPE, full_card
from tests.support.driving import open_chat
from tests.support.moves import conclude, until


async def waiting(chat, **fields):
    await chat.name_after("Pay")
    asking = asyncio.create_task(chat.approvals.approves(card := full_card(**fields)))
    await until(lambda: chat.approvals.pending)
    return card, asking


async def rule_in(chat):
    await chat.oversight.site_rules.refresh(SHAPE)
    return chat.oversight.site_rules.about(SHAPE)


def test_only_a_message_that_does_nothing_but_agree_counts_as_agreeing():
    agreeing = ["yes", "Y", "OK!", "ok?", "Approve", "go ahead", "Yes please, send it.", "that's fine", "Ja, bitte"]
    agreeing += ["oui", "D’accord", "Sí", "да", "好的。", "👍🏽", "ok👍", "looks good, thanks"]
    others = ["no", "yes but make it 200", "don't send it", "not ok", "Approve of Bea instead", "go back", "please"]
    others += ["", "ok stop", "nein", "pay 200", "do not"]
    assert [each for each in agreeing + others if only_agrees(each)] == agreeing


async def test_agreeing_keeps_the_card_and_whatever_else_ends_it_is_noted(start, model):
    driver = start()
    chat = driver.chat
    card, asking = await waiting(chat)
    with pytest.raises(OnlyAgreedError):
        await chat.say("ok")
    assert (chat.approvals.pending, chat.run, driver.seen(PersonSaid)) == (card, None, [])
    chat.approvals.answer(card.id, "declined")
    assert not await asking

    model.answer_with(*conclude("Fine."))
    for instead in (chat.stop, chat.take_over, lambda: driver.do("Yes, but 200"), lambda: chat.stop(closing=True)):
        _, asking = await waiting(chat)
        await instead()
        assert not await asking
    await chat.log.stored()
    answers = driver.seen(ApprovalAnswered)
    assert [each.cause for each in answers] == [None, "stop", "take_over", "message", None]
    before_causes = EVENT.validate_json(json.dumps(answers[1].model_dump(mode="json", exclude={"cause"})))
    said = [describe_answer(card, each) for each in (*answers, before_causes)]
    assert ["You declined" in each for each in said] == [True] + [False] * 5


async def test_a_rule_holds_in_its_owners_chats_until_it_is_taken_back(start, monkeypatch):
    driver = start()
    chat, chats, rows = driver.chat, driver.chats, driver.chats.store.site_rules()
    other, anothers = open_chat(chats, new_id()), open_chat(chats.hub.chats_of("bob"), new_id())
    # As another process would hold it.
    twin = await chats.open_for_worker(chat.log.chat_id, print, approves_writes=False)

    async def call_it_harmless(**fields):
        card, asking = await waiting(chat, **fields)
        chat.approvals.answer(card.id, "harmless")
        assert await asking
        return driver.seen(ApprovalAnswered)[-1].decision

    assert (await call_it_harmless(shapes=[]), rows.letting_pass()) == ("approved", [])
    assert await call_it_harmless() == "harmless"
    assert [await rule_in(each) for each in (chat, other, anothers)] == ["harmless"] * 2 + [None]
    assert [each.how for each in chats.store.ledger.approved()] == ["card", "harmless"]

    rows.delete(rows.letting_pass()[0].id)
    await twin.log.catch_up()
    reopened = await chats.open_for_worker(chat.log.chat_id, print, approves_writes=False)
    assert [await rule_in(each) for each in (chat, other, twin, reopened)] == [None] * 4

    chat.log.secrets.add("correct horse")
    chat.oversight.site_rules.keep(SHAPE.model_copy(update={"words": "POST /correct%20horse"}), "read")
    await chat.log.stored()
    assert "horse" not in rows.letting_pass()[0].words

    def fail(*_):
        raise DiskFullError

    for name in ("about", "keep"):
        monkeypatch.setattr(type(rows), name, fail)
    assert await call_it_harmless() == "harmless"
    assert await rule_in(chat) is None
