"""Cookies that are kept across chats."""

import pytest

from footwork.core.events import PrivateSeen
from footwork.policy.hosts import site_of
from tests.support.site import Reply

WHO = "<script>document.write(`Cookies: [${document.cookie}]`)</script>"


@pytest.fixture
def elsewhere(site, other_site):
    for each in (site, other_site):
        each.page("/who", WHO)
        for name, cookie in {"in": "id=first", "again": "id=second", "out": "id=; Max-Age=0"}.items():
            each.add(f"/{name}", Reply("Done", headers={"Set-Cookie": cookie}))
    return other_site.url.replace("127.0.0.1", "localhost")


async def cookies_at(surfer, origin):
    await surfer.do("navigate", url=f"{origin}/who")
    return surfer.view.partition("Cookies: [")[2].partition("]")[0]


async def test_only_the_chosen_site_stays_signed_in(new_surfer, site, elsewhere):
    first = new_surfer()
    await first.do("navigate", url=f"{site.url}/in")
    await first.do("navigate", url=f"{elsewhere}/in")
    assert await cookies_at(new_surfer(), site.url) == ""

    await first.logins.cookies.keep(site.url)
    later = new_surfer()
    assert await cookies_at(later, elsewhere) == ""
    assert not later.session.oversight.trust.seen_private
    assert await cookies_at(later, site.url) == "id=first"
    assert [event.origin for event in later.person.events if isinstance(event, PrivateSeen)] == [site.url]


async def test_kept_cookies_follow_the_site_until_they_are_forgotten(new_surfer, site, saved, elsewhere):
    def kept():
        return [cookie["value"] for each in saved.sites.values() for cookie in each.cookies]

    async def visit(surfer, path):
        await surfer.do("navigate", url=site.url + path)
        await surfer.logins.cookies.renew()

    active, idle = new_surfer(), new_surfer()
    await active.logins.cookies.keep(site.url)
    await visit(active, "/who")
    await visit(active, "/in")
    await visit(idle, "/who")
    await visit(active, "/again")
    await idle.logins.cookies.renew()
    assert kept() == ["second"]
    await visit(active, "/out")
    assert kept() == []

    await saved.forget_site(site_of(site.url))
    await visit(active, "/in")
    await saved.refresh()
    assert not saved.sites
