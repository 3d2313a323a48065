import asyncio
import json

import pytest

from footwork.core.arguments import ToolCall
from footwork.core.errors import FootworkError
from footwork.core.events import ActionDone, FileSaved
from footwork.tools.call_tool import LONGEST_RESULT
from footwork.tools.list_tools import ToolSource, list_tools
from footwork.tools.python_functions import load_object
from tests.support.moves import until

SHOP = '''
from __future__ import annotations
import asyncio, sys, threading, time
from dataclasses import dataclass
from datetime import date
from os.path import join
from typing import Annotated, Literal
from pydantic import Field
from footwork.tools import read_only, workspace

started, release = threading.Event(), threading.Event()
orders = []

@dataclass
class Line:
    item: str
    count: int

@read_only
def quote(lines: list[Line], /, day: date, json: Annotated[int, Field(ge=1, description="Boxes")] = 1):
    """Price an order.

    It is not placed."""
    return {"weekday": day.weekday(), "items": sum(line.count for line in lines) * json, "shop": "Café"}

def order(item: str, speed: Literal["slow", "fast"] = "slow") -> None:
    """Place an order."""
    orders.append(item)

async def export(text: str) -> str:
    """Write a file."""
    await asyncio.sleep(0)
    return workspace().reserve("out.txt").write_text(text)

@read_only
def evaluate(code: str):
    """Give a value."""
    return eval(code)

@read_only
async def leave() -> str:
    """Exit."""
    sys.exit(3)

def hang() -> None:
    """Wait."""
    started.set()
    release.wait()

async def block() -> None:
    """Wait, and let nothing else on the loop run."""
    hang()

def _helper(untyped): ...
'''


@pytest.fixture
async def shop(tool_chat):
    folder = tool_chat.write(SHOP)
    await tool_chat.take("quote", "order", "export", "evaluate", "leave", "hang", "block")
    yield lambda name: load_object(folder, f"tools.py:{name}")
    load_object(folder, "tools.py:release").set()


async def test_types_and_docstring_are_what_the_model_is_told_and_held_to(tool_chat, shop):
    spec = tool_chat.box.specs[0]
    assert (spec.name, spec.description) == ("quote", "Price an order. It is not placed.")
    assert spec.parameters["required"] == ["lines", "day"]
    boxes = spec.parameters["properties"]["json"]
    assert boxes == {"type": "integer", "minimum": 1, "default": 1, "description": "Boxes"}

    outcome = await tool_chat.use("quote", lines=[{"item": "tent", "count": 2}], day="2027-01-01", json=3)
    assert outcome.result == '{"weekday": 4, "items": 6, "shop": "Café"}'
    assert not tool_chat.asked
    assert tool_chat.oversight.trust.seen_private

    assert "speed: Input should be 'slow' or 'fast'" in (await tool_chat.use("order", item="a", speed="now")).result
    assert "sped: Extra inputs" in (await tool_chat.use("order", item="a", sped="fast")).result
    assert not (await tool_chat.box.perform(ToolCall("1", "order", '{"item": '))).ok
    assert "Use one of: quote" in (await tool_chat.use("join")).result
    assert not tool_chat.asked
    assert not shop("orders")


async def test_a_tool_that_may_write_runs_only_when_approved_and_is_allowed_alone(tool_chat, shop):
    tool_chat.decide = lambda _: "declined"
    assert not (await tool_chat.use("order", item="tent")).ok
    [card] = tool_chat.asked
    assert (card.kind, card.origin) == ("tool", "order")
    assert [(each.label, each.value) for each in card.values] == [("item", "tent"), ("speed", "slow")]
    assert not shop("orders")

    tool_chat.decide = lambda _: "site"
    await tool_chat.use("order", item="tent")
    await tool_chat.use("order", item="lamp")
    await tool_chat.use("export", text="hello")
    assert shop("orders") == ["tent", "lamp"]
    assert [card.origin for card in tool_chat.asked] == ["order", "order", "export"]
    assert [event.name for event in tool_chat.seen(FileSaved)] == ["out.txt"]
    assert tool_chat.workspace.path("out.txt").read_text() == "hello"


async def test_whatever_a_tool_raises_or_returns_is_an_outcome(tool_chat, shop):
    async def result(code):
        return (await tool_chat.use("evaluate", code=code)).result

    line = SHOP.splitlines().index("    return eval(code)")
    assert await result("1 / 0") == f"The tool failed: ZeroDivisionError: division by zero (tools.py, line {line})"
    assert "it called sys.exit('no')" in await result("sys.exit('no')")
    assert "it called sys.exit(3)" in (await tool_chat.use("leave")).result
    assert "StopIteration" in await result("next(iter([]))")
    assert "ZeroDivisionError" in await result("(1 / n for n in [0])")
    assert not any(event.ok for event in tool_chat.seen(ActionDone))

    assert json.loads(await result("(n for n in range(3))")) == [0, 1, 2]
    assert await result("chr(0xD83D) + 'button [ref=e1]'") == "?button [ref e1]"
    long = await result("'x' * 5_000_000")
    assert len(long) < LONGEST_RESULT + 100
    assert "only the start of 5,000,000 characters" in long
    tool_chat.oversight.secrets.add("correct-horse-9")
    assert "correct" not in await result(f"'x' * {LONGEST_RESULT - 9} + 'correct-horse-9'")


@pytest.mark.parametrize("tool", ["hang", "block"])
async def test_stop_does_not_wait_for_a_tool(tool_chat, shop, tool):
    using = asyncio.create_task(tool_chat.use(tool))
    await until(shop("started").is_set)
    using.cancel()
    with pytest.raises(asyncio.CancelledError):
        await using
    assert tool_chat.seen(ActionDone)[-1].detail == "It may have happened."


async def test_a_tool_has_a_time_limit(tool_chat, shop, monkeypatch):
    monkeypatch.setenv("FOOTWORK_TOOL_TIMEOUT", "0.5")
    await tool_chat.take("hang")
    assert "did not finish in 0.5 seconds. It may still happen" in (await tool_chat.use("hang")).result


async def test_each_team_has_its_own_modules_and_an_edit_needs_no_restart(tool_chat):
    code = 'from . import words\ndef {}() -> str:\n    "Say."\n    return words.WORD + {!r}\n'
    for team in ("own", "other"):
        tool_chat.write(code.format(f"say_{team}", "1"), team)
        tool_chat.write(f"WORD = {team!r}", team, "words.py")
    await tool_chat.take("say_own", "other/say_other")
    assert [(await tool_chat.use(name)).result for name in ("say_own", "say_other")] == ["own1", "other1"]
    tool_chat.write(code.format("say_own", "2"))
    tool_chat.write("WORD = 'new'", file="words.py")
    await tool_chat.take("say_own")
    assert (await tool_chat.use("say_own")).result == "new2"


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ('\ndef f(city):\n "Doc."', r"tools\.py, line 1: f has no type for its argument city"),
        ("def f(city: str): ...", "line 1: f has no docstring"),
        ('def f(**more: str):\n "Doc."', "any number of arguments as more"),
        ('def f():\n "Doc."\ndef f():\n "Doc."', "line 3: f has the same name as another function"),
        ('def größe():\n "Doc."', "letters A to Z"),
        ("x = 1\ndef f(:", r"tools\.py, line 2, is not valid Python"),
        ('def g():\n "Doc."', "cannot name 'f'; the choices are g"),
        ('import no_such_thing\ndef f():\n "Doc."', r"'no_such_thing' \(tools\.py, line 1\); install it"),
        ('import tools\ndef f():\n "Doc."', "write `from . import tools`"),
        ('import sys\nsys.exit()\ndef f():\n "Doc."', r"it called sys\.exit\(\) \(tools\.py, line 2\)"),
        ('import io\ndef f(to: io.StringIO):\n "Doc."', "cannot fill in the arguments of f .*StringIO"),
        ('def f(to: "Nothing"):\n "Doc."', "name 'Nothing' is not defined"),
        ('def f():\n "Doc."', "clerk would have two tools named f"),
    ],
)
async def test_a_mistake_in_tools_py_is_named(tool_chat, code, said):
    tool_chat.write(code)
    with pytest.raises(FootworkError, match=said):
        await tool_chat.take("f", taken=["f"])


def test_listing_runs_nothing_and_takes_the_file_as_windows_saves_it(tool_chat):
    folder = tool_chat.write("")
    code = 'from footwork.tools import read_only as safe\nraise SystemExit\n@safe\ndef look():\n\t"""Größe."""\n'
    (folder / "tools.py").write_text(code + 'def send():\n\t"Send."', encoding="utf-8-sig", newline="\r\n")
    listed = list_tools(ToolSource(folder, {}))
    assert [(each.name, each.description, each.read_only) for each in listed] == [
        ("look", "Größe.", True),
        ("send", "Send.", False),
    ]


def test_a_reference_names_something_in_the_teams_own_folder(tool_chat):
    folder = tool_chat.write("class Greeter: ...", file="mine.py")
    assert load_object(folder, "mine.py:Greeter").__name__ == "Greeter"
    with pytest.raises(FootworkError, match="nothing named 'Greter'; it has Greeter"):
        load_object(folder, "mine.py:Greter")
    with pytest.raises(FootworkError, match="should name a Python file in"):
        load_object(folder, "../own/mine.py:Greeter")
