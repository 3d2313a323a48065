import asyncio
import json
import re
from textwrap import dedent

import pytest
from autogen_agentchat.agents import AssistantAgent
from autogen_core.tools import FunctionTool
from autogen_ext.models.replay import ReplayChatCompletionClient

from footwork.core.events import ActionDone, AgentSaid, ApprovalAsked, CodeRan, Notice, TextStreamed
from footwork.models.scripted import act, call, say
from footwork.store.ledger import EVERYBODY, Budget
from footwork.tools.python_functions import load_object
from tests.support.driving import open_chat
from tests.support.manual import write_example_teams
from tests.support.model_server import Hang
from tests.support.moves import finish, until

HEAD = '''
import asyncio, functools
from autogen_agentchat.agents import *
from autogen_agentchat.base import Response
from autogen_agentchat.conditions import MaxMessageTermination
from autogen_agentchat.messages import *
from autogen_agentchat.teams import *
from autogen_agentchat.tools import AgentTool, TeamTool
from autogen_core import Image
from autogen_core.tools import *
from footwork.tools import read_only, workspace

LOG = []

def send(text: str) -> str:
    """Send it."""
    LOG.append(text)
    return f"Sent {text}."

class Plain(BaseChatAgent):
    produced_message_types = (TextMessage,)
    async def on_reset(self, cancellation_token): pass
    async def on_messages(self, messages, cancellation_token):
        return Response(chat_message=TextMessage(source=self.name, content=await self.work(cancellation_token)))

class Post(Workbench):
    async def list_tools(self): return [FunctionTool(send, "Send it.").schema]
    async def call_tool(self, name, arguments=None, cancellation_token=None, call_id=None):
        return ToolResult(name=name, result=[TextResultContent(content=send(**arguments))])
    async def start(self): LOG.append("started")
    async def stop(self): LOG.append("stopped")
    reset = save_state = load_state = start

class Closing(AssistantAgent):
    async def close(self): LOG.append(f"closed {self.name}")

def team_of(*agents, **options):
    return RoundRobinGroupChat(list(agents), **{"max_turns": len(agents), **options})
'''
SEND = act(call("send", text="hi"))


@pytest.fixture
def mine(own, tmp_path):
    """Starts a chat with one Python agent, made by `make` in this code. `log` is the module's LOG."""

    def start_mine(code, *, files=None, attended=True, **fields):
        agent = {"name": "mine", "kind": "python", "class": "mine.py:make", **fields}
        chat = own(agent, files={"mine.py": HEAD + dedent(code), **(files or {})}, attended=attended)
        chat.log = load_object(tmp_path / "home/agents/own", "mine.py:LOG")
        return chat

    return start_mine


def cards(chat):
    return [(card.origin, *(each.value for each in card.values)) for card in chat.seen(ApprovalAsked)]


async def test_the_manuals_agent_asks_shows_steps_and_goes_on_from_its_state(start, model, tmp_path):
    folder = write_example_teams(tmp_path / "home/agents", ["autogen"]) / "library"
    chat = start("library")
    chat.decide("approved")
    model.answer_with(act(call("is_on_shelf", title="Emma"), call("borrow", title="Emma")), say("Yours."), say("Soon."))
    assert (await chat.do("Borrow Emma")).answer == "Yours."
    assert cards(chat) == [("borrow", "Emma")]
    assert chat.titles == ["Used is_on_shelf (title: Emma)", "Used borrow (title: Emma)"]
    assert load_object(folder, "mine.py:LOANS") == ["Emma"]

    restarted = start("library")
    restarted.chat = open_chat(restarted.chats, chat.chat.log.chat_id, "library")
    restarted.chat.log.listeners.append(restarted.events.append)
    assert (await restarted.do("When is it due?")).answer == "Soon."
    sent = model.raw[-1].body["messages"]
    assert [each["role"] for each in sent] == ["system", "user", "assistant", "tool", "tool", "assistant", "user"]
    assert sent[4]["content"] == "Emma is due in three weeks."


INNER = "AssistantAgent('inner', model_client, tools=[send])"
DELEGATE = act(call("inner", task="Send hi"))


@pytest.mark.parametrize(
    ("agent", "moves"),
    [
        ("AssistantAgent(name, model_client, workbench=Post())", [SEND]),
        (f"MessageFilterAgent(name, {INNER}, MessageFilterConfig(per_source=[]))", [SEND]),
        (f"AssistantAgent(name, model_client, tools=[AgentTool({INNER})])", [DELEGATE, SEND]),
        (
            f"AssistantAgent(name, model_client, tools=[TeamTool(team_of({INNER}), 'inner', 'A team')])",
            [DELEGATE, SEND],
        ),
        (f"SocietyOfMindAgent(name, team_of({INNER}), model_client)", [SEND, say("Over.")]),
        (f"team_of({INNER})", [SEND]),
        ("by_hand(lambda token: FunctionTool(send, '').run_json({'text': 'hi'}, token))", []),
        ("by_hand(lambda token: (tool := FunctionTool(send, '')).run(tool.args_type()(text='hi'), token))", []),
        ("by_hand(lambda token: Post().call_tool('send', {'text': 'hi'}))", []),
        ("by_hand(lambda token: asyncio.to_thread(asyncio.run, Post().call_tool('send', {'text': 'hi'})))", []),
    ],
)
async def test_a_call_asks_once_wherever_it_is_made(mine, model, agent, moves):
    chat = mine(f"""
        def by_hand(use):
            class Agent(Plain):
                async def work(self, token): return str(await use(token))
            return Agent('mine', '')

        async def make(name, model_client): return {agent}
    """)
    chat.log.clear()
    for decision, sent in (("declined", []), ("approved", ["hi"])):
        model.answer_with(*moves)
        chat.events.clear()
        await chat.chat.say("Send hi")
        await until(lambda: chat.chat.approvals.pending)
        assert chat.log == []
        chat.chat.approvals.answer(chat.chat.approvals.pending.id, decision)
        assert (await chat.ended()).status in ("done", "incomplete")
        assert (cards(chat), chat.log) == ([("send", "hi")], sent)
        assert [title for title in chat.titles if "send" in title] == [
            "Used send (text: hi)" if sent else "Did not use send (text: hi)"
        ]


async def test_handoffs_and_read_only_tools_need_no_card_and_the_user_is_asked_in_the_chat(mine, model):
    chat = mine(
        """
        def make(model_client):
            first = AssistantAgent('first', model_client, handoffs=['second'])
            second = AssistantAgent('second', model_client, tools=[send])
            return team_of(first, second, UserProxyAgent('user', input_func=input))
        """,
        read_only=["send"],
    )
    model.answer_with(act(call("transfer_to_second")), SEND)
    await chat.chat.say("Go")
    await chat.asked()
    assert (await chat.do("Fine")).answer == "Fine"
    assert (cards(chat), chat.titles, chat.log) == ([], ["Used send (text: hi)"], ["hi"])


async def test_a_swarm_asks_the_user_and_goes_on_with_the_answer(mine, model):
    chat = mine(
        """
        from autogen_agentchat.conditions import HandoffTermination, TextMessageTermination
        def make(model_client):
            desk = AssistantAgent("desk", model_client, handoffs=["refunds"])
            refunds = AssistantAgent("refunds", model_client, handoffs=["user"])
            end = HandoffTermination("user") | TextMessageTermination("refunds")
            return Swarm([desk, refunds], termination_condition=end)
    """,
        attended=False,
    )
    model.answer_with(
        act(call("transfer_to_refunds")), act(call("transfer_to_user"), saying="Which?"), say("Refunded.")
    )
    ended = await chat.do("A refund")
    assert (ended.status, ended.answer) == ("needs_user", "Which?")
    assert (await chat.do("Flight 507")).answer == "Refunded."


OWN_CLIENT = """
    from autogen_ext.models.openai import OpenAIChatCompletionClient

    class Client(OpenAIChatCompletionClient):
        def __init__(self): super().__init__(model="gpt-4o")
        async def create(self, messages, **options):
            return [chunk async for chunk in self.create_stream(messages, **options)][-1]
        async def close(self):
            LOG.append("closed client")
            await super().close()

    kept = functools.cache(Client)

    async def make(name):
        LOG.clear()
        await (post := Post()).start()
        inner = Closing('inner', Client(), workbench=read_only(post), max_tool_iterations=99)
        return SocietyOfMindAgent(name, team_of(inner), kept())
"""
CLOSED = ["stopped", "closed inner", "closed client"]


async def test_its_own_client_is_counted_and_all_is_closed_however_the_run_ends(mine, model, monkeypatch):
    monkeypatch.setenv("FOOTWORK_MAX_STEPS", "2")
    chat = mine(OWN_CLIENT)

    def closed():
        return sorted(each for each in chat.log if each not in ("started", "hi")) == sorted(CLOSED)

    model.answer_with(say("Inner."), say("Outer."))
    ended = await chat.do("Go")
    assert (ended.answer, ended.totals.model_calls, ended.totals.tokens > 0, closed()) == ("Outer.", 2, True, True)
    assert "inner:\n\nInner." in [said.text for said in chat.seen(AgentSaid)]

    model.respond_with(
        lambda shown: finish("Sent twice.") if "finish" in shown.tool_names else act(call("send", text="hi"))
    )
    ended = await chat.do("Send for ever")
    assert (ended.status, chat.log.count("hi"), closed()) == ("limit", 2, True)

    model.answer_with(Hang())
    asked = len(model.requests)
    await chat.chat.resume()
    await until(lambda: len(model.requests) > asked)
    assert model.requests[-1].text.count("Sent hi.") == 2
    await chat.chat.stop()
    assert ((await chat.ended()).status, closed()) == ("stopped", True)
    await until(model.hung_up.is_set)

    model.answer_with(say("Inner."), SEND)
    ended = await chat.do("Fail")
    assert (ended.status, "Traceback" in ended.answer, closed()) == ("failed", False, True)


@pytest.mark.parametrize("limit", ["spending limit", "budget"])
async def test_a_limit_on_money_ends_a_loop_that_swallows_errors(mine, model, monkeypatch, limit):
    monkeypatch.setenv("FOOTWORK_MAX_DOLLARS", "9" if limit == "budget" else "0.0000001")
    chat = mine("""
        from autogen_core.models import UserMessage
        from autogen_ext.models.openai import OpenAIChatCompletionClient

        class make(Plain):
            async def work(self, token):
                client = OpenAIChatCompletionClient(model="gpt-4o")
                for _ in range(9):
                    try:
                        [each async for each in client.create_stream([UserMessage(content="Hi", source="a")])]
                    except Exception:
                        pass
    """)
    model.respond_with(lambda shown: finish("Nothing.") if shown.tools else say("Hi."))
    if limit == "budget":
        await asyncio.to_thread(chat.chats.store.rules.set_budget, EVERYBODY, Budget(0.0000001))
    ended = await chat.do("Go")
    assert (ended.status, limit in ended.answer) == ("limit", True)
    assert [raw.body["model"] for raw in model.raw].count("gpt-4o") == 1


async def test_stop_withdraws_a_card_inside_an_inner_team(mine, model):
    chat = mine("def make(model_client): return team_of(Closing('inner', model_client, tools=[send]))")
    model.answer_with(SEND)
    await chat.chat.say("Go")
    await until(lambda: chat.chat.approvals.pending)
    await chat.chat.stop()
    assert ((await chat.ended()).status, chat.log) == ("stopped", ["closed inner"])


@pytest.mark.parametrize(
    ("agent", "move"),
    [
        ("team_of(AssistantAgent('a', model_client), CodeExecutorAgent('b', host))", say("```python\n{}\n```")),
        ("AssistantAgent('a', model_client, tools=[PythonCodeExecutionTool(host)])", None),
    ],
)
async def test_code_for_the_host_is_shown_and_asks(mine, model, tmp_path, agent, move):
    chat = mine(f"""
        import warnings
        from autogen_ext.code_executors.local import LocalCommandLineCodeExecutor
        from autogen_ext.tools.code_execution import PythonCodeExecutionTool

        async def make(model_client):
            with warnings.catch_warnings(action="ignore"):
                host = LocalCommandLineCodeExecutor(work_dir={str(tmp_path)!r})
                return {agent}
    """)
    code = "open('ran', 'w').close(); print(6 * 7)"
    for decision in ("declined", "approved"):
        model.answer_with(say(move.text.format(code)) if move else act(call("CodeExecutor", code=code)))
        await chat.chat.say("Compute")
        await until(lambda: chat.chat.approvals.pending)
        assert not (tmp_path / "ran").exists()
        chat.chat.approvals.answer(chat.chat.approvals.pending.id, decision)
        assert (await chat.ended()).status == "done"
    assert [(card.kind, card.values[0].value.strip()) for card in chat.seen(ApprovalAsked)] == [("host_code", code)] * 2
    assert ([ran.output.strip() for ran in chat.seen(CodeRan)], (tmp_path / "ran").exists()) == (["42"], True)


async def test_no_executor_runs_where_code_is_turned_off(mine, model, monkeypatch):
    monkeypatch.setenv("FOOTWORK_SANDBOX", "off")
    chat = mine("""
        from autogen_core.code_executor import CodeBlock, CodeExecutor

        class Own(CodeExecutor):
            async def execute_code_blocks(self, blocks, token): LOG.append("ran")
            start = stop = restart = None

        class make(Plain):
            async def work(self, token): return (await Own().execute_code_blocks([CodeBlock("1", "sh")], token)).output
    """)
    assert ((await chat.do("Go")).answer, chat.log) == ("Running code is turned off on this computer.", [])


async def test_a_result_is_limited_in_time_and_size_and_shows_no_secret(mine, model, monkeypatch):
    monkeypatch.setenv("FOOTWORK_TOOL_TIMEOUT", "0.5")
    monkeypatch.setenv("SHOP_TOKEN", "a-token-of-the-shop")
    chat = mine("""
        async def slow() -> str: await asyncio.Event().wait()
        async def long() -> dict: return {"text": "hunter2-is-mine " + "x" * 90_000}
        async def broken() -> str: raise ValueError("a-token-of-the-shop was refused")
        def save() -> None: workspace().reserve("a.txt").write_text("A")
        def make(name, model_client):
            tools = read_only([slow, long, broken, save])
            return AssistantAgent(name, model_client, tools=tools, reflect_on_tool_use=True)
    """)
    chat.chat.oversight.secrets.add("hunter2-is-mine")
    model.answer_with(act(*map(call, ("slow", "long", "broken", "save"))), say("Tried."))
    ended = await chat.do("Go")
    results = model.requests[-1].results
    assert "did not finish in 0.5 seconds" in results
    assert "was refused" in results
    assert len(results) < 21_000
    assert [path[-5:] for path in ended.files] == ["a.txt"]
    assert not re.search("hunter2|a-token-of", f"{results}{chat.events}{chat.chat.log.team_memory}")


async def test_pictures_and_text_stream_and_the_state_keeps_neither_pictures_nor_secrets(mine, model):
    chat = mine("""
        import os, PIL.Image
        from autogen_core.models import UserMessage

        class make(AssistantAgent):
            turns = 0
            async def on_messages_stream(self, messages, cancellation_token):
                self.turns += 1
                noise = Image(PIL.Image.frombytes("RGB", (700, 700), os.urandom(700 * 700 * 3)))
                await self.model_context.add_message(UserMessage(content=["Look", noise], source="camera"))
                yield MultiModalMessage(source=self.name, content=["A chart", noise])
                for word in ("Turn ", str(self.turns)):
                    yield ModelClientStreamingChunkEvent(source=self.name, content=word)
                heard = [each.content for each in messages]
                yield Response(chat_message=TextMessage(source=self.name, content=f"{self.turns} {heard}"))
            async def save_state(self):
                more = {"bulk": "x" * 2_000_000} if self.turns == 2 else {}
                return {"turns": self.turns, "api_key": "not-for-the-disk", "base": await super().save_state(), **more}
            async def load_state(self, state):
                self.turns = state["turns"]
                await super().load_state(state["base"])
    """)
    assert (await chat.do("One")).answer == "1 ['One']"
    assert [event.text for event in chat.seen(TextStreamed)] == ["Turn ", "Turn 1"]
    assert chat.seen(AgentSaid)[0].text == "A chart"
    assert (chat.chat.log.files.screenshots.folder / chat.seen(ActionDone)[0].screenshot).is_file()
    assert len(chat.chat.log.team_memory) < 2000
    assert "not-for-the-disk" not in chat.chat.log.team_memory
    assert (await chat.do("Two")).answer == "2 ['Two']"
    assert "it is over 1 MB" in chat.seen(Notice)[0].text
    assert re.match(r"1 \['One'.*'Two'.*'Three'\]", (await chat.do("Three")).answer)


async def test_a_dotted_path_gets_the_teams_tools(mine, model):
    tools = "def shout(text: str) -> str:\n    'Shout it.'\n    return text.upper()"
    fields = {"class": "autogen_agentchat.agents.AssistantAgent", "tools": ["shout"]}
    chat = mine("", files={"tools.py": tools}, **fields)
    chat.decide("approved")
    model.answer_with(act(call("shout", text="hi")))
    assert (await chat.do("Go")).answer == "HI"
    assert (cards(chat), chat.titles) == ([("shout", "hi")], ["Used shout (text: hi)"])


async def test_a_subclass_that_overrides_only_on_messages_is_not_passed_by(mine):
    code = "class Mine(AssistantAgent):\n    on_messages = Plain.on_messages\n    async def work(self, _): return 'Own'"
    assert (await mine(code, **{"class": "mine.Mine"}).do("Go")).answer == "Own"


def stamp(text: str) -> str:
    return f"Stamped {text}."


async def test_a_components_file_is_held_too(mine, model, monkeypatch):
    monkeypatch.setenv("THE_MODEL", "gpt-4o")
    client = ReplayChatCompletionClient([])
    client.model_info["function_calling"] = True
    agent = AssistantAgent("clerk", client, tools=[FunctionTool(stamp, "Stamp it.")], model_client_stream=True)
    component = agent.dump_component().model_dump(mode="json")
    config = {"model": "${THE_MODEL}", "api_key": "**********"}
    component["config"]["model_client"] = {"provider": "OpenAIChatCompletionClient", "config": config}
    chat = mine("", files={"clerk.json": json.dumps(component)}, **{"class": "clerk.json"})
    chat.decide("approved")
    model.answer_with(act(call("stamp", text="it")))
    ended = await chat.do("Go")
    assert (ended.answer, ended.totals.model_calls, cards(chat)) == ("Stamped it.", 1, [("stamp", "it")])
    assert model.raw[0].headers["authorization"] == f"Bearer {model.env['OPENAI_API_KEY']}"


@pytest.mark.parametrize(
    ("reference", "told"),
    [
        ("mine.py:one", "mine.py:one is one agent, which all chats would share; name a function that makes it."),
        ("mine.py:number", "mine.py:number must make an AutoGen agent or team, not int."),
        ("mine.py:leave", "mine.py:leave failed: it called sys.exit(3) (mine.py, line"),
        ("no_such_package.Agent", "No module named 'no_such_package'; install it with"),
        ("plain.json", "plain.json is not an AutoGen component"),
        ("gone.json", "the team's folder has no file 'gone.json'; it has plain.json."),
        ("../other/mine.py:one", "like my_agents.py:Greeter"),
    ],
)
async def test_a_wrong_reference_is_named(mine, reference, told):
    code = "one = Plain('a', '')\ndef number(): return 1\ndef leave(): raise SystemExit(3)"
    ended = await mine(code, files={"plain.json": "{}"}, **{"class": reference}).do("Go")
    assert (ended.status, told in ended.answer) == ("failed", True), ended.answer
