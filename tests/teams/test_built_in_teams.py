import shutil
from pathlib import Path

import pytest

from footwork.core.events import CodeRan, FileSaved, Notice, TurnStarted
from footwork.core.settings import BUNDLE
from footwork.models.scripted import act, call, say
from footwork.runs.inbox import Attachment
from footwork.sandbox.code import Code
from footwork.teams.catalog import Catalog
from footwork.teams.code_blocks import code_in
from tests.support.moves import ask, conclude, finish, go, hand_over, python, until


def test_they_all_load(tmp_path):
    teams, mistakes = Catalog(tmp_path).load_all()
    assert not mistakes
    assert {"web", "code", "quick-code", "report"} <= {team.name for team in teams}
    assert all(team.spec.starters for team in teams)


@pytest.mark.parametrize(
    ("reply", "blocks"),
    [
        ('```Python title\nprint("```")\n```', [Code("python", 'print("```")\n')]),
        (
            "````sh\ncat <<E\n```\nE\n````\r\n~~~py\r\n1\r\n~~~",
            [Code("sh", "cat <<E\n```\nE\n"), Code("python", "1\n")],
        ),
        ("1. Run:\n   ```python\n   if x:\n       y\n   ```", [Code("python", "if x:\n    y\n")]),
        ("```json\n{}\n```\n```\nrm x\n```\n`python` ```python\n\n```python\n```", []),
    ],
)
def test_the_code_that_runs_is_the_code_that_markdown_shows(reply, blocks):
    assert code_in(reply) == blocks


async def test_web_hands_a_sum_to_the_coder_and_follows_up_with_the_surfer(start, model, tmp_path):
    (tmp_path / "o.csv").write_text("Région;Betrag\nNord;1,5\nSüd;2,25\n", encoding="utf-8-sig")

    def script(shown):
        shown = yield hand_over("coder", "Total o.csv")
        assert "Région" in shown.page
        assert "navigate" not in shown.tool_names
        shown = yield python("import pandas\nprint('sum', pandas.read_csv('o.csv', sep=';', decimal=',').Betrag.sum())")
        assert "<untrusted>\nsum 3.75\n</untrusted>" in shown.text
        yield say("It is 3.75.")
        shown = yield act(call("keep_going", todo="Look it up too.", agent="web_surfer"))
        assert "navigate" in shown.tool_names
        shown = yield say("It is right.")
        assert "sum 3.75" in shown.text
        yield finish("3.75")
        yield from conclude("You are welcome.")

    model.play(script)
    chat = start()
    assert (await chat.do("Total it", [Attachment("o.csv", tmp_path / "o.csv")])).answer == "3.75"
    await chat.do("Thanks")
    assert " ".join(chat.speakers) == "web_surfer coder executor coder verifier web_surfer verifier web_surfer verifier"
    assert len(model.requests) == 8


async def test_code_that_a_surfer_quotes_is_not_run(start, model):
    model.answer_with(python("print(1)", "The page shows:"), finish("Done."))
    chat = start()
    await chat.do("Read it")
    assert chat.speakers == ["web_surfer", "verifier"]


async def test_quick_code_mends_its_code_and_offers_its_files(start, model):
    def script(shown):
        shown = yield say("```python\nopen('a.txt', 'w').write('x')\n1/0\n```\n```sh\necho second\n```")
        assert "ZeroDivisionError" in shown.text
        assert "The blocks after that were not run." in shown.text
        shown = yield say("Let me mend that.")
        assert "Your last reply did nothing" in shown.page
        yield python("open('a.txt', 'w').write('right')")
        yield finish("See a.txt")

    model.play(script)
    chat = start("quick-code")
    ended = await chat.do("Make a file")
    assert (ended.status, ended.totals.steps) == ("done", 2)
    assert [ran.ok for ran in chat.seen(CodeRan)] == [False, True]
    assert [saved.name for saved in chat.seen(FileSaved)] == ["a.txt", "a.txt"]
    assert [(path.name, path.read_text()) for path in map(Path, ended.files)] == [("a.txt", "right")]


@pytest.mark.parametrize("answers", [True, False])
async def test_code_that_works_at_the_last_allowed_reply_and_step_may_be_reported(start, model, answers):
    works = say("```sh\ntrue\n```")
    model.answer_with(works, *([] if answers else [works]), finish("It works."))
    chat = start("quick-code", max_steps=1 if answers else 5)
    folder = shutil.copytree(BUNDLE / "agents" / "quick-code", chat.chats.store.own_folder / "agents" / "quick-code")
    (folder / "team.yaml").write_text((folder / "team.yaml").read_text().replace("max_replies: 10", "max_replies: 1"))
    ended = await chat.do("Try")
    assert (ended.status, len(chat.seen(CodeRan))) == ("done" if answers else "limit", 1)


async def test_a_password_in_a_file_reaches_the_coder_neither_by_its_preview_nor_by_code(start, model):
    model.answer_with(say("```sh\ncat export.txt\n```"), finish("Read."))
    chat = start("quick-code")
    chat.chat.oversight.secrets.add("tr0ub4dor&3")
    chat.chat.log.files.workspace.reserve("export.txt").write_text("Ada has tr0ub4dor&3")
    await chat.do("Read it")
    assert [request.text.count("Ada has [password hidden]") for request in model.requests] == [1, 2]


async def test_quick_code_pauses_at_its_reply_limit_and_continues(start, model):
    model.respond_with(lambda shown: finish("It fails.") if "must pause" in shown.page else say("```sh\nfalse\n```"))
    chat = start("quick-code")
    ended = await chat.do("Try")
    assert (ended.status, len(chat.seen(CodeRan))) == ("limit", 10)
    assert ended.answer == "I paused because I reached the limit of 10 replies in a row from coder.\n\nIt fails."
    model.answer_with(finish("Mended."))
    await chat.chat.resume()
    assert (await chat.ended()).answer == "Mended."


async def test_stop_ends_the_code_and_the_coder_is_told(start, model):
    model.answer_with(say("```sh\ntouch begun; sleep 600\n```"), finish("Stopped, I see."))
    chat = start("quick-code")
    await chat.chat.say("Wait")
    await until(lambda: "Running code" in [getattr(event, "title", "") for event in chat.events])
    await chat.chat.stop()
    assert (await chat.ended()).status == "stopped"
    await chat.chat.resume()
    await chat.ended()
    assert "The code was cut off" in model.requests[-1].text


async def test_with_no_sandbox_code_does_not_run_and_the_rest_works(start, model, monkeypatch):
    monkeypatch.setenv("FOOTWORK_SANDBOX", "off")
    model.answer_with(python("1"), hand_over("coder", "Add"), python("1"), say("I cannot."), finish("No code ran."))
    alone, web = start("quick-code"), start()
    failed = await alone.do("Add")
    assert failed.status == "failed"
    assert "FOOTWORK_SANDBOX" in failed.answer
    assert (await web.do("Add")).status == "done"
    assert [notice.text for notice in web.seen(Notice)] == [failed.answer]
    assert not alone.seen(CodeRan) + web.seen(CodeRan)


async def test_in_code_a_model_chooses_and_only_the_coders_code_runs(start, model):
    def script(shown):
        assert "- executor:" not in shown.text
        yield say("planner")
        yield say("Print six times seven.")
        yield say("The **coder**, then the reviewer.")
        shown = yield python("print(6 * 7)")
        assert "- executor:" in shown.text
        yield say("reviewer")
        yield python("print('never')", "Ready, or you could write:")
        yield say("I have no idea.")
        yield say("planner")
        yield finish("42")

    model.play(script)
    chat = start("code")
    assert (await chat.do("Multiply")).status == "done"
    assert chat.speakers == ["planner", "coder", "reviewer", "executor", "planner"]
    assert [ran.output.strip() for ran in chat.seen(CodeRan)] == ["42"]


async def test_the_editor_of_a_report_sees_only_its_drafts(start, model, practice):
    def script(shown):
        yield go(practice.url)
        yield say("RAW FINDINGS")
        yield ask("How long?")
        shown = yield finish("Inner draft")
        assert "RAW FINDINGS" in shown.text
        shown = yield say("Draft one")
        assert "Draft one" in shown.text
        assert not any(word in shown.text for word in ("RAW", "SECRET", "Inner", "Short", practice.url))
        assert shown.tool_names == ["finish"]
        shown = yield say("Add a title.")
        assert all(word in shown.text for word in ("Add a title.", "SECRET", "RAW FINDINGS"))
        assert shown.text.count("<person>\nShort") == 1
        yield say("Nothing more to find.")
        yield finish("Inner draft two")
        shown = yield say("Draft two")
        assert all(word in shown.text for word in ("Draft one", "Add a title.", "Draft two"))
        yield finish("The report")

    model.play(script)
    chat = start("report")
    await chat.chat.say("A SECRET topic")
    assert await chat.asked() == "How long?"
    assert (await chat.do("Short")).answer == "The report"
    turns = {turn.id: turn for turn in chat.seen(TurnStarted)}
    paths = [f"{turns[turn.inside].agent}/{turn.agent}" if turn.inside else turn.agent for turn in turns.values()]
    lap = ["drafting", "drafting/researcher", "drafting/writer"]
    assert paths == [*lap, "drafting/writer", "editor", *lap, "editor"]
