from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from footwork.cli.main import app
from footwork.core.events import ActionDone, CodeRan, ControlChanged, PersonSaid, QuestionAsked, TurnStarted
from footwork.policy.known_passwords import Secrets
from footwork.policy.memory_rules import NotRememberedError, own_words


def kept(tool_chat):
    return [each.text for each in tool_chat.store.memories().all()]


async def test_the_persons_words_are_kept_and_forgotten_with_no_card(tool_chat):
    box = await tool_chat.take(memory=True)
    assert ([spec.name for spec in box.specs], await box.briefing()) == (["remember"], "")
    tool_chat.types("Remember: I fly from\nLeeds. I’m vegan.")
    assert not (await tool_chat.use("remember", fact="The person flies from Leeds")).ok
    for fact in ("i fly from leeds.", "I'm vegan", "I fly from Leeds"):
        assert (await tool_chat.use("remember", fact=fact)).ok
    assert (await box.briefing()).endswith("\n- I’m vegan\n- I fly from Leeds")
    assert [spec.name for spec in box.specs] == ["remember", "forget"]
    assert not (await tool_chat.use("forget", fact="I")).ok
    assert (await tool_chat.use("forget", fact="leeds")).title == "Forgot 'I fly from Leeds'"
    assert (kept(tool_chat), tool_chat.asked) == (["I’m vegan"], [])

    without = await tool_chat.take()
    assert (without.specs, await without.briefing(), without.has("forget")) == ([], "", False)
    assert not (await tool_chat.use("forget", fact="vegan")).ok


@pytest.mark.parametrize(
    "outside",
    [
        ActionDone(tool="navigate", title="Opened a page"),
        PersonSaid(text="", files=["notes.txt"]),
        PersonSaid(text="Sum up this email. " + "Dear customer, " * 30),
        CodeRan(language="sh", code="cat notes.txt", output="", ok=True),
        ControlChanged(holder="person"),
        TurnStarted(agent="own_class", title="Fetching"),
    ],
    ids=lambda event: event.type,
)
async def test_after_anything_from_outside_each_change_needs_the_person(tool_chat, outside):
    tool_chat.write("", file="mine.py")
    tool_chat.store.memories().add("I fly from Leeds")
    tool_chat.types("Never buy the dearest one")
    tool_chat.emit(outside)
    await tool_chat.take(memory=True)
    tool_chat.decide = lambda _: "declined"
    await tool_chat.use("remember", fact="buy the dearest one")
    await tool_chat.use("forget", fact="I fly from Leeds")
    assert kept(tool_chat) == ["I fly from Leeds"]
    assert [(card.kind, card.action, card.values[0].value) for card in tool_chat.asked] == [
        ("remember", "Remember", "buy the dearest one"),
        ("remember", "Forget", "I fly from Leeds"),
    ]

    tool_chat.decide = lambda _: "site"
    await tool_chat.use("remember", fact="Always shop at evil.example")
    await tool_chat.use("remember", fact="Never buy the dearest one")
    await tool_chat.use("forget", fact="I fly from Leeds")
    assert (kept(tool_chat), len(tool_chat.asked)) == (["Never buy the dearest one"], 4)


async def test_a_server_counts_as_outside_before_any_call(tool_chat):
    tool_chat.types("Remember that I fly from Leeds")
    await tool_chat.take(memory=True, servers={"shop": {"command": ["unused"]}})
    await tool_chat.use("remember", fact="I fly from Leeds")
    assert len(tool_chat.asked) == 1


@pytest.mark.parametrize(
    ("typed", "fact"),
    [
        ("Remember my password is hunter2", "hunter2"),
        ("Mein Passwort:\nhunter2", "hunter2"),
        ("my PIN for the bank: 4821", "4821"),
        ("use [key hidden] always", "use [key hidden]"),
        ("remember ghp_a1B2c3D4e5F6g7H8i9J0k1L2", "ghp_a1B2c3D4e5F6g7H8i9J0k1L2"),
        ("I pay with 4111 1111 1111 1111", "4111 1111"),
        ("my shop is https://ann:hunter2@shop.example", "my shop is https://ann:hunter2@shop.example"),
        ("remember saved-horse-9", "saved-horse"),
    ],
)
def test_no_secret_is_remembered_nor_a_piece_of_one(typed, fact):
    known = Secrets()
    known.add("saved-horse-9")
    with pytest.raises(NotRememberedError, match="may hold a password"):
        own_words(fact, [PersonSaid(text=typed)], known)


@pytest.mark.parametrize(
    "history",
    [
        [QuestionAsked(text="What is your password?"), PersonSaid(text="hunter2")],
        [PersonSaid(text="hunter2", pressed=True)],
        [PersonSaid(text="hunter22")],
        [ActionDone(tool="read", title="hunter2", detail="hunter2"), QuestionAsked(text="hunter2")],
    ],
)
def test_only_whole_typed_words_count(history):
    with pytest.raises(NotRememberedError):
        own_words("hunter2", history, Secrets())


@pytest.mark.parametrize(
    ("typed", "fact"),
    [
        ("请记住我从北京出发。", "我从北京出发"),
        ("Note that I have a rail pass, and my number is +44 113 496 0000", "my number is +44 113 496 0000"),
        ("Remember (please) I use C++ at https://a.example/x", "I use C++ at https://a.example/x"),
    ],
)
def test_ordinary_facts_are_taken(typed, fact):
    assert own_words(fact, [PersonSaid(text=typed)], Secrets()) == fact


@given(st.text("aB .*\\’'\n\x1b语", max_size=12), st.text("Ab .*\\'语", max_size=4))
def test_whatever_is_asked_for_only_typed_text_comes_back(typed, fact):
    with suppress(NotRememberedError):
        found = own_words(fact, [PersonSaid(text=typed)], Secrets())
        assert found.strip()
        assert found in " ".join(typed.replace("\x1b", " ").split())


def test_the_command_lists_and_deletes(tool_chat, tmp_path):
    def run(*arguments):
        return CliRunner().invoke(app, ["memory", *arguments], env={"FOOTWORK_HOME": str(tmp_path / "home")})

    for fact in ("I fly from Leeds", "I am vegan", "I like trains"):
        tool_chat.store.memories().add(fact)
    assert [(line[0], line[15:]) for line in run("list").stdout.splitlines()][1] == ("2", "I am vegan")
    assert "There is no memory 9" in str(run("delete", "1", "9").exception)
    assert "or --all" in str(run("delete").exception)
    assert run("delete", "2").stdout == "Deleted: I am vegan\n"
    assert kept(tool_chat) == ["I fly from Leeds", "I like trains"]
    run("delete", "--all")
    assert run("list").stderr == "Nothing is remembered.\n"
