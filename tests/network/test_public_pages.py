"""A public page and a private host that is open in the same chat."""

import ssl
from contextlib import AsyncExitStack
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from footwork.policy.hosts import Endpoint
from tests.network.test_channels import CHANNELS, HELPERS, WORKER, until
from tests.network.world import PUBLIC, listening, port_of
from tests.support.site import Reply, serve

NEWS = "http://news.example.com"
NO_REFERRER = "<meta name=referrer content=no-referrer>"
WAYS = {name: script for name, script in CHANNELS.items() if "webrtc" not in name} | {
    "secure picture": "new Image().src = `https://${to}/`",
    "redirected picture": "new Image().src = via",
    "blank frame": "add('iframe', {srcdoc: `<img src=http://${to}/>`})",
    "sandboxed frame": "add('iframe', {sandbox: 'allow-scripts', srcdoc: `<script>fetch('http://${to}/')</script>`})",
    "object": "add('object', {data: `http://${to}/`})",
    "module": "import(`http://${to}/`).catch(() => 0)",
    "link's ping": "add('a', {href: '#', ping: `http://${to}/`}).click()",
    "font": "new FontFace('f', `url(http://${to}/)`).load().catch(() => 0)",
}
both_policies = pytest.mark.parametrize("policy", ["", NO_REFERRER], ids=["with referrer", "no referrer"])


@pytest.fixture
def news(world):
    with serve() as site:
        world.public_site, world.names["news.example.com"] = site, [PUBLIC]
        site.page("/", "The news")
        yield site


@pytest.fixture
def surfer(chat, news):
    surfer = chat(NEWS)
    surfer.person.decide = lambda request: "approved" if request.kind == "write" else "declined"
    return surfer


@pytest.fixture
def tls(tmp_path):
    key, name, now = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=t"), datetime.now(UTC)
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(1))
    pem = serialization.Encoding.PEM
    (both := tmp_path / "both.pem").write_bytes(
        certificate.sign(key, hashes.SHA256()).public_bytes(pem)
        + key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(both)
    return context


def redirect(to):
    return Reply(status=302, headers={"Location": to})


def paths(site):
    return [each.path for each in site.received if each.path != "/favicon.ico"]


async def try_every_way(surfer, home, stack, ways, *, is_known):
    """From the open page, which `home` serves. Returns the ways by which a byte has arrived, as a set that grows."""
    reached, targets = set(), {}
    home.add("/worker.js", Reply(WORKER, headers={"Content-Type": "text/javascript"}))
    for name in ways:

        async def note(reader, _writer, name=name):
            if await reader.read(1):
                reached.add(name)

        targets[name] = to = Endpoint("127.0.0.1", await stack.enter_async_context(listening(note)))
        surfer.person.types(str(to))
        if is_known:
            assert await surfer.session.network.obstacle(f"http://{to}") is None
    if is_known:
        await surfer.session.tab.page.evaluate("fetch(location)")
    for name, to in targets.items():
        home.add(via := f"/via/{to.port}", redirect(f"http://{to}/"))
        await surfer.session.tabs[0].page.evaluate(f"([to, via]) => {{ {WAYS[name]} }}", [str(to), via])
    return reached, targets


@both_policies
@pytest.mark.parametrize("is_known", [False, True], ids=["only typed", "looked up"])
async def test_no_way_leads_from_a_public_page_to_an_open_private_host(surfer, news, site, policy, is_known):
    news.page("/", policy + HELPERS)
    await surfer.do("navigate", url=NEWS)
    await surfer.do("navigate", url=site.page("/", "A private page in another tab"), new_tab=True)
    # An insecure page has no service worker.
    ways = [name for name in WAYS if name != "service worker"]
    async with AsyncExitStack() as stack:
        reached, targets = await try_every_way(surfer, news, stack, ways, is_known=is_known)
        failure_at = surfer.session.network.failure_at
        await until(lambda: [name for name in {*ways} - reached - {"pop-up"} if failure_at(targets[name]) != "private"])
        await until(lambda: not (surfer.person.asked or reached))
        assert not reached
    assert [(each.kind, each.origin) for each in surfer.person.asked] == [("address", f"http://{targets['pop-up']}")]


@both_policies
async def test_every_way_leads_there_from_a_private_page(surfer, site, policy):
    await surfer.open(policy + HELPERS)
    await surfer.do("navigate", url=NEWS, new_tab=True)
    async with AsyncExitStack() as stack:
        # The browser does not say whose a sandboxed frame's first requests are.
        ways = [name for name in WAYS if name != "sandboxed frame"]
        reached, _ = await try_every_way(surfer, site, stack, ways, is_known=False)
        await until(lambda: {*ways} - reached)
    assert {each.kind for each in surfer.person.asked} <= {"write"}


@both_policies
async def test_a_secure_connection_that_is_open_carries_nothing_of_a_public_frames(surfer, news, tls, policy):
    """The frame is inside the private page, so the browser would send its requests down the same connection."""
    with serve(tls=tls) as app, serve(tls=tls) as secure_news:
        surfer.person.types(app.url)
        await surfer.do("navigate", url=NEWS)
        await surfer.session.tab.send("Security.setIgnoreCertificateErrors", ignore=True)
        news.url, frame = secure_news.url, "https://news.example.com"
        bounces = ("/bounce-picture", "/bounce-frame")
        for path in bounces:
            secure_news.add(path, redirect(f"{app.url}/bounced"))
        leaving = f"data:text/html,<img src={app.url}/from-data>"
        secure_news.page("/leave", f"{policy}<script>location = '{leaving}'</script>")
        secure_news.page(
            "/",
            f"""{policy}<img src={app.url}/picture><script src={app.url}/script></script>
            <link rel=stylesheet href={app.url}/style><iframe src={app.url}/frame></iframe>
            <iframe srcdoc="<img src={app.url}/deep>"></iframe>""",
        )
        page = f"""{policy}<img src=/own><iframe src={frame}></iframe><iframe src={frame}/leave></iframe>
            <img src={frame}/bounce-picture><iframe src={frame}/bounce-frame></iframe>"""
        await surfer.do("navigate", url=app.page("/", page))
        await surfer.session.tab.page.wait_for_load_state()
        await until(lambda: not any(each.url.startswith("data:") for each in surfer.session.tab.page.frames))
        for each in surfer.session.tab.page.frames:
            if each.url.startswith("data:"):
                await each.wait_for_load_state()
        assert paths(app) == ["/", "/own"]
        # How often the browser asks for something that was refused varies.
        assert all(map(secure_news.requests_to, bounces))


async def test_a_public_page_that_is_being_left_for_the_private_one_sends_it_nothing(surfer, news, site):
    send = f"fetch('{site.url}/parting', {{mode: 'no-cors', keepalive: true}}); fetch('/left', {{keepalive: true}})"
    news.page("/", f"{NO_REFERRER}<script>onpagehide = () => {{ {send} }}</script>")
    await surfer.do("navigate", url=NEWS)
    await surfer.open("Private")
    failure_at = surfer.session.network.failure_at
    await until(lambda: not (failure_at(Endpoint("127.0.0.1", port_of(site))) or site.requests_to("/parting")))
    assert paths(site) == ["/"]


@both_policies
async def test_a_public_page_leads_the_tab_there_only_with_a_card(surfer, news, site, policy):
    await surfer.open("Private")
    news.add("/bounce", redirect(site.url))
    news.page(
        "/",
        f"""{policy}<a href={site.url}>Link</a> <a href=/bounce>Bounce</a> <a href={site.url} target=_blank>Tab</a>
        <form method=post action={site.url}><button>Next</button></form>""",
    )
    await surfer.do("navigate", url=NEWS)
    for name in ("Link", "Bounce", "Tab", "Next"):
        assert "declined" in (await surfer.attempt("click", ref=surfer.ref(name))).result, name
    assert "declined" in (await surfer.attempt("navigate", url=f"{NEWS}/bounce")).result
    assert [each.kind for each in surfer.person.asked] == ["address"] * 5
    for name in ("Link", "Bounce"):
        assert "private network" in (await surfer.attempt("download", ref=surfer.ref(name))).result
    assert paths(site) == ["/"]


@both_policies
async def test_the_agent_and_the_private_page_go_there_with_no_card(surfer, site, policy):
    site.add("/moved", redirect("/second"))
    site.add("/file.txt", Reply("Words"))
    site.page("/second", "The second page")
    page = f"""{policy}<iframe src={NEWS}></iframe> <a href=/moved>Next page</a> <a href={NEWS}>News</a>
        <a href=/second target=_blank>Tab</a> <a href=/file.txt download>File</a>"""
    site.page("/first", page)
    await surfer.do("navigate", url=NEWS)
    await surfer.do("navigate", url=f"{site.url}/a/../first?q=Zoë's {{b}}#c")
    await surfer.click("File")
    await surfer.do("download", ref=surfer.ref("File"))
    for link, words in (("Next page", "The second page"), ("News", "The news")):
        await surfer.click(link)
        assert words in surfer.screen
        await surfer.do("back")
    await surfer.click("Tab")
    assert ("The second page" in surfer.screen, surfer.person.asked) == (True, [])
    assert len(site.requests_to("/file.txt")) == 2


@pytest.mark.parametrize("way_back", ["redirect", "form"])
async def test_a_private_app_signs_in_through_a_public_provider(surfer, news, site, way_back):
    signed_in = Reply(status=302, headers={"Location": "/", "Set-Cookie": "in=1"})
    site.add("/", lambda sent: Reply("Welcome <img src=/logo>") if sent.cookies else redirect(NEWS))
    site.add("/back", signed_in)
    news.page("/", "<a href=/chosen>Ada</a>")
    if way_back == "redirect":
        news.add("/chosen", redirect(f"{site.url}/back?code=1"))
    else:
        news.page(
            "/chosen", f"<form method=post action={site.url}/back></form><script>document.forms[0].submit()</script>"
        )
    surfer.person.decide = lambda _: "approved"
    await surfer.do("navigate", url=site.url)
    await surfer.click("Ada")
    await until(lambda: not site.requests_to("/logo"))
    assert [each.origin for each in surfer.person.asked] == [site.url]


async def test_a_name_that_only_its_address_opens_is_shut_to_public_pages_too(chat, news, site, world, monkeypatch):
    monkeypatch.setenv("FOOTWORK_PRIVATE_HOSTS", "127.0.0.0/8:*")
    surfer, wiki = chat(NEWS), f"http://wiki.corp:{port_of(site)}"
    world.names["wiki.corp"] = ["127.0.0.1"]
    news.page("/", f"<img src={wiki}/picture>")
    await surfer.do("navigate", url=NEWS)
    await surfer.session.tab.page.wait_for_load_state()
    site.page("/", "The wiki")
    await surfer.do("navigate", url=wiki)
    assert (paths(site), surfer.person.asked) == (["/"], [])


@pytest.mark.parametrize(("listed", "is_private"), [("both.example.com", True), ("127.0.0.0/8", False)])
async def test_a_name_with_both_kinds_of_address_is_private_only_if_listed_itself(
    chat, world, monkeypatch, listed, is_private
):
    monkeypatch.setenv("FOOTWORK_PRIVATE_HOSTS", listed)
    world.names["both.example.com"] = [PUBLIC, "127.0.0.1"]
    network = chat().session.network
    assert await network.obstacle(address := "http://both.example.com") is None
    assert (await network.leads_inside(address), network.is_inside(address)) == (True, is_private)
