"""Whole chores in few model calls, and what the end of one may claim."""

import pytest

from footwork.core.events import ActionDone, ApprovalAsked
from footwork.models.scripted import act, call, say
from footwork.teams.opening_address import opening_address
from tests.support.moves import conclude, finish

LIST = """<button onclick="menu.hidden = false">Actions</button>
    <div id=menu role=menu hidden><a role=menuitem href=/new>New customer</a></div>"""
FORM = "<form method=post action=/save><label>Name <input name=name></label><button>Save</button></form>"
NOTHING_SENT = "nothing was sent"


def adding(name):
    return [
        call("click", ref='button "Actions"'),
        call("click", ref='menuitem "New customer"'),
        call("type", ref='textbox "Name"', text=name),
        call("click", ref='button "Save"'),
    ]


@pytest.fixture
def office(site):
    site.page("/", LIST)
    site.page("/new", FORM)
    site.page("/save", f"<p role=status>Customer saved.</p>{LIST}")
    return site


def saved(site):
    return [each.body for each in site.requests_to("/save")]


async def test_two_records_across_pages_take_one_reply_and_the_check(start, model, office):
    model.answer_with(act(*adding("Ada"), *adding("Eve"), call("hand_in")), finish("Both are added."))
    driver = start()
    driver.decide("approved")
    ended = await driver.do(f"Add Ada and Eve at {office.url}/.")
    assert (ended.status, ended.answer, ended.totals.model_calls) == ("done", "Both are added.", 2)
    assert saved(office) == [b"name=Ada", b"name=Eve"]
    assert [card.values[0].value for card in driver.seen(ApprovalAsked)] == ["Ada", "Eve"]
    assert 'button "Actions"' in model.requests[0].page


async def test_a_reply_stops_at_a_refusal_and_at_a_key_for_a_page_that_has_gone(start, model, office):
    office.page("/save", f"<p class=error>That name is taken.</p>{LIST}")
    model.answer_with(
        act(*adding("Ada"), *adding("Eve"), call("hand_in")),
        act(*adding("Ada")[:2], call("press", key="Enter")),
        say("It was refused."),
        act(call("finish", answer="The name is taken.", complete=False)),
    )
    driver = start()
    driver.decide("approved")
    ended = await driver.do(f"Add Ada and Eve at {office.url}")
    assert (ended.status, ended.answer) == ("incomplete", "The name is taken.")
    assert saved(office) == [b"name=Ada"]
    assert "Not run: another page had come." in model.requests[2].results


async def test_the_address_is_not_opened_twice_for_a_model_that_asks_for_it(start, model, office):
    model.answer_with(act(call("navigate", url=f"{office.url}/new")), *conclude("It is a form."))
    assert (await start().do(f"What is at {office.url}/new?")).answer == "It is a form."
    assert len(office.requests_to("/new")) == 1


@pytest.mark.parametrize(
    ("task", "moves"),
    [
        ("Add Ada at {}/new", []),
        ("At {}/new the name is to be Ada", [act(adding("Ada")[2])]),
        ("Add Ada at {}/new", [act(call("save_pdf"), adding("Ada")[2])]),
    ],
    ids=["nothing done", "typed and not saved", "beside a file"],
)
async def test_a_claim_of_a_change_that_never_left_is_corrected(start, model, office, task, moves):
    model.answer_with(*moves, *conclude("Ada is saved."))
    assert NOTHING_SENT in (await start().do(task.format(office.url))).answer
    assert saved(office) == []


async def test_shortened_history_keeps_confirmations_and_the_step_limit_is_foretold(start, model, office):
    looks = (act(*(call("find", text=f"Fact {reply}.{each}") for each in range(3))) for reply in range(21))
    model.answer_with(act(*adding("Ada")), *looks, *conclude("Added."))
    driver = start(max_steps=70)
    driver.decide("approved")
    assert (await driver.do(f"Add Ada at {office.url}")).status == "done"
    last = model.requests[-2]
    assert "Clicked 'Actions'" not in last.text
    assert "Name: Ada" in last.text
    assert 'The site said "Customer saved."' in last.text
    assert "Only 2 steps left" in last.page
    assert "step limit" not in model.requests[5].page


@pytest.mark.parametrize(
    "address",
    ["https://shop.example", "http://10.0.0.5:8080/projects/help-desk/issues/42", "https://a.example/wiki/FrontPage"],
)
def test_a_plain_address_is_opened(address):
    assert opening_address(f"On {address}, count the tickets in list.csv.") == address


@pytest.mark.parametrize(
    "text",
    [
        "https://a.example/list?page=2",
        "https://a.example/r/9f8Kq2xLp0",
        "https://a.example/#access_token=abc",
        "https://a.example/s/123e4567-e89b-12d3-a456-426614174000",
        "https://a.example/unsubscribe",
        "https://a.example/items/3/%64elete",
        "https://a.example/logout",
        "https://ada:secret@a.example/",
        "https://a.example and https://b.example",
        "https://a.example or example.org",
        "Sum up this mail:\n" + "word " * 60 + "\nhttps://a.example\n" + "word " * 60 + "\nThanks",
        "no address",
    ],
)
def test_any_other_is_left_to_the_model(text):
    assert opening_address(text) is None


async def test_a_run_of_fields_is_pictured_once_unless_the_page_answers_one(start, model, site):
    site.page(
        "/",
        """<form method=post action=/save><input aria-label=A name=a><input aria-label=B name=b
        oninput="hint.textContent = 'B is taken'"><input aria-label=C name=c><input aria-label=D name=d>
        <p id=hint></p><button>Save</button></form>""",
    )
    site.page("/save", "<p>Saved")
    typing = [call("type", ref=f'textbox "{name}"', text=name * 2) for name in "ABCD"]
    model.answer_with(act(*typing, call("click", ref='button "Save"'), call("hand_in")), finish("Saved."))
    driver = start()
    driver.decide("approved")
    await driver.do(f"Fill in {site.url}/")
    typed = [step for step in driver.seen(ActionDone) if step.tool == "type"]
    assert [bool(step.screenshot) for step in typed] == [False, True, False, True]
    assert [each.value for each in driver.seen(ApprovalAsked)[0].values[:4]] == ["AA", "BB", "CC", "DD"]
    assert saved(site) == [b"a=AA&b=BB&c=CC&d=DD"]
