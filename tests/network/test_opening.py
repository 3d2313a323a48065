"""What the model and the person are told and asked, through the gate and a real browser."""

import socket

import pytest

from footwork.network.own_ports import is_protected, protect_port, release_port
from footwork.policy.practice_site import PRACTICE_HOST, PRACTICE_SITE
from tests.network.world import PUBLIC, company_proxy, port_of
from tests.support.site import Reply


async def test_the_agents_own_navigation_asks_first(chat, site, inside, world):
    surfer, address = chat(), f"{inside.url}/?all=of+it"
    surfer.person.decide = lambda request: "declined" if request.kind == "address" else "approved"
    await surfer.open("Still here")
    outcome = await surfer.attempt("navigate", url=address)
    assert (outcome.ok, "declined" in outcome.result, "Still here" in surfer.screen) == (False, True, True)
    card = surfer.person.asked[-1]
    assert (card.kind, card.origin, [each.value for each in card.values]) == ("address", inside.url, [address])
    assert ("127.0.0.1", port_of(inside)) not in world.dialled

    surfer.person.decide = lambda _: "approved"
    await surfer.do("navigate", url=address)
    assert "The inside page" in surfer.screen
    assert surfer.session.network.is_private(address)
    await surfer.do("navigate", url=address)
    assert [each.kind for each in surfer.person.asked].count("address") == 2
    assert await chat().session.network.obstacle(address) == "private"


async def test_links_redirects_and_downloads_are_refused_with_a_reason(chat, site, inside):
    surfer = chat()
    bounce = site.add("/bounce", Reply(status=302, headers={"Location": inside.url}))
    links = f"""<a href={inside.url}>Link</a> <a href={inside.url.replace("http", "https")}>Secure</a>
        <a href=/bounce>Bounce</a> <a href={inside.url} target=_blank>Tab</a>"""
    await surfer.open(links)
    results = [(await surfer.attempt("download", ref=surfer.ref(name))).result for name in ("Link", "Secure", "Bounce")]
    for name in ("Link", "Secure", "Bounce", "Tab"):
        results.append((await surfer.attempt("click", ref=surfer.ref(name))).result)
        await surfer.do("back")
    results.append((await surfer.attempt("navigate", url=bounce)).result)
    for result in results:
        assert f"127.0.0.1:{port_of(inside)} is on this computer or a private network" in result, results
        assert "navigate" in result
    assert not inside.received
    assert "address" not in [each.kind for each in surfer.person.asked]


async def test_what_no_question_can_open(chat, inside, world, monkeypatch):
    monkeypatch.setenv("FOOTWORK_BLOCK_SITES", "example.com")
    surfer = chat(inside.url, "www.example.com", "inwards.example.org")
    world.names["inwards.example.org"] = ["169.254.7.7"]
    protect_port(port_of(inside))
    try:
        for address, why in [
            (inside.url, "Footwork's own"),
            ("www.example.com", "blocked sites"),
            ("inwards.example.org", "link-local"),
        ]:
            assert why in (await surfer.attempt("navigate", url=address)).result
    finally:
        release_port(port_of(inside))
    assert (surfer.person.asked, world.dialled) == ([], [])


async def test_dns_rebinding(chat, site, inside, world):
    address = f"http://shop.example.com:{port_of(inside)}"
    surfer = chat(address)
    world.names["shop.example.com"], world.public_site = [PUBLIC], site
    site.page("/", "The public page")
    await surfer.do("navigate", url=address)
    assert "The public page" in surfer.screen
    assert not surfer.session.network.is_private(address)

    world.names["shop.example.com"] = ["127.0.0.1"]
    read = "fetch('/', {cache: 'no-store'}).then(reply => reply.text(), () => 'refused')"
    assert await surfer.session.tab.page.evaluate(read) == "refused"
    assert not inside.received
    await surfer.do("navigate", url=address)
    assert [each.kind for each in surfer.person.asked] == ["address"]
    assert "The inside page" in await surfer.session.tab.page.evaluate(read)


async def test_the_practice_sites_name_leads_to_it_and_nowhere_else(chat, inside):
    touring = chat()
    network = touring.session.network
    network.open_practice_site(lambda: inside.url)
    await touring.do("navigate", url="practice-site.example")
    assert (touring.session.url, len(inside.requests_to("/"))) == (f"{PRACTICE_SITE}/", 1)
    assert (touring.person.asked, network.is_private(PRACTICE_SITE)) == ([], False)
    assert await network.obstacle(inside.url) == "private"
    for other in (f"https://{PRACTICE_HOST}", f"{PRACTICE_SITE}:81", f"http://www.{PRACTICE_HOST}"):
        assert await network.obstacle(other) == "unknown_host"


async def test_failures_keep_their_plain_sentences(chat, world, monkeypatch):
    world.silent = {PUBLIC}
    with socket.socket() as shut:
        shut.bind(("127.0.0.1", 0))
        refusing = f"127.0.0.1:{shut.getsockname()[1]}"
        surfer = chat(refusing, PUBLIC, "unknown.example.com")
        for address, sentence in [
            ("https://unknown.example.com", "No site was found at that address."),
            (f"http://{refusing}", "The site could not be reached."),
            (f"https://{PUBLIC}", "The site took too long to answer."),
        ]:
            await surfer.open(f"<a href={address}>Go</a>")
            if PUBLIC in address:
                monkeypatch.setattr("footwork.network.filter.CONNECT_SECONDS", 0.05)
            assert sentence in (await surfer.attempt("click", ref=surfer.ref("Go"))).result


async def test_a_site_cannot_ask_for_the_proxys_password(chat, site):
    surfer = chat()
    site.add("/own", Reply(status=401, headers={"WWW-Authenticate": 'Basic realm="Footwork"'}))
    site.add("/proxy", Reply(status=407, headers={"Proxy-Authenticate": 'Basic realm="Footwork"'}))
    assert "sign-in" in (await surfer.attempt("navigate", url=f"{site.url}/own")).result
    assert "could not be reached" in (await surfer.attempt("navigate", url=f"{site.url}/proxy")).result
    assert [len(site.requests_to(path)) for path in ("/own", "/proxy")] == [1, 1]


async def test_browsing_behind_a_companys_proxy(chat, inside, world, monkeypatch):
    inside.page("/", "Through the proxy <a href=/file.txt>File</a>")
    inside.add("/file.txt", Reply("Saved words"))
    async with company_proxy(inside) as (port, lines):
        monkeypatch.setenv("HTTP_PROXY", f"http://ada:p%40ss@127.0.0.1:{port}")
        surfer = chat()
        await surfer.do("navigate", url="http://shop.example.com/")
        assert "Through the proxy" in surfer.screen
        await surfer.do("download", ref=surfer.ref("File"))
    assert surfer.workspace.path("file.txt").read_text() == "Saved words"
    assert {"GET http://shop.example.com/", "GET http://shop.example.com/file.txt"} <= set(lines)
    assert not world.dialled


async def test_the_proxy_closes_with_its_context(chat, filtered_pool):
    surfer = chat()
    await surfer.open("Page")
    (proxy,) = filtered_pool._guarded._proxies
    await surfer.session.close()
    assert not is_protected(proxy.port)
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", proxy.port))
