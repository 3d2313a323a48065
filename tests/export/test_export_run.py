import base64
import io
import random
from pathlib import Path
from urllib.parse import quote

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from PIL import Image
from typer.testing import CliRunner

from footwork.cli.main import app as command
from footwork.core import events as e
from footwork.core.errors import FootworkError
from footwork.evidence.pages_read import Evidence, Reading
from footwork.export import export_run
from footwork.export.safe_markdown import escaped
from footwork.export.story import Story, StoryEntry
from footwork.policy.logins import Login
from footwork.policy.redaction import Redactor
from footwork.store.chats import Store
from footwork.store.logins import SavedLogins
from footwork.store.service_keys import ServiceKeys


class Log:
    def __init__(self, home):
        self.home, self.store, self.id = home, Store(home), e.new_id()
        self.store.ensure_chat(self.id, "A chat")
        self.files = self.store.files(self.id)

    def run(self, task, *events, answer="Done.", status="done", job=None, **ending):
        run = e.new_id()
        if task:
            self.store.append(self.id, e.PersonSaid(text=task))
        started = e.RunStarted(team="web", continued=not (task or job), job=job)
        for event in (started, *events, e.RunEnded(status=status, answer=answer, **ending)):
            self.store.append(self.id, event.model_copy(update={"run": run}))
        return run

    def picture(self, seed):
        noise = Image.frombytes("L", (160, 100), random.Random(seed).randbytes(16_000)).resize((640, 400))
        noise.save(jpeg := io.BytesIO(), "JPEG")
        return self.files.keep_screenshot(jpeg.getvalue())

    async def shared(self, run, markdown=False):
        return (await export_run.export_run(self.store, SavedLogins(self.home), self.home, run, markdown=markdown)).text


@pytest.fixture
def log(tmp_path):
    log = Log(tmp_path / "home")
    yield log
    log.store.close()


def step(title, **more):
    return e.ActionDone(tool="click", title=title, **more)


def in_order(text, *parts):
    places = [text.index(part) for part in parts]
    return places == sorted(places)


@pytest.mark.parametrize("markdown", [False, True])
async def test_a_follow_up_that_was_stopped_and_continued_is_told_whole(log, markdown):
    log.run("List the tents", step("Opened the tents"), answer="There are three.")
    spent = e.Totals(steps=1, seconds=2, tokens=100, dollars=0.25)
    log.run("Buy the second", step("Opened Meadow"), status="stopped", totals=spent)
    asked = e.ApprovalAsked(
        kind="write", origin="https://shop.example", action="Click Buy", values=[e.SentValue(label="Size", value="XL")]
    )
    run = log.run(
        None,
        e.QuestionAsked(text="Which size?"),
        e.PersonSaid(text="The largest"),
        asked,
        e.ApprovalAnswered(approval=asked.id, decision="approved"),
        *(step(f"Shop {lane} page {page}", lane=lane) for page in (1, 2) for lane in "AB"),
        e.AgentSaid(text="Here:\n```python\nprint(6 * 7)\n```"),
        e.CodeRan(language="python", code="print(6 * 7)", output="forty-two", ok=True),
        answer="Bought **Meadow** at https://shop.example/made-up",
        unseen_links=["https://shop.example/made-up"],
        replies=[e.SiteReply(url="https://shop.example/done", action="Clicked Buy", text="Order 17 placed")],
        totals=spent,
        sources=[e.Source(url="https://shop.example/meadow", text="Only 9 left", found=False)],
    )
    log.run("Something private", answer="Later.")

    text = await log.shared(run, markdown)

    assert in_order(
        text,
        *("Buy the second", "2 steps · 4 s · 200 tokens · $0.50", "Bought", "link never seen", "Order 17 placed"),
        *("Only 9 left", "not found on the page"),
        *("List the tents", "There are three.", "Opened Meadow", "Stopped here", "pressed Continue", "Which size?"),
        *("The largest", "Approved by the person", "XL", "A page 1", "A page 2", "B page 1", "6 * 7", "forty-two"),
    )
    assert text.count("6 * 7") == 1
    assert "Opened the tents" not in text
    assert "Something private" not in text


@pytest.mark.parametrize("markdown", [False, True])
async def test_no_secret_or_path_is_in_it(log, markdown, monkeypatch):
    password, key, launch, token = "c0rrect <horse> & staple", "plainkeywithnoshape", "launch-t0ken-here", "Zq81kkPw"
    monkeypatch.setenv("ORDERS_API_KEY", key)
    (log.home / "launch-token").write_text(launch + "\n")
    (log.home / "model.json").write_text('{"key": "savedkeywithnoshape"}')
    ServiceKeys(log.home).put({"search": "savedkeyinthevault"})
    said = f"{password} {key} {launch} savedkeywithnoshape {log.files.workspace.folder}/a.csv {Path.home()}/notes.txt"
    said += " savedkeyinthevault"
    url = f"https://ann:hunter22@shop.example/a?q=tent&access_token={token}&p={quote(password)}"
    run = log.run(
        said,
        step(said, detail="x" * 590 + password, url=url, screenshot=log.picture(1)),
        e.ApprovalAsked(kind="share", origin=url, action=said, values=[e.SentValue(label="Thing", value=token)]),
        step("Opened the account", url="https://shop.example/me", screenshot=log.picture(2)),
        e.CodeRan(language="sh", code=said, output=said, ok=False),
        e.FileSaved(name="a.csv", table=e.TableHead(header=[said], rows=[[said]], total_rows=1, total_columns=1)),
        answer=f"{said} [here]({url})",
        sources=[e.Source(url=url, text=said, found=True)],
    )
    evidence = Evidence(log.files.evidence)
    evidence.add(Reading(kind="page", url="https://shop.example/me", text=evidence.keep(f"Yours is {password}")))
    await SavedLogins(log.home).save(Login(origin="https://shop.example", username="ann", password=password))

    text = await log.shared(run, markdown)

    for secret in ("c0rrect", "staple", key, launch, token, "savedkey", "hunter22", str(log.home), log.id, "image/"):
        assert secret not in text
    assert "q=tent" in text
    assert "./a.csv" in text
    assert "~/notes.txt" in text


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("https://a.test/?password=it's-S3cret&page=2", "https://a.test/?password=HIDDEN&page=2"),
        ("[in](https://a.test/?password=Tr0ub)4dor).", "[in](https://a.test/?password=HIDDEN)."),
        ("https://a.test/bot123:QwErTyZXcvBNm9k8LpOiUyTReWq/me", "https://a.test/bot123:HIDDEN/me"),
        ("https://a.test/wiki/TheArtOfWarAndOtherBooks", "https://a.test/wiki/TheArtOfWarAndOtherBooks"),
        ("postgres://ann:pw@db/orders", "postgres://db/orders"),
        ("a.example/cb#id_token=abc&x=1", "a.example/cb#id_token=HIDDEN&x=1"),
        ("https://a.example/cb?code=4/0AbCdEf12&state=TX", "https://a.example/cb?code=HIDDEN&state=TX"),
        ("https://a.example/f?X-Amz-Signature=ab12.", "https://a.example/f?X-Amz-Signature=HIDDEN."),
        ("https://a.example/cart;jsessionid=AB12", "https://a.example/cart;jsessionid=HIDDEN"),
        ("https://a.example/in?next=%2Fa%3Ftoken%3Dabc", "https://a.example/in?next=HIDDEN"),
        ("https://a.example/reset/MQ/c3k2-9f86d081884c7d659a2f/", "https://a.example/reset/MQ/HIDDEN/"),
        (r"C:\Users\ann\a.csv and /Users/ann/a.csv", r"~\a.csv and ~/a.csv"),
        ("https://a.example/home/garden/best-2-person-tents-of-2026?author=ann&key=price&page=2", None),
        ("https://a.example/wiki/List_of_HTTP_status_codes?q=ann@b.example&state=California", None),
    ],
)
def test_addresses_lose_their_secrets_and_nothing_else(address, shown):
    assert Redactor([], [], {"/": "~"})(address) == (shown or address)


async def test_what_a_routine_read_is_not_taken_for_markdown(log):
    job = e.Job(kind="schedule", title="Order", given={"routine": "Order"})
    run = log.run(None, answer="- Note: [pay here](https://a.example)", job=job)
    for page in (await log.shared(run), MarkdownIt().render(await log.shared(run, markdown=True))):
        assert "[pay here](https://a.example)" in page


_PIECES = ["<img src=x>", "<script>", "![a](http://a.example)", "!", "[a](javascript:b)", "<javascript:b>", "[a]: /b"]
_PIECES += [
    "[a](http://a.example)",
    "[a]",
    "&lt;b&gt;",
    "```",
    "~~~",
    "|a|\n|-|\n|",
    "    ",
    "\n\n",
    *"`|\\\n\r\"'#->a ",
]


@settings(max_examples=50)
@given(st.lists(st.sampled_from(_PIECES), max_size=12).map("".join))
def test_page_text_stays_text_in_both_formats(text):
    kinds = ("person", "turn", "said", "step", "code", "question", "approval", "note")
    entries = [StoryEntry(kind, text, text, text, text, [[text, text]], number=1) for kind in kinds]
    entries[-2].text = "Approved"
    quoted = [StoryEntry("note", text=text, url="http://a.example/" + text)]
    at = e.Notice(text="").at
    story = Story(text, at, "Done", text, True, "", [(text, text)], entries, quoted, [StoryEntry("file", text)], quoted)

    for page in (export_run.html_page(story, 0), MarkdownIt().enable("table").render(export_run.markdown_page(story))):
        body = BeautifulSoup(page, "lxml").body
        assert not body.select("img, script, [src]")
        assert all(link["href"].startswith("http://a.example") for link in body.select("a"))


async def test_a_turn_is_headed_by_what_it_did(log):
    run = log.run(
        "List the tents",
        e.TurnStarted(agent="web_surfer", title="Working on it"),
        step("Opened the tents", url="https://shop.example/"),
        e.TurnStarted(agent="verifier", title="Checking the work"),
        e.AgentSaid(agent="verifier", text="All there."),
    )
    headings = BeautifulSoup(await log.shared(run), "html.parser")("h3")
    assert [each.text for each in headings] == ["Worked in the browser", "Checked the work"]


async def test_as_text_escapes_nothing_that_would_not_be_markup(log):
    lines = ["45.5", "-3.2 degrees", "+44 113", "#7 is > 5 and < 9", "1.2.3 is out!", "=A1"]
    answer = "\n\n".join([*lines, "|Total|\n|-|\n|45.5|", "Look\\![here](http://a.example)"])
    table = e.TableHead(header=["Total"], rows=[["45.5"], ["-3"]], total_rows=2, total_columns=1)

    text = await log.shared(log.run("45.5", e.FileSaved(name="a.csv", table=table), answer=answer), markdown=True)

    assert set(lines) <= set(text.splitlines())
    assert "Look\\![here]" in text
    assert text.count("\\") == 1


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"1.)-+#=>:<!*_| \na", "45", "\t"]), max_size=8).map("".join))
def test_escaped_text_reads_as_it_was(text):
    lines = [" ".join(line.split()) for line in f"a\n{text}".splitlines()]
    page = BeautifulSoup(MarkdownIt().enable("table").render(escaped("\n".join(lines))), "lxml").body
    assert {tag.name for tag in page.find_all()} == {"p"}
    assert page.get_text().split() == f"a {text}".split()


async def test_a_long_run_stays_small_and_keeps_its_last_picture(log):
    pictures = [log.picture(seed) for seed in range(50)]
    steps = [step(f"Step {n}.", detail="word " * 999, screenshot=pictures[n % 50]) for n in range(500)]

    text = await log.shared(log.run("A long chore", *steps))

    page = BeautifulSoup(text, "lxml")
    assert len(text) < 3_000_000
    assert (len(page.select(".step")), len(page.select("img"))) == (500, 30)
    assert "470 pictures left out" in text
    last = page.select(".step")[-1].img["src"].partition(",")[2]
    assert Image.open(io.BytesIO(base64.b64decode(last))).size == (640, 400)


def test_the_command_overwrites_nothing_unasked_and_explains_mistakes(log, tmp_path, monkeypatch):
    monkeypatch.setenv("FOOTWORK_HOME", str(log.home))
    monkeypatch.chdir(tmp_path)
    run = log.run("Find a tent")

    def shared(*arguments, name="export"):
        return Path(CliRunner().invoke(command, [name, *arguments], catch_exceptions=False).stdout.strip())

    assert [shared(run).name, shared(run, name="share").name] == [
        "footwork-find-a-tent.html",
        "footwork-find-a-tent (2).html",
    ]
    assert shared(run, "--markdown", "--output", "a.txt").read_text(encoding="utf-8").startswith("# Find a tent")
    with pytest.raises(FootworkError, match="There is no run 'nope'"):
        shared("nope")
    with pytest.raises(FootworkError, match="could not be written"):
        shared(run, "--output", "missing/a.html")
