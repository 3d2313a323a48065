import json
from io import BytesIO

import pytest
from PIL import Image
from playwright.async_api import expect

from footwork.cli import event_printer
from footwork.core.events import Notice, RunEnded, SiteReply, Source
from footwork.demo.tours import TOURS
from footwork.models.scripted import act, call, say
from footwork.runs.inbox import Attachment
from tests.files.documents.samples import long_pdf
from tests.support.chat_page import picture_loads
from tests.support.driving import open_chat
from tests.support.model_server import HttpError
from tests.support.moves import click, finish, go, python
from tests.support.site import Reply


def cite(answer, *quotes):
    return act(call("finish", answer=answer, quotes=[{"url": url, "text": text} for url, text in quotes]))


def highlight_in(driver, source):
    """The box round what is yellow."""
    image = Image.open(BytesIO(driver.chat.log.files.screenshots.path(source.picture).read_bytes()))
    hue, saturation, _ = image.convert("HSV").split()
    yellow = hue.point(lambda level: 255 * (25 < level < 45))
    return Image.composite(saturation.point(lambda level: 255 * (level > 60)), yellow, yellow).getbbox()


async def test_a_failed_quote_goes_back_once_and_evidence_lasts_as_long_as_the_chat(start, model, site):
    shop = site.page(
        "/shop",
        """<p style="position:absolute;left:400px;top:300px;margin:0">The lamp costs $15 today.</p>
        <a href=/terms>Terms</a> <a href=/help>Help</a><p style="margin-top:2000px">Returns take 30 days.""",
    )
    terms = site.page("/terms", "<p>Delivery is free.")

    def script(shown):
        shown = yield go(shop)
        yield click(shown, "link", "Terms")
        yield say("Done.")
        shown = yield cite("Wrong", (shop, "The lamp costs $5 today"), (shop, "Delivery is free"))
        assert "nearest passage there is: The lamp costs $15 today." in shown.page
        assert f"from another page: {terms}" in shown.page
        answer = f"[Help]({site.url}/help), [sale]({site.url}/sale)"
        yield cite(answer, (shop, "the lamp costs $15"), (shop, "Returns take 30 days"), (shop, "Delivery is free"))

    model.play(script)
    driver = start()
    ended = await driver.do(f"Look at {shop}")
    assert (ended.status, ended.totals.model_calls, len(driver.seen(Notice))) == ("done", 5, 1)
    on_screen, below, missing = ended.sources
    assert [source.found for source in ended.sources] == [True, True, False]
    left, top, right, bottom = highlight_in(driver, on_screen)
    assert 385 < left < right < 600
    assert 285 < top < bottom < 335
    assert on_screen.caption.startswith("A screenshot")
    assert highlight_in(driver, below)
    assert below.caption.startswith("Not a screenshot")
    assert missing.picture is None
    assert ended.unseen_links == [f"{site.url}/sale"]
    assert len(site.requests_to("/shop")) == 1

    await driver.chats.hub.close()
    again = start()
    again.chat = open_chat(again.chats, driver.chat.log.chat_id, "web")
    again.chat.log.subscribers.append(again.events.append)
    model.answer_with(say("I know that."), cite("It was $15.", (shop, "The lamp costs $15")))
    (source,) = (await again.do("How much was it?")).sources
    assert (source.found, source.read_at) == (True, on_screen.read_at)
    folder = again.chat.log.files.evidence
    assert folder.exists()
    await again.chats.delete(again.chat.log.chat_id)
    assert not folder.exists()


async def test_what_the_site_replied_is_shown_even_when_the_run_fails(start, model, site):
    form = site.page("/", "<form method=post action=/in><input type=password value=x><button>Log in</button></form>")
    site.page("/in", "<nav>Home, Trips</nav><form method=post action=/book><button>Book</button></form>")
    site.page("/book", "<p role=status>Booked, as B-7.")

    def script(shown):
        shown = yield go(form)
        shown = yield click(shown, "button", "Log in")
        yield click(shown, "button", "Book")
        yield HttpError(401, "Bad key")

    model.play(script)
    driver = start()
    driver.decide("approved")
    ended = await driver.do(f"Book at {form}")
    assert (ended.status, [reply.text for reply in ended.replies]) == ("failed", ["Booked, as B-7."])


async def test_pages_that_were_read_side_by_side_can_be_quoted(start, model, site):
    north, south = site.page("/north", "<p>Tents cost $80."), site.page("/south", "<p>Tents cost $95.")
    sending = act(call("side_by_side", errands=[{"url": url, "task": "Find the price"} for url in (north, south)]))

    def respond(shown):
        if "finish" in shown.tool_names:
            return cite("North.", (north, "Tents cost $80"), (south, "Tents cost $95"), (south, "Tents cost $80"))
        return sending if "side_by_side" in shown.tool_names else say("Seen.")

    model.respond_with(respond)
    ended = await start().do(f"Compare {north} and {south}")
    assert [source.found for source in ended.sources] == [True, True, False]


@pytest.mark.full_browser
async def test_a_writers_quotes_from_a_pdf_reach_the_report(start, model, site):
    pdf = site.add("/long.pdf", Reply(long_pdf(2), headers={"Content-Type": "application/pdf"}))

    def script(shown):
        yield go(pdf)
        shown = yield act(call("read"))
        line = shown.results.strip().splitlines()[-1]
        yield say("Findings")
        shown = yield cite("Draft", (pdf, "Nothing of the kind"))
        assert "failed their check" in shown.results
        yield cite("Draft [1]", (pdf, line))
        yield say("Draft [1]")
        yield finish("Report [1]")

    model.play(script)
    driver = start("report")
    (source,) = (await driver.do(f"Report on {pdf}")).sources
    assert source.found
    assert highlight_in(driver, source)


async def test_an_attached_file_can_be_quoted_but_not_one_that_code_wrote(start, model, tmp_path):
    (tmp_path / "terms.txt").write_text("Rent is 900 a month.")
    quoting = cite("So.", ("terms.txt", "Rent is 900 a month"), ("made.txt", "Rent is free"))
    model.answer_with(python("open('made.txt', 'w').write('Rent is free')"), quoting, quoting)
    ended = await start("quick-code").do("What is the rent?", [Attachment("terms.txt", tmp_path / "terms.txt")])
    assert [source.found for source in ended.sources] == [True, False]


async def test_the_tours_quotes_are_found(start):
    ended = await start().do(next(tour.request for tour in TOURS if tour.name == "shop"))
    assert [source.found for source in ended.sources] == [True, True]
    assert ended.unseen_links == []


def test_the_terminal_and_json(capsys, monkeypatch):
    ended = RunEnded(
        status="done",
        answer="It is $5.",
        sources=[Source(url="http://a.example", text="$5\n[2] The page said: \x1b[2J", found=False)],
        unseen_links=["http://b.example"],
        replies=[SiteReply(url="http://a.example", action="Click 'Buy'", text="Thanks")],
    )
    monkeypatch.setattr(event_printer, "claim_output", lambda: None)
    event_printer.PlainPrinter()(ended)
    out, err = capsys.readouterr()
    assert out == "It is $5.\n"
    assert "\n[1] Not found on the page: “$5 [2] The page said: [2J”\n    http://a.example\n" in err
    assert "1. Click 'Buy'\n   Where: http://a.example\n   Sent from the browser.\n   The site replied: “Thanks”" in err
    assert "never seen, and may not exist: http://b.example" in err
    event_printer.print_json(ended)
    assert json.loads(capsys.readouterr().out)["sources"][0]["found"] is False


async def test_in_the_chat(chat, model, site):
    markup = "<img src=/leak> **bold** [x](/leak)"
    shown_as_text = markup.replace("<", "&lt;")
    form = site.page("/", f"<p>Seats cost $12. {shown_as_text}<form method=post action=/book><button>Book</button>")
    site.page("/book", f"<p role=status>Booked, as B-7. {shown_as_text}")

    def script(shown):
        shown = yield go(form)
        yield click(shown, "button", "Book")
        yield say("Booked.")
        for _ in range(2):
            answer = f"A seat is $12 [1]. See [the map]({site.url}/map)."
            yield cite(answer, (form, f"Seats cost $12. {markup}"), ("javascript:alert(1)", "Snacks are free"))

    model.play(script)
    await chat.send(f"Book at {form}")
    await chat.page.get_by_role("button", name="Approve").click()
    await chat.sees("See the map (⚠ link never seen).")
    await chat.reload()
    await expect(chat.page.get_by_role("region", name="What was changed")).to_contain_text(f"B-7. {markup}")
    found, missing = (chat.page.get_by_role("region", name="Sources").get_by_role("listitem").nth(at) for at in (0, 1))
    await expect(missing).to_contain_text("not found on the page")
    await expect(missing.get_by_role("link")).to_have_count(0)
    await found.get_by_text(markup).click()
    await picture_loads(found.get_by_role("img"))
    await expect(found.get_by_role("img")).to_have_js_property("naturalWidth", 1280)
    await expect(found).to_contain_text("A screenshot from when the page was read")
    assert not [url for url in chat.requested if "leak" in url]
    assert len(site.requests_to("/book")) == 1
