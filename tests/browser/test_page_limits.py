from footwork.browser import session, tab
from footwork.browser.requests import downloads
from tests.support.moves import until
from tests.support.site import Reply


async def test_a_page_with_no_end_is_cut_off_and_its_start_can_be_used(surfer, site, monkeypatch):
    monkeypatch.setattr(tab, "LARGEST_PAGE", 1_000_000)

    def endless():
        yield b"<a href=/next>Next</a>"
        while not site.closing.wait(0.01):
            yield b"<!--" + b"x" * 50_000 + b"-->"

    await surfer.attempt("navigate", url=site.add("/endless", lambda _: Reply(endless())))
    await until(lambda: surfer.session.tab.error)
    assert "The page is larger than 1 MB, so only its start was loaded." in await surfer.look()
    site.page("/next", "A small page")
    await surfer.click("Next")
    assert surfer.session.tab.error is None


async def test_tabs_and_downloads_past_their_limits_are_refused(surfer, site, monkeypatch):
    monkeypatch.setattr(session, "MOST_TABS", 1)
    monkeypatch.setattr("footwork.actions.navigate_scroll_tabs.MOST_TABS", 1)
    monkeypatch.setattr(downloads, "MOST_DOWNLOADS", 2)
    other = site.page("/other", "Another page")
    await surfer.open(
        f"""<a href={other} target=_blank>Pop up</a>
        <button onclick="for (const n of [1, 2, 3, 4]) Object.assign(document.createElement('a'),
            {{href: 'data:,' + n, download: n + '.txt'}}).click()">Save</button>"""
    )
    await surfer.attempt("click", ref=surfer.ref("Pop up"))
    assert session.TOO_MANY_TABS in surfer.step.detail
    assert not (await surfer.attempt("navigate", url=other, new_tab=True)).ok
    assert session.TOO_MANY_TABS in surfer.step.detail
    assert [tab.url for tab in surfer.session.tabs] == [site.url + "/"]

    await surfer.click("Save")
    await until(lambda: len(surfer.session.news) or "downloads at once" in surfer.step.detail)
    await until(lambda: not surfer.session.downloads.unfinished)
    assert sorted(path.name for path in surfer.workspace.folder.iterdir()) == ["1.txt", "2.txt"]
