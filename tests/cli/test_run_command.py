import json
import os
import signal
import subprocess
import sys

import pytest

from footwork.core.settings import BUNDLE
from footwork.models.scripted import say
from tests.support.cards import SHAPE
from tests.support.forking import start_footwork
from tests.support.model_server import Hang
from tests.support.moves import ask, click, conclude, finish, go
from tests.support.site import serve

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and a pseudo-terminal")
# The browser is started ahead of need, which only slows a test that opens no page.
NO_BROWSER = {"FOOTWORK_BROWSER": "no-such-browser"}


@pytest.fixture
def launch(model, tmp_path):
    def start(*arguments, stdin=subprocess.DEVNULL, **env):
        env = {**os.environ, **model.env, "FOOTWORK_HOME": str(tmp_path / "home"), **env}
        return start_footwork(["run", *arguments], env=env, cwd=tmp_path, stdin=stdin)

    return start


def outcome(process):
    printed, complaints = process.communicate()
    assert "Traceback" not in complaints
    events = [json.loads(line) for line in printed.splitlines()]
    assert {"run", "status", "answer", "files", "sources"} <= events[-1].keys()
    assert (process.returncode == 0) == (events[-1]["status"] == "done")
    return events[-1], events


def test_json_gives_one_event_a_line_and_writes_nothing_in_the_current_folder(launch, model, practice, tmp_path):
    model.answer_with(go(practice.url), *conclude("Geöffnet ✓"))
    last, events = outcome(launch(f"Open {practice.url}", "--json", PYTHONIOENCODING="ascii"))
    assert (last["status"], last["answer"]) == ("done", "Geöffnet ✓")
    assert [event["tool"] for event in events if event["type"] == "action_done"] == ["navigate"]
    assert [path.name for path in tmp_path.iterdir()] == ["home"]


def test_plain_output_is_the_answer_alone_with_no_terminal_commands(launch, model):
    model.answer_with(*conclude("It is \x1b[2Jfine."))
    printed, progress = launch("Is it fine?").communicate()
    assert printed == "It is [2Jfine.\n"
    assert "tokens" in progress
    assert "0 steps" not in progress


def test_with_no_terminal_a_question_ends_the_run(launch, model):
    model.answer_with(say("Where?"), ask("Where to?"))
    last, _ = outcome(launch("Book a flight", "--json", **NO_BROWSER))
    assert (last["status"], last["answer"]) == ("needs_user", "Where to?")


@posix_only
def test_in_a_terminal_a_question_is_answered_there(launch, model):
    model.answer_with(say("Where?"), ask("Where to?"), *conclude("Booked."))
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"\nLisbon\n")
    last, _ = outcome(launch("Book a flight", "--json", stdin=terminal, **NO_BROWSER))
    os.close(keyboard)
    os.close(terminal)
    assert last["status"] == "done"
    assert model.requests[2].latest_request == "Lisbon"


@posix_only
def test_ctrl_c_stops_the_run(launch, model):
    def interrupt(_):
        process.send_signal(signal.SIGINT)
        return Hang()

    model.respond_with(interrupt)
    process = launch("Wait", "--json")
    assert outcome(process)[0]["status"] == "stopped"


@pytest.mark.parametrize(
    ("arguments", "env", "cause"),
    [
        (["Go"], {"FOOTWORK_MODEL": "", "OPENAI_API_KEY": ""}, "No AI model is set"),
        (["Go"], {"FOOTWORK_MAX_STEPS": "many"}, "FOOTWORK_MAX_STEPS cannot be 'many'"),
        (["Go", "--team", "chess"], {}, "no team named 'chess'"),
        (["Go", "--file", "gone.txt"], {}, "'gone.txt' could not be opened"),
        ([" "], {}, "empty"),
    ],
)
def test_bad_input_names_its_cause(launch, model, arguments, env, cause):
    last, _ = outcome(launch(*arguments, "--json", **env, **NO_BROWSER))
    assert last["status"] == "failed"
    assert cause in last["answer"]
    assert model.requests == []


def test_it_does_not_import_chainlit():
    check = "import sys, footwork.cli.main, footwork.cli.run; sys.exit('chainlit' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def adds_a_flask(practice):
    def script(shown):
        shown = yield go(f"{practice.url}/shop/summit-flask")
        shown = yield click(shown, "button", "Add to basket")
        yield from conclude(shown.search(r"Basket \(\d+\)")[0])

    return script


def test_with_no_terminal_a_write_ends_the_run_and_shows_its_values(launch, model, practice):
    model.play(adds_a_flask(practice))
    last, _ = outcome(launch(f"Add a flask at {practice.url}", "--json"))
    assert last["status"] == "needs_user"
    assert "Quantity: 1" in last["answer"]
    assert len(model.requests) == 2


def test_yes_approves_writes(launch, model, practice):
    model.play(adds_a_flask(practice))
    assert outcome(launch(f"Add a flask at {practice.url}", "--json", "--yes"))[0]["answer"] == "Basket (1)"


def test_yes_opens_no_private_host(launch, model):
    with serve() as private:
        model.answer_with(go(private.url))
        last, _ = outcome(launch("Look around", "--json", "--yes"))
    assert (last["status"], private.received) == ("needs_user", [])
    assert private.url in last["answer"]


@posix_only
def test_in_a_terminal_a_write_is_approved_there(launch, model, practice):
    model.play(adds_a_flask(practice))
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"Y\n")
    last, _ = outcome(launch(f"Add a flask at {practice.url}", "--json", stdin=terminal))
    os.close(keyboard)
    os.close(terminal)
    assert last["answer"] == "Basket (1)"


@posix_only
def test_in_a_terminal_agreeing_keeps_the_card_and_h_makes_a_rule(model, practice, tmp_path):
    model.play(adds_a_flask(practice))
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"go ahead\nh\n")
    env = {**os.environ, **model.env, "FOOTWORK_HOME": str(tmp_path)}
    command = [sys.executable, "-m", "tests.support.cards", "run", f"Add a flask at {practice.url}"]
    ran = subprocess.run(command, env=env, cwd=BUNDLE, stdin=terminal, capture_output=True, encoding="utf-8")
    os.close(keyboard)
    os.close(terminal)
    assert ran.stdout == "Basket (1)\n"
    assert all(words in ran.stderr for words in ("To go ahead, type y.", "h says “This changes nothing", "You said"))
    assert SHAPE.words in start_footwork(["rules", "list"], env=env).communicate()[0]


@posix_only
def test_in_a_terminal_host_code_is_approved_block_by_block_and_an_empty_line_goes_on(launch, model, tmp_path):
    (team := tmp_path / "home" / "agents" / "mine").mkdir(parents=True)
    (team / "p.md").write_text("Code.")
    agents = "[{name: coder, kind: assistant, prompt: p.md}, {name: executor, kind: code_executor}]"
    (team / "team.yaml").write_text(f"title: Mine\nhuman_input: at_end\nagents: {agents}")
    model.answer_with(say("```python\nprint(6 * 7)\n```"), finish("It is done."))
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"a\ny\n\n")
    printed, progress = launch("Multiply", "--team", "mine", stdin=terminal, FOOTWORK_SANDBOX="host").communicate()
    os.close(keyboard)
    os.close(terminal)
    assert printed == "It is done.\n"
    assert progress.count("y approves, n declines; a message") == 2
    assert "  | 42\n" in progress
    assert "Press Enter for “That is all”." in progress
