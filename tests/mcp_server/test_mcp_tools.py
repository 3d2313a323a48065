import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from mcp import McpError, types

from footwork.core.errors import FootworkError
from footwork.mcp_server.routine_tools import RoutineTools, plain_names
from footwork.mcp_server.terms import Terms
from footwork.routines.file_format import Routine
from footwork.routines.library import Library
from tests.support.moves import until

INPUTS = [
    {"name": "First name", "example": "Ada"},
    {"name": "Größe", "kind": "choice", "options": ["S", "M"], "default": "M"},
    {"name": "Amount (£)", "kind": "number", "example": "12.50"},
    {"name": "Code", "kind": "number", "example": "007", "default": ""},
    {"name": "Day", "kind": "date", "example": "24.03.2024", "default": "today"},
    {"name": "Gift", "kind": "tick", "example": "yes", "default": "no"},
    {"name": "Scan", "kind": "file", "default": ""},
]


def keep(home, name):
    steps = [{"do": "type", "role": "textbox", "value": f"{{{{{each['name']}}}}}"} for each in INPUTS]
    fields = {"name": name, "inputs": INPUTS, "steps": [{"do": "open", "value": "http://127.0.0.1:9/"}, *steps]}
    (library := Library(home / "routines")).save(Routine.model_validate(fields))
    return library


@settings(max_examples=50)
@given(st.lists(st.text(max_size=70) | st.text("aA é_-(日", max_size=4), unique=True, max_size=8), st.booleans())
def test_any_names_become_valid_and_distinct_in_any_order(names, lower):
    plain = plain_names(names, lower=lower)
    assert sorted(plain.values()) == sorted(names)
    assert all(re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,31}", each) for each in plain)
    assert plain == plain_names(names[::-1], lower=lower)


def test_inputs_are_typed_and_written_as_the_site_takes_them(home):
    routines = RoutineTools(keep(home, "Order"), Terms(), lambda name: home / name)
    [tool] = routines.tools()
    properties = tool.inputSchema["properties"]
    size = next(name for name, each in properties.items() if each.get("enum") == ["S", "M"])
    kinds = [each["type"] for each in properties.values()]
    assert kinds == ["string", "string", "number", "string", "string", "boolean", "string"]
    assert (tool.inputSchema["required"], properties["Day"]["format"]) == (["First_name", "Amount"], "date")
    good = {"First_name": "Bo", size: "S", "Amount": 3.0, "Code": "008", "Day": "2027-03-01", "Gift": True, "Scan": "a"}
    written = ["Bo", "S", "3", "008", "01.03.2027", "yes", home / "a"]
    assert [*routines.order(tool.name, good).inputs.values()] == written
    for wrong in ({size: True}, {"Amount": "many"}, {"Day": "2027-02-30"}, {"First_name": ["Bo"]}, {"yes": True}):
        with pytest.raises(FootworkError, match=r"takes|no input"):
            routines.order(tool.name, good | wrong)


def test_only_plain_files_in_the_allowed_folder(tmp_path):
    folder = tmp_path.resolve() / "allowed"
    refused = ["../outside.txt", "../allowed-too/a.txt", ".ssh/key", "home/launch-token"]
    for name in ("in/a.txt", *refused):
        (folder / name).resolve().parent.mkdir(parents=True, exist_ok=True)
        (folder / name).resolve().touch()
    (folder / "link.txt").symlink_to(tmp_path / "outside.txt")
    terms, home = Terms((folder,)), folder / "home"
    assert {terms.allowed_file(each, home) for each in ("in/a.txt", str(folder / "in/a.txt"))} == {folder / "in/a.txt"}
    for name in (*refused, str(tmp_path / "outside.txt"), "link.txt", "in", "", "a\0", "a" * 5000, "~nobody-here/a"):
        with pytest.raises(FootworkError, match="is not a file in"):
            terms.allowed_file(name, home)


async def test_the_list_stays_fresh_and_wrong_calls_start_nothing(connect, home, keep_routine, model, tmp_path):
    heard = []

    async def hear(message):
        heard.append(message.root)

    async with connect(message_handler=hear) as client:
        fixed = [each.name for each in (await client.list_tools()).tools]
        assert fixed == ["do_chore", "get_result", "answer_question", "stop_run"]
        keep_routine(home)
        keep(home, "Do chore")
        (home / "routines" / "Broken.yaml").write_text("steps: [")
        await until(lambda: any(isinstance(each, types.ToolListChangedNotification) for each in heard))
        tools = {each.name: each for each in (await client.list_tools()).tools}
        assert [*tools] == [*fixed, "routine_add_a_guest", "routine_do_chore"]
        assert [name for name, each in tools.items() if each.annotations.readOnlyHint] == [fixed[1], "routine_do_chore"]
        for each in tools.values():
            Draft202012Validator.check_schema(each.inputSchema)

        (secret := tmp_path / "secret.txt").touch()
        for tool, arguments, cause in (
            ("do_chore", {}, "task"),
            ("do_chore", {"task": " "}, "empty"),
            ("do_chore", {"task": "a" * 100_001}, "100,000"),
            ("do_chore", {"task": "Go", "yes": True}, "yes"),
            ("do_chore", {"task": "Go", "team": "nobody"}, "nobody"),
            ("do_chore", {"task": "Go", "schema": {"type": "thing"}}, "schema cannot be used"),
            ("do_chore", {"task": "Go", "files": [str(secret)]}, "--folder"),
            ("routine_do_chore", {"First_name": "Bo", "Amount": 1, "Scan": str(secret)}, "--folder"),
            ("routine_add_a_guest", {"Name": "Bo"}, "Day"),
            ("routine_broken", {}, "Broken.yaml"),
            ("get_result", {"run": "nothing"}, "no such run"),
        ):
            result = await client.call_tool(tool, arguments)
            assert (result.isError, cause in result.content[0].text) == (True, True), result
            Draft202012Validator(tools["do_chore"].outputSchema).validate(result.structuredContent)
        with pytest.raises(McpError, match="no tool 'approve'"):
            await client.call_tool("approve", {})
    assert (model.requests, [*home.glob("chats/*")]) == ([], [])
