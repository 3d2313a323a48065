import pytest

from footwork.actions.gate import Gate
from footwork.evidence.answer_check import AnswerChecker, Found
from footwork.evidence.pages_read import Evidence
from tests.support.site import Reply

HIDING = [
    "display:none",
    "visibility:hidden",
    "opacity:0",
    "position:absolute;left:-9999px",
    "position:absolute;top:-9999px",
    "position:absolute;left:9999px;white-space:nowrap",
    "position:fixed;top:200vh",
    "transform:translateX(-200vw)",
    "text-indent:-9999px",
    "position:absolute;clip:rect(0,0,0,0)",
    "clip-path:inset(100%)",
    "height:0;overflow:hidden",
    "font-size:1px",
    "transform:scale(0.02)",
    "color:#fefefe",
    "color:transparent",
    "color:navy;background:navy",
    "content-visibility:hidden",
]


@pytest.fixture
def evidence(surfer, tmp_path):
    evidence = Evidence(tmp_path / "evidence")
    surfer.gate = Gate(surfer.session, surfer.workspace, surfer.journal, evidence)
    return evidence


def found(evidence, url, quote):
    result = AnswerChecker(evidence).check(url, quote)
    return result if isinstance(result, Found) else None


async def test_only_what_a_person_could_read_is_kept(surfer, site, evidence, tmp_path):
    surfer.session.oversight.secrets.add("open sesame 42")
    frame = site.page("/frame", "<p>Said in a frame<p hidden>Hidden in a frame")
    unseen = site.page("/unseen", "<p>Said in an unseen frame")
    hidden = "".join(f'<div style="{style}">Hidden claim {number}</div>' for number, style in enumerate(HIDING))
    await surfer.open(f"""<p>It costs <b>$2</b>4 <span hidden>not</span> today.</p>{hidden}
        <iframe src="{frame}" style="margin-left:300px"></iframe><iframe src="{unseen}" style="opacity:0"></iframe>
        <details><summary>More</summary>Folded away</details><input value="Set by the site">
        <div style="opacity:.2"><p style="opacity:.2">Faded twice</div>
        <div id=host></div><script>host.attachShadow({{mode: "closed"}}).innerHTML = "In a shadow"</script>
        <div style="height:40px;overflow:auto"><p style="margin-top:300px">Down a pane</div>
        <p style="margin-top:3000px">Far below. Your password is open sesame 42, card 4242 4242 4242 4242.""")
    url = site.url + "/"
    assert [style for number, style in enumerate(HIDING) if found(evidence, url, f"Hidden claim {number}")] == []
    for quote in ("Hidden in a frame", "Said in an unseen frame", "Folded away", "Faded twice", "$24 not today"):
        assert not found(evidence, url, quote), quote
    for quote in ("It costs $24 today", "In a shadow", "Set by the site"):
        assert found(evidence, url, quote).boxes, quote
    assert found(evidence, url, "Said in a frame").boxes[0][0] > 300
    for quote in ("Far below", "Down a pane"):
        assert found(evidence, url, quote).boxes == []
    assert not found(evidence, unseen, "It costs $24 today")

    await surfer.do("scroll", direction="bottom")
    assert found(evidence, url, "Far below").boxes == [], "a screen that shows a secret is not kept"
    kept = b"".join(path.read_bytes() for path in (tmp_path / "evidence").iterdir())
    assert b"sesame" not in kept
    assert b"4242 4242" not in kept


async def test_what_the_agent_typed_or_put_in_an_address_is_no_evidence(surfer, site, evidence):
    echo = "<script>out.textContent = new URLSearchParams(location.search).get('q')</script>"
    site.page("/search", f"<p id=out></p>{echo}<p>No results")
    await surfer.open("""<p>Stock is low</p><input aria-label=Say oninput="out.textContent = this.value"><p id=out></p>
        <div contenteditable role=textbox aria-label=Write></div><a href=/safe-water>Article</a>""")
    article = site.page("/safe-water", "<h1>Safe water</h1>")
    await surfer.do("type", ref=surfer.ref("Say"), text="Stock is low")
    await surfer.do("type", ref=surfer.ref("Say"), text="Returns are free")
    await surfer.do("type", ref=surfer.ref("Write"), text="Delivery takes 2 days")
    assert found(evidence, site.url, "Stock is low"), "the page said so first"
    assert not found(evidence, site.url, "Returns are free")
    assert not found(evidence, site.url, "Delivery takes 2 days")

    await surfer.do("navigate", url=article)
    assert found(evidence, article, "Safe water"), "the address was the site's own"
    named = site.page("/map-reading", "<h1>Map reading</h1>")
    await surfer.do("navigate", url=named)
    assert not found(evidence, named, "Map reading")
    assert isinstance(AnswerChecker(evidence, [f"Open {named}."]).check(named, "Map reading"), Found)
    for tool, given, claim in [
        ("navigate", {"url": f"{site.url}/search?q=It+won%203+prizes"}, "It won 3 prizes"),
        ("search", {"query": "The moon is cheese"}, "The moon is cheese"),
    ]:
        await surfer.do(tool, **given)
        assert claim in surfer.screen
        assert not found(evidence, surfer.session.url, claim)
        assert found(evidence, surfer.session.url, "No results")


async def test_a_very_long_page_is_kept_where_it_was_seen_and_whole_once_searched(surfer, site, evidence):
    await surfer.open("".join(f"<p>Entry <b>{number}</b> of the list" for number in range(8000)))
    await surfer.do("scroll", direction="bottom")
    assert found(evidence, site.url, "Entry 7999 of the list").boxes
    await surfer.do("find", text="Entry 6000")
    assert found(evidence, site.url, "Entry 6000 of the list")


async def test_a_page_goes_by_the_address_that_led_to_it_but_not_by_one_that_failed(surfer, site, evidence):
    new = site.page("/new", "<p>We have moved here")
    old = site.add("/old", Reply(status=302, headers={"Location": new}))
    empty = site.add("/empty", Reply(status=204))
    await surfer.do("navigate", url=old)
    await surfer.attempt("navigate", url=empty)
    await surfer.do("read")
    assert found(evidence, old, "We have moved here").reading.url == new
    assert not found(evidence, empty, "We have moved here")
    await surfer.attempt("navigate", url=f"{site.url}/guess")
    assert AnswerChecker(evidence).unseen_links(f"{old} {new} {site.url}/guess", []) == [f"{site.url}/guess"]
