"""The copy that a print is made from is under the same guard as its page."""

from tests.network.world import PUBLIC
from tests.support.site import serve

NEWS = "http://news.example.com"


async def test_a_public_page_s_print_does_not_reach_a_private_host_that_is_open(chat, world, site):
    with serve() as news:
        world.public_site, world.names["news.example.com"] = news, [PUBLIC]
        news.page("/", f"<button onclick=print()>Print</button><img src=/own><img src={site.url}/inner>")
        surfer = chat(NEWS)
        await surfer.open("<button onclick=print()>Print</button><img src=/logo>")
        await surfer.do("navigate", url=NEWS, new_tab=True)
        assert "Downloaded" in (await surfer.click("Print")).result
        assert (len(news.requests_to("/own")), site.requests_to("/inner")) == (2, [])

        await surfer.do("tab", number=1)
        await surfer.click("Print")
        assert len(site.requests_to("/logo")) == 2
