"""Links to a chat's files in an answer."""

from urllib.parse import unquote

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from playwright.async_api import expect

from footwork.core.events import FileSaved, PersonSaid, RunEnded, new_id
from footwork.export.safe_markdown import as_html
from footwork.store.kept_files import kept_name
from footwork.web.render.transcript import Transcript
from tests.support.axe import is_accessible
from tests.support.moves import finish, python

NAMES = ("totals.csv", "out/by_shop_2.csv", "my totals (2).csv", "résumé #1.txt", "50%.csv")
SAVED = {name: FileSaved(name=name, run="1") for name in NAMES}
CODE = """import os
from PIL import Image
os.makedirs("out", exist_ok=True)
open("totals.csv", "w").write("Name,Sum\\n{0},1\\n")
open("out/more.txt", "w").write("{0}")
Image.new("RGB", ({1}, 120), "teal").save("chart.png")"""


def shown(answer, *before, run="1"):
    transcript = Transcript(new_id(), offers_form=False)
    for event in (*(before or SAVED.values()), ended := RunEnded(run=run, status="done", answer=answer)):
        transcript.apply(event)
    return transcript.step_list.steps[ended.id]["output"]


def files_linked(markdown):
    tokens = [child for token in MarkdownIt().parse(markdown) for child in token.children or ()]
    return [unquote(each.attrs["href"]).rpartition("/files/")[2] for each in tokens if each.type == "link_open"]


@pytest.mark.parametrize(
    ("link", "name"),
    [
        *(
            (f"[x]({way}totals.csv)", NAMES[0])
            for way in ("", "./", "/", "sandbox:", "sandbox:/", "file:///workspace/")
        ),
        ("[x](sandbox:/mnt/data/totals.csv)", NAMES[0]),
        ('[**x** [1]](Totals.csv "The totals")', NAMES[0]),
        ("[`totals.csv`](totals.csv?download=1)", NAMES[0]),
        ("[x][t]\n\n[t]: totals.csv", NAMES[0]),
        ("<sandbox:/totals.csv>", NAMES[0]),
        ("<sandbox:out/by_shop_2.csv>", NAMES[1]),
        ("![](totals.csv)", NAMES[0]),
        ("[x](./out/by_shop_2.csv)", NAMES[1]),
        ("[x](by\\_shop\\_2.csv)", NAMES[1]),
        ("[x](my totals (2).csv)", NAMES[2]),
        ("[x](<my totals (2).csv>)", NAMES[2]),
        ("[x](my%20totals%20%282%29.csv)", NAMES[2]),
        ("[x](résumé #1.txt)", NAMES[3]),
        ("[x](50%.csv)", NAMES[4]),
    ],
)
def test_each_way_to_name_a_file_gives_that_file(link, name):
    assert files_linked(shown(f"See {link}")) == [kept_name(SAVED[name], name)]


@pytest.mark.parametrize("target", ["gone.csv", "sandbox:/mnt/data/gone.csv", "2025/totals.csv", "../totals.csv"])
def test_a_link_to_no_file_is_no_link_and_says_so(target):
    output = shown(f"See [the totals]({target}).")
    assert (files_linked(output), output.startswith("See the totals (⚠ this chat has no file")) == ([], True)


@pytest.mark.parametrize(
    "text",
    ["`[x](totals.csv)`", "```\n[x](totals.csv)\n```", "[x](https://a.test/totals.csv)", "It is so [1][2] (a.csv)"],
)
def test_code_and_websites_are_left_alone(text):
    assert shown(text) == text


def test_a_link_means_the_file_as_it_was_then_and_an_original_the_attachment():
    said, first = PersonSaid(text="Here", files=["a.csv"]), FileSaved(name="a.csv", run="1")
    links = files_linked(shown("[new](a.csv) [old](originals/a.csv)", said, first, run="2"))
    assert links == [kept_name(first, "a.csv"), kept_name(said, "a.csv")]


def test_an_export_shows_a_link_to_a_file_as_its_words():
    assert as_html("See [the totals](sandbox:/totals.csv).") == "<p>See the totals.</p>\n"


@seed(18)
@given(st.lists(st.sampled_from(["[a]", "![b]", "(totals.csv)", "(gone.csv)", "(/x)", "(#y)", " ", "\n", "*"])))
def test_every_link_that_is_left_gives_a_file(pieces):
    assert set(files_linked(shown("".join(pieces)))) <= {kept_name(SAVED["totals.csv"], "totals.csv")}


@pytest.mark.needs("bwrap")
async def test_each_answer_gives_its_own_files(app, visit, model):
    chat = await visit(app, path="/?team=quick-code")
    page = chat.page
    for by, width in (("month", 200), ("shop", 300)):
        answer = f"By {by}: [the totals](totals.csv), [more](sandbox:/mnt/data/out/more.txt) and [a plan](plan.pdf)."
        model.answer_with(python(CODE.format(by, width)), finish(f"{answer}\n\n![The chart](chart.png)"))
        await chat.send(f"Totals by {by}")
        await chat.sees(f"By {by}:")

    async def downloaded(link):
        async with page.expect_download() as started:
            await link.click()
        download = await started.value
        return download.suggested_filename, (await download.path()).read_text()

    for number, (by, width) in enumerate((("month", 200), ("shop", 300))):
        answer, totals = chat.messages.filter(has_text=f"By {by}:"), ("totals.csv", f"Name,Sum\n{by},1\n")
        assert await downloaded(page.get_by_role("link", name="totals.csv").nth(number)) == totals
        assert await downloaded(answer.get_by_role("link", name="the totals")) == totals
        assert await downloaded(answer.get_by_role("link", name="more")) == ("more.txt", by)
        await expect(answer.get_by_alt_text("Picture chart.png")).to_have_js_property("naturalWidth", width)
        await expect(answer).to_contain_text("a plan (⚠ this chat has no file “plan.pdf”)")
        await expect(answer.get_by_role("link", name="a plan")).to_have_count(0)
    await is_accessible(page)
    assert not chat.errors
