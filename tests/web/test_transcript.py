"""How a run reads, from its events, with no page."""

import re

import pytest

from footwork.core import events as e
from footwork.core.events.messages import Matching
from footwork.web.render.markdown import as_message
from footwork.web.render.plain_words import describe_action, with_spoken_names
from footwork.web.render.transcript import Transcript

TASK = [e.PersonSaid(text="Do it"), e.RunStarted(team="web")]
CLICK = e.ActionDone(tool="click", title="Clicked 'Go'", url="http://a.test/")


def steps(*events, of):
    transcript = Transcript("chat", offers_form=False, starters=["Try me"])
    for event in events:
        transcript.apply(event)
    return [step for step in transcript.step_list.steps.values() if step["type"] == of and step["name"] != "on_message"]


def headings(*events):
    return [step["name"] for step in steps(*events, of="run")]


def said(*events, of):
    return [step["output"].replace("\\", "") for step in steps(*events, of=of)]


def turn(agent, title, **more):
    return e.TurnStarted(agent=agent, title=title, **more)


@pytest.mark.parametrize("status", ["done", "incomplete", "stopped", "failed", "limit", "interrupted", "needs_user"])
def test_only_the_turn_under_way_has_its_title_and_no_heading_claims_a_success(status):
    run = [*TASK, turn("web_surfer", "Working on it"), CLICK, team := turn("drafting", "Drafting the report")]
    run += [turn("travel_agent", "Booking the flight", inside=team.id), e.AgentSaid(text="No seats.")]
    assert headings(*run) == [
        "Worked in the browser · 1 step",
        "Drafting: Drafting the report",
        "Travel agent: Booking the flight",
    ]
    last = "Replied" if status in ("done", "incomplete", "limit") else "Did not finish"
    ended = headings(*run, e.RunEnded(status=status, answer="So."))
    assert ended == ["Worked in the browser · 1 step", "Worked as a team", f"Travel agent: {last}"]


def test_a_question_ends_the_turn_and_a_routine_keeps_its_name():
    asked = e.QuestionAsked(text="Right?", plan=["Look"])
    assert headings(*TASK, turn("verifier", "Planning"), asked) == ["Made a plan"]
    end = e.RunEnded(status="done", answer="Done.")
    assert headings(*TASK, turn("routine", "Parking permit"), CLICK, end) == ["Routine: Parking permit · 1 step"]
    recording = e.RunStarted(team="web", job=e.Job(kind="recording", title="Record"))
    assert headings(recording, turn("routine", "Recording"), CLICK, end) == ["Recorded your steps · 1 step"]


def test_code_is_folded_behind_what_it_did():
    ran = [e.CodeRan(language="python", code="go()", output="Traceback", ok=ok) for ok in (False, True)]
    code = steps(*TASK, turn("executor", "Running the code"), *ran, e.FileSaved(name="sums.csv"), of="embedding")
    assert [(step["name"], step["defaultOpen"]) for step in code] == [
        ("The code did not work", False),
        ("The code made sums.csv", False),
    ]


@pytest.mark.parametrize(
    ("about", "press", "line"),
    [
        ({"plan": ["Look"]}, {"plan": ["Look"]}, "You approved the plan."),
        ({"go_on": "That is all"}, {"nothing_to_add": True}, "You chose “That is all”."),
        ({"choices": ["For the model"]}, {}, "You chose “For the model”."),
        ({"matching": Matching(inputs=[], first_row={}, columns={}, fixed={})}, {}, "You chose the columns."),
        ({"need": e.PageNeed(kind="code", origin="a.test")}, {}, "You gave a code for a.test privately."),
    ],
)
def test_a_button_is_not_the_persons_message(about, press, line):
    run = [*TASK, e.QuestionAsked(text="Well?", **about), e.PersonSaid(text="For the model", pressed=True, **press)]
    assert (said(*run, of="user_message"), said(*run, of="system_message")) == (["Do it"], [line])


@pytest.mark.parametrize(
    ("events", "line"),
    [
        ([e.ControlChanged(holder="person"), e.PersonSaid(text="I…", pressed=True)], "You handed the browser back."),
        ([e.RunStarted(team="web", continued=True)], "Continued"),
        ([e.RunStarted(team="web", job=e.Job(kind="schedule", title="Price (at 8)"))], "Price (at 8)"),
        ([TASK[0], e.RunStarted(team="web", called_by="Zap")], "Sent by the program “Zap”:\nDo it"),
        ([e.PersonSaid(text="Try me"), TASK[1]], "You chose an example, with this task:\nTry me"),
        ([TASK[0], e.RunStarted(team="web", tour="shop")], "You chose a tour, with this task:\nDo it"),
    ],
)
def test_nor_is_what_footwork_or_a_program_started(events, line):
    assert (said(*events, of="user_message"), said(*events, of="system_message")) == ([], [line])


def test_a_tool_is_named_in_words_with_its_data_in_a_block():
    used = e.ActionDone(tool="find_orders", title="Used find_orders (top_n: 3)", detail='[{"id": 1}]')
    assert describe_action(used) == ("Used “Find orders”", '```details\ntop_n: 3\n\n[{"id": 1}]\n```')
    stopped = e.ActionDone(tool="send", title="Stopped while using send", detail="It may have happened", ok=False)
    assert describe_action(stopped) == ("Stopped while using “Send”", "It may have happened")


def test_agents_names_are_spoken_but_not_in_code_or_paths():
    text = "web_surfer looks, then the order_clerk. Ask `web_surfer`. See a/web_surfer.md\n```\nweb_surfer\n```"
    assert with_spoken_names(text, ["order_clerk"]) == (
        "The browser looks, then the order clerk. Ask the browser. See a/web_surfer.md\n```\nweb_surfer\n```"
    )


@pytest.mark.parametrize(
    ("text", "blocks"),
    [
        ('Found:\n{"a": [1,\n2]}\nThat is it.', ['{"a": [1,\n2]}']),
        ('[{"a": "still being writ', ['[{"a": "still being writ']),
        ('```\n{"a": 1}\n```', ['{"a": 1}']),
        ('Send {"a": 1} to it [1], or [["b"]](http://a.test).', []),
    ],
)
def test_raw_data_is_marked_for_folding(text, blocks):
    assert re.findall(r"```json\n(.*?)\n```", as_message(text), re.DOTALL) == blocks
