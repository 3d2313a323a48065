from footwork.core.events import ApprovalAnswered, RunEnded, RunStarted, SentValue, SiteReply, new_id
from footwork.export.export_run import export_run
from tests.support.cards import FIELDS, HEADLINE, MARKUP, full_card


async def test_a_shared_run_tells_its_cards_and_what_was_changed(start):
    chats, run = start().chats, new_id()
    values = [*FIELDS["values"][:4], SentValue(label="Password", value="new-hunter", old="old-hunter")]
    events = [RunStarted(run=run, team="web")]
    for answer in ({"decision": "harmless"}, {"decision": "declined", "cause": "take_over"}):
        events += [card := full_card(run=run, values=values), ApprovalAnswered(run=run, approval=card.id, **answer)]
    change = SiteReply(url=card.origin, action=card.action, text="", headline=HEADLINE, values=values, outcome="draft")
    chats.store.ensure_chat(chat := new_id(), "Pay")
    for event in (*events, RunEnded(run=run, status="done", answer="Paid.", replies=[change])):
        chats.store.append(chat, event)

    for markdown in (False, True):
        text = (await export_run(chats.store, chats.saved_logins, chats.settings.home, run, markdown=markdown)).text
        receipt = text.partition("What was changed")[2].partition("Steps")[0]
        assert all(words in receipt for words in ("Birch Print", "200", "240", "as a draft", "not shown on the page"))
        assert all(words in text for words in ("Marked as changing nothing", "the person took over"))
        assert not any(words in text for words in ("replied", "Declined", "hunter", MARKUP))
