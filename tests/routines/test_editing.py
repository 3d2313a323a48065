"""The editor's changes, its pictures, and pointing at a control."""

import pytest

from footwork.core.errors import FootworkError
from footwork.demo.tours import TOURS
from footwork.policy.practice_site import PRACTICE_SITE
from footwork.routines.editing.changes import Changes, as_it_is, changed, with_options, with_step, without_question
from footwork.routines.editing.pictures import Pictures
from footwork.routines.editing.pointing import Pointer, job_to_step, way_to
from footwork.routines.file_format import DECIDED
from footwork.routines.record.save import read_routine
from footwork.routines.replay.work import begin_routine

FILE = """\
version: 2
name: Close
inputs:
- {name: Customer, example: Ada Byron}
- {name: Reason, example: Moved, kind: choice, options: [Moved, Other]}
- {name: Tell, example: 'yes', kind: tick}
outputs:
- {name: Ticket}
steps:
- {do: open, value: 'SITE/list'}
- {do: click, role: button, label: Edit, near: '{{customer}}'}
- {do: choose, role: combobox, label: Reason, value: '{{Reason}}'}
- {do: tick, role: checkbox, label: Tell, value: '{{Tell}}'}
- {do: click, role: button, label: Save, writes: true, gives_file: true, says: '{{Customer}} left {{*}}'}
- {do: read, label: Ticket, value: Ticket}
"""


def edited(routine, inputs={}, steps={}):  # noqa: B006
    form = as_it_is(routine).model_dump()
    for part, changes in (("inputs", inputs), ("steps", steps)):
        for place, fields in changes.items():
            form[part][place] |= fields
    return changed(routine, Changes.model_validate(form))


def test_the_form_changes_only_what_it_knows_and_explains_mistakes():
    routine = read_routine(FILE)
    assert edited(routine) == routine

    swapped = {0: {"name": " Reason "}, 1: {"name": "Customer", "default": "Other"}}
    after = edited(routine, swapped, {2: {"optional": True}, 3: {"removed": True}, 5: {"removed": True}})
    assert [(each.name, each.default, each.options) for each in after.inputs] == [
        ("Reason", None, []),
        ("Customer", "Other", ["Moved", "Other"]),
    ]
    assert (after.steps[1].near, after.steps[2].value, after.steps[2].optional) == ("{{Reason}}", "{{Customer}}", True)
    assert after.steps[3] == routine.steps[4].model_copy(update={"says": "{{Reason}} left {{*}}"})
    assert not after.outputs

    deciding = edited(routine, steps={2: {"decide": " Which fits? "}})
    assert (deciding.steps[2].decide, deciding.inputs[1].default) == ("Which fits?", DECIDED)
    cleared = edited(deciding, steps={2: {"decide": ""}})
    assert (cleared.steps, cleared.inputs) == (routine.steps, routine.inputs)
    with pytest.raises(FootworkError, match="its step has no question"):
        cleared.complete(routine.examples | {"Reason": DECIDED})
    assert edited(routine, steps={1: {"decide": "Who?"}}) == routine

    odd = read_routine(
        FILE.replace("Reason", "Days = nights").replace("example: Moved, kind: choice", "example: 01/02/2026")
    )
    with pytest.raises(FootworkError, match="day or the month"):
        edited(odd, {1: {"default": "yesterday"}})
    with pytest.raises(FootworkError, match="not one day"):
        edited(odd, {1: {"default": "last week", "written": "DD/MM/YYYY"}})
    assert edited(odd, {1: {"default": "yesterday", "written": "DD/MM/YYYY"}}).inputs[1].written == "DD/MM/YYYY"

    for inputs, steps, why in [
        ({0: {"name": " * "}}, {}, "Give this value a name"),
        ({0: {"name": "a=b"}}, {}, "cannot have “=”"),
        ({0: {"name": "The Pick"}}, {}, "what the AI model's pick is called"),
        ({2: {"name": "CUSTOMER:"}}, {}, "Another value is called “Customer”"),
        ({2: {"default": "perhaps"}}, {}, "write yes or no"),
        ({}, {0: {"removed": True}}, "first step opens the site"),
        ({}, {1: {"optional": True}}, "Step 2 cannot be skipped"),
        ({}, {4: {"optional": True}}, "Step 5 cannot be skipped"),
    ]:
        with pytest.raises(FootworkError, match=why):
            edited(routine, inputs, steps)


async def test_pointing_keeps_the_record_and_sends_nothing(start, site):
    rows = "".join(f"<tr><td>{name}<td><button>Change</button>" for name in ("Bo Diddley", "Ada Byron"))
    site.page("/list", f"<input type=password aria-label=Pin><div style='height:900px'></div><table>{rows}</table>")
    routine, driver = read_routine(FILE.replace("SITE", site.url)), start()
    assert way_to(routine, 5) is None
    with pytest.raises(FootworkError, match="no longer open"):
        Pointer(driver.chat, driver.chats.settings, routine, 1)

    await driver.chat.begin(job_to_step(routine, 1, routine.examples))
    assert (await driver.ended()).status == "done"
    pointer = Pointer(driver.chat, driver.chats.settings, routine, 1)
    assert ((top := await pointer.show()).controls, top.goes_down) == ([], True)
    other, own = (await pointer.show("down")).controls
    with pytest.raises(FootworkError, match="goes by customer, which is “Ada Byron”"):
        await pointer.point_at(other.ref)
    with pytest.raises(FootworkError, match="page has changed"):
        await pointer.point_at("e999")
    step = (await pointer.point_at(own.ref)).step
    assert (step.label, step.near) == ("Change", "{{customer}}")

    site.page("/list", "<label>Why <select><option>Moved<option>Died</select></label><input aria-label=Note>")
    routine = edited(routine, steps={1: {"removed": True}, 3: {"removed": True}})
    await driver.chat.begin(job_to_step(routine, 1, routine.examples))
    await driver.ended()
    pointer = Pointer(driver.chat, driver.chats.settings, routine, 1)
    [only] = (await pointer.show()).controls
    pointed = await pointer.point_at(only.ref)
    mended = with_options(with_step(routine, 1, pointed.step), pointed.step, pointed.options)
    assert (mended.steps[1].label, mended.inputs[1].options) == ("Why", ["Moved", "Died"])
    typing = with_step(routine, 1, pointed.step.model_copy(update={"do": "type"}))
    assert "Note" in [
        each.name for each in (await Pointer(driver.chat, driver.chats.settings, typing, 1).show()).controls
    ]

    # A step that decides goes on picking from the whole list, unless it is told to keep to one.
    site.page("/list", f"<table class=new>{rows}</table>")
    picking = "{do: click, role: link, among: 'ul > li / a:1', one_of: 9, decide: The oldest}"
    routine = read_routine(f"name: A\nsteps: [{{do: open, value: '{site.url}/list'}}, {picking}]")
    await driver.chat.begin(job_to_step(routine, 1, {}))
    await driver.ended()
    pointer = Pointer(driver.chat, driver.chats.settings, routine, 1)
    ref = (await pointer.show()).controls[0].ref
    step = (await pointer.point_at(ref)).step
    assert (step.role, step.label, step.near, step.one_of) == ("button", "Change", "", 2)
    assert step.among.startswith("table.new")
    with pytest.raises(FootworkError, match="cannot tell which to take"):
        without_question(routine, 1)
    step = without_question(with_step(routine, 1, (await pointer.point_at(ref, always=True)).step), 1).steps[1]
    assert (step.near, step.decide, step.among) == ("Bo Diddley", "", "")
    assert {each.method for each in site.received} == {"GET"}


async def test_a_tour_is_scheduled_with_no_model_keeps_its_pictures_and_runs_again(start, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    monkeypatch.delenv("FOOTWORK_MODEL")
    monkeypatch.setattr("footwork.runs.model_selection._TOUR_SECONDS_PER_WORD", 0)
    driver = start()
    chats, chat = driver.chats, driver.chat
    driver.decide("approved")
    await chat.say(next(tour for tour in TOURS if "Waterfall" in tour.request).request)
    await driver.asked()
    await driver.do("3")
    await driver.do("do this every weekday at 8 UTC")
    routine = chats.library.load("Book the Waterfall Trail")
    assert [each.plan.inputs["Number of people"] for each in chats.schedules.all()] == ["3"]
    assert (routine.sites, [each.name for each in routine.outputs]) == (
        [PRACTICE_SITE],
        ["Booking reference", "Starts at", "Total"],
    )

    chat.log.files.delete()
    assert all(picture and len(picture) < 40_000 for picture in Pictures(chats.library).of(routine))

    values = routine.examples | {"Number of people": "2", "Add a packed lunch": "no"}
    await begin_routine(chat, routine, values, {})
    assert (await driver.ended()).outputs["Total"] == "$50"


def test_later_steps_keep_to_their_pick_and_code_keeps_its_braces():
    routine = read_routine("""\
name: Buy
id: lasting
inputs: [{name: Shelf}]
outputs: [{name: Sum}]
steps:
- {do: open, value: 'https://shop.example/'}
- {do: click, role: link, label: Aisle 1, one_of: 3, among: 'ul > li / a:1', picked: Aisle 1}
- {do: click, role: link, label: Lamp, shows: Aisle 1, decide: 'The cheapest on {{Shelf}}?'}
- {do: click, role: button, label: Buy, near: '{{The pick}}'}
- {do: code, code: 'print(f"{{Shelf}}")', takes: 'Shelf={{Shelf}}', value: Sum}
""")
    after = edited(routine, {0: {"name": "Aisle"}}, {1: {"decide": "Which has lamps?"}})
    assert (after.id, after.steps[2].decide) == ("lasting", "The cheapest on {{Aisle}}?")
    assert (after.steps[1].label, after.steps[2].shows) == ("", "{{The pick}}")
    assert (after.steps[3].near, after.outputs[-1].name) == ("{{The pick 2}}", "Sum")
    assert (after.steps[4].code, after.steps[4].takes) == ('print(f"{{Shelf}}")', "Shelf={{Aisle}}")
    with pytest.raises(FootworkError, match="Step 4 goes by what the AI model picks in step 3"):
        edited(routine, steps={2: {"decide": ""}})
    reading = routine.steps[2].model_copy(update={"do": "read", "role": "cell", "value": "Sum"})
    assert len(way_to(with_step(routine, 2, reading), 4).steps) == 4
