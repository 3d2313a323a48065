import shutil
import socket
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.async_api import expect

from tests.support.accounts import PASSWORD, Visitor, add_account, free_port
from tests.support.axe import is_accessible
from tests.support.chat_page import ChatPage
from tests.support.moves import conclude, go, until

SHIPPED = Path(__file__).parents[3] / "deploy" / "nginx.conf"
NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
pytestmark = [
    pytest.mark.own_database,
    pytest.mark.needs("nginx", "openssl"),
]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
async def nginx(team_app, tmp_path_factory):
    """The shipped file, with only its name, ports and certificate filled in."""
    folder, site = tmp_path_factory.mktemp("nginx"), SHIPPED.read_text(encoding="utf-8")
    for shipped, here in {
        "footwork.example.com": "127.0.0.1",
        "listen 80": f"listen 127.0.0.1:{free_port()}",
        "listen 443": f"listen 127.0.0.1:{team_app.public_port}",
        "127.0.0.1:8642": f"127.0.0.1:{team_app.port}",
        "/etc/ssl/footwork": str(folder),
    }.items():
        assert shipped in site
        site = site.replace(shipped, here)
    spools = " ".join(f"{each}_temp_path {each};" for each in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    around = "daemon off; master_process off; pid pid; error_log stderr; events {}"
    (folder / "nginx.conf").write_text(f"{around} http {{ access_log off; {spools}\n{site}}}", encoding="utf-8")
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=footwork -keyout privkey.pem -out fullchain.pem"
    subprocess.run(certify.split(), cwd=folder, check=True, capture_output=True)  # noqa: ASYNC221
    with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:  # noqa: ASYNC220
        try:
            await until(lambda: is_listening(team_app.public_port) or process.poll() is not None)
            assert process.poll() is None
            yield SimpleNamespace(url=f"https://127.0.0.1:{team_app.public_port}")
        finally:
            process.terminate()


async def test_what_the_proxy_passes_on(team, nginx):
    public = team.link.removesuffix("/")
    host = public.removeprefix("https://")
    add_account(team.home, "hal")
    assert (await Visitor(nginx, host="a.example").get("/health")).json() == {"status": "ok", "database": "ok"}
    assert (await Visitor(nginx, host="a.example").get("/")).status_code == 403
    assert (await Visitor(nginx, host=host, origin=f"http://{host}").sign_in("hal")).status_code == 403
    hal = Visitor(nginx, host=host, origin=public)
    for cookie in (await hal.sign_in("hal")).headers.get_list("set-cookie"):
        assert cookie.startswith("__Host-")
        assert {"Secure", "HttpOnly", "SameSite=lax"} <= {*cookie.split("; ")}
    page = await hal.get("/")
    assert f"connect-src 'self' wss://{host};" in page.headers["content-security-policy"]
    assert (page.headers["cache-control"], page.headers.get("content-encoding")) == ("no-store", None)
    assert (await hal.get("/public/shell/status-bar.js")).headers["content-encoding"] == "gzip"
    assert (
        f"{public}/auth/oauth/generic/callback"
        == (await hal.get("/auth/oauth/generic")).next_request.url.params["redirect_uri"]
    )
    liars = [Visitor(nginx, host=host, **{"x-forwarded-for": f"192.0.2.{each}"}) for each in range(6)]
    assert [(await each.sign_in("hal", "wrong")).status_code for each in liars] == [401] * 5 + [429]


async def test_a_person_signs_in_does_a_chore_and_signs_out(team, nginx, own_browser, site):
    def button(name):
        return page.get_by_role("button", name=name, exact=True)

    async def sign_in(name, password):
        await page.get_by_label("Name").fill(name)
        await page.get_by_label("Password").fill(password)
        await button("Sign in").click()

    add_account(team.home, "ida")
    async with await own_browser.new_context(ignore_https_errors=True, reduced_motion="reduce") as context:
        context.set_default_timeout(45_000)
        chat = ChatPage(page := await context.new_page())
        frames = []
        page.on(
            "websocket",
            lambda line: line.url.endswith("/live") and line.on("framereceived", lambda frame: frames.append(frame)),
        )
        await page.goto(f"{team.link}?team=web")
        await sign_in("ida", "not her password")
        await expect(page.get_by_role("alert")).to_have_text("That name and password do not match.")
        await is_accessible(page)
        await sign_in("ida", PASSWORD)
        await chat.ready()
        assert page.url == f"{team.link}?team=web"

        # Larger than nginx takes unless it is told to.
        trip = {"name": "trip.txt", "mimeType": "text/plain", "buffer": b"Lisbon\n" * 200_000}
        async with page.expect_response(lambda response: "/project/file?" in response.url and response.ok):
            await page.locator("#upload-button-input").set_input_files(trip)
        team.model.answer_with(go(trail := site.page("/trail", "<h1>The trail</h1>")), *conclude("It is open."))
        await chat.send(f"Look at {trail}")
        await chat.sees("It is open.")
        assert "Attached files: trip.txt" in team.model.requests[-1].text
        await chat.pictures_load(1)
        async with page.expect_download() as download:
            await page.get_by_role("link", name="trip.txt").click()
        assert (await (await download.value).path()).read_bytes() == trip["buffer"]
        await until(lambda: any(isinstance(each, bytes) for each in frames))

        hers = page.url
        await page.evaluate("localStorage.footworkPlanFirst = true")
        await chat.box.fill("A draft of hers")
        await button("Your account: ida").click()
        await page.get_by_label("Current password").fill(PASSWORD)
        for label in ("New password", "New password again"):
            await page.get_by_label(label, exact=True).fill("three new words")
        await button("Change password").click()
        await expect(page.get_by_text("Your password is changed.")).to_be_visible()
        await is_accessible(page)
        await button("Sign out").click()
        await expect(page).to_have_title("Sign in to Footwork")
        await page.go_back()
        await expect(page).to_have_url(hers)
        await expect(page).to_have_title("Sign in to Footwork")
        assert "footwork" not in await page.evaluate("JSON.stringify(localStorage)")
        assert "draft" not in await page.evaluate("JSON.stringify([localStorage, sessionStorage])")
        assert not chat.errors
