from footwork.core.events import ActionDone
from footwork.evidence.pages_read import Evidence, Reading
from tests.support.moves import click, conclude, go


def jpegs_in(folder):
    return {path.name for path in folder.rglob("*") if path.is_file() and path.read_bytes()[:2] == b"\xff\xd8"}


async def test_a_step_and_what_was_read_share_one_screenshot(start, model, site):
    page = site.page("/", "<button onclick='told.hidden = false'>More</button><p id=told hidden>It costs 5.")

    def script(shown):
        shown = yield go(page)
        yield click(shown, "button", "More")
        yield from conclude("Five.")

    model.play(script)
    driver = start()
    await driver.do(f"What does it cost? Look at {site.url} and {page}")
    files = driver.chat.log.files
    steps = {each.screenshot for each in driver.seen(ActionDone)} - {None}
    read = {each.picture for each in Evidence(files.evidence).entries() if isinstance(each, Reading)} - {""}
    assert len(steps) == 2
    assert jpegs_in(files.evidence.parent) == steps == read
