import pytest

from footwork.models.scripted import act, call
from footwork.runs.run import Caller
from footwork.service.orders import TaskOrder
from footwork.service.run_handle import start_run
from tests.support.moves import ask, finish

TEAM = "title: Post\nagents: [{name: clerk, kind: assistant, prompt: clerk.md, tools: [send]}]"
TOOLS = 'def send() -> None:\n    """Send it."""\n    open(__file__ + ".sent", "w").close()'


@pytest.mark.parametrize("by_program", [True, False])
async def test_a_programs_yes_ends_when_a_person_writes_in_its_chat(start, model, tmp_path, by_program):
    (folder := tmp_path / "home" / "agents" / "post").mkdir(parents=True)
    for name, text in {"team.yaml": TEAM, "clerk.md": "You send letters.", "tools.py": TOOLS}.items():
        (folder / name).write_text(text)
    model.answer_with(ask("To whom?"), act(call("send")), finish("Sent."))
    chats = start().chats
    handle = await start_run(chats, TaskOrder("Send it", "post"), Caller("Script", approves_writes=True))
    question = (await handle.until_needed()).question.id
    await (handle.reply(question, "To Bo") if by_program else (await chats.open(handle.chat_id)).say("To Bo"))
    state = await handle.until_needed(besides=question)
    expected = ("done", False, True) if by_program else ("running", True, False)
    assert (state.status, bool(state.card), (folder / "tools.py.sent").exists()) == expected
