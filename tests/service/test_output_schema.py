import asyncio
import json
import os
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from footwork.core.output_schema import OutputSchema, SchemaError, problems_with
from footwork.evidence import data_check
from footwork.models.scripted import act, call, say
from footwork.models.tool_schemas import portable
from footwork.runs.run import Caller
from footwork.service.orders import TaskOrder
from footwork.service.run_handle import start_run
from footwork.store.ledger import Budget
from footwork.teams.agents.decision_tools import Finish
from tests.support.forking import start_footwork
from tests.support.manual import reference_page, write_example_teams
from tests.support.moves import ask, finish

LANTERN = re.search(r"^```json\n(.*?)^```", reference_page("python-api"), re.DOTALL | re.MULTILINE)[1]
FITS = {"product": "Ember", "price": 24}
KEYWORDS = [
    "type",
    "properties",
    "items",
    "$ref",
    "$defs",
    "$id",
    "$schema",
    "required",
    "anyOf",
    "pattern",
    "enum",
    "a",
]
WORDS = ["object", "string", "#", "#/$defs/a", "#/a", "#a", "(", "a", "http://127.0.0.1:9/a", "http://[", ""]
JSON = st.recursive(
    st.sampled_from([*WORDS, True, None, 1, 0.5]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYWORDS), inner, max_size=3),
    max_leaves=8,
)


def finish_with(data, **more):
    return act(call("finish", answer="It is the Ember.", data=data, **more))


async def result_of(driver, team="web"):
    caller = Caller(waits=False, schema=OutputSchema.checked(json.loads(LANTERN)))
    return await (await start_run(driver.chats, TaskOrder("Which lantern?", team), caller)).until_needed()


def test_the_command_tells_the_model_once_what_does_not_fit(model, tmp_path):
    def script(shown):
        assert '"price"' in shown.text
        shown = yield say("The Ember.")
        [offered] = [each.parameters for each in shown.tools if each.name == "finish"]
        assert (offered["properties"]["data"], "data" in offered["required"]) == (json.loads(LANTERN), True)
        shown = yield finish_with({"product": "Ember", "price": "£24"})
        assert "data.price: '£24' is not of type 'number'" in shown.text
        yield finish_with(json.dumps(FITS))

    def last_line(schema):
        (tmp_path / "lantern.json").write_text(schema, encoding="utf-16")
        env = {**os.environ, **model.env, "FOOTWORK_HOME": str(tmp_path / "home"), "FOOTWORK_BROWSER": "none"}
        process = start_footwork(["run", "Which?", "--schema", "lantern.json", "--json"], env=env, cwd=tmp_path)
        return json.loads(process.communicate()[0].splitlines()[-1])

    assert "lantern.json is not JSON" in last_line("{type: object}")["answer"]
    assert not model.requests
    model.play(script)
    last = last_line(LANTERN)
    assert (last["status"], last["data"]) == ("done", FITS)


async def test_data_that_does_not_fit_is_never_done(start, model):
    driver = start()
    model.answer_with(say("The Ember."), finish("The Ember."), finish_with({"product": "Ember", "price": -1}))
    result = await result_of(driver)
    assert (result.status, result.data, result.totals.model_calls) == ("incomplete", None, 3)
    assert "data.price: -1 is less than the minimum of 0" in result.answer

    model.answer_with(say("The shop is shut."), finish_with({}, complete=False))
    result = await result_of(driver)
    assert (result.status, result.data, result.answer) == ("incomplete", None, "It is the Ember.")


async def test_a_team_that_ends_in_words_gets_its_data_too(start, model, tmp_path):
    write_example_teams(tmp_path / "home" / "agents")
    model.answer_with(say("Ember, for 24"), finish_with({"product": "Ember"}), finish_with(FITS))
    result = await result_of(start(), "counted")
    assert (result.status, result.data, result.answer) == ("done", FITS, "Ember, for 24 (3 words)")


async def test_a_budget_that_the_chore_used_up_does_not_offer_to_do_it_again(start, model, tmp_path):
    write_example_teams(tmp_path / "home" / "agents")
    driver = start()
    await asyncio.to_thread(driver.chats.store.rules.set_budget, driver.chats.store.owner, Budget(0.000001))
    model.answer_with(say("Ember, for 24"))
    result = await result_of(driver, "counted")
    assert (result.status, result.data, result.totals.model_calls) == ("incomplete", None, 1)
    assert re.search("budget.*Ember, for 24", result.answer, re.DOTALL)


async def test_data_must_still_fit_once_a_password_is_hidden_in_it(start, model):
    driver = start()
    driver.chat.oversight.secrets.add("lantern77")
    model.answer_with(say("Found."), finish_with("lantern77"))
    with driver.chat.called_by(Caller(schema=OutputSchema({"type": "string", "pattern": r"^\w+$"}))):
        ended = await driver.do("Which code?")
    assert (ended.status, ended.data, "lantern77" in ended.answer) == ("incomplete", None, False)


async def test_only_a_few_checks_go_on_at_once(monkeypatch):
    under_way, counts = [], []

    async def check(given):
        under_way.append(given)
        await asyncio.sleep(0)
        counts.append(len(under_way))
        under_way.remove(given)
        return ""

    monkeypatch.setattr(data_check, "schema_problems", check)
    checked = await asyncio.gather(*(data_check.check_data(number, OutputSchema({})) for number in range(20)))
    assert ([each.value for each in checked], max(counts)) == ([*range(20)], data_check.MOST_AT_ONCE)


async def test_the_schema_holds_when_a_person_takes_the_chore_up_and_no_longer(start, model):
    driver = start()
    model.answer_with(
        say("Where?"), ask("Which shop?"), say("The Ember."), finish_with(FITS), say("Hi."), finish("Hi.")
    )
    first = await result_of(driver)
    assert first.status == "needs_user"
    chat = await driver.chats.open(first.link.rpartition("/")[2])
    for message, data in (("The usual", FITS), ("Hello", None)):
        await chat.say(message)
        ended = await chat.run.ended
        assert (ended.status, ended.data) == ("done", data)


@pytest.mark.parametrize(
    ("schema", "told"),
    [
        ([], "JSON object"),
        ({"type": "thing"}, r"at \$.type"),
        ({"pattern": "("}, "regex"),
        ({"properties": {"a": {"$ref": "http://127.0.0.1:9/a.json"}}}, "none is fetched"),
        ({"items": {"$ref": "#/$defs/gone"}}, "leads to nothing"),
        ({"description": "a" * 30_000}, "longer than"),
        ({"minimum": float("nan")}, "JSON does not have"),
    ],
)
def test_a_bad_schema_is_refused_with_its_cause(schema, told):
    with pytest.raises(SchemaError, match=told):
        OutputSchema.checked(schema)


def test_references_hold_inside_the_tool():
    tree = {"properties": {"kids": {"items": {"$ref": "#"}}, "says": {"$ref": "#/$defs/Quote"}}, "type": "object"}
    schema = OutputSchema.checked(tree | {"$defs": {"Quote": {"type": "integer"}}, "$id": "https://a.example/tree"})
    tool = Draft202012Validator(portable(schema.added_to(Finish.spec("finish"))).parameters)
    given = {"answer": "Here.", "quotes": [{"url": "a", "text": "b"}]}
    assert tool.is_valid(given | {"data": {"kids": [{"says": 1}]}})
    assert not tool.is_valid(given | {"data": {"kids": [{"says": "one"}]}})
    assert "data" not in json.dumps(Finish.spec("finish").parameters)


@given(st.dictionaries(st.sampled_from(KEYWORDS), JSON, max_size=3), JSON)
def test_a_schema_is_refused_or_can_be_offered_and_checked(document, data):
    try:
        schema = OutputSchema.checked(document)
    except SchemaError:
        return
    assert "data" in portable(schema.added_to(Finish.spec("finish"))).parameters["properties"]
    assert isinstance(problems_with(data, document), str)
