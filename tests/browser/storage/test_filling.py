"""A login is filled in by code, on its own site only."""

import pytest

from footwork.core.events import PrivateSeen
from footwork.policy.logins import Login
from tests.support.passwords import PASSWORD, SIGN_IN, leaks


@pytest.fixture(autouse=True)
async def login(saved, site):
    await saved.save(Login(site.url, "ada", PASSWORD))


async def values(surfer, frame=0):
    return await surfer.session.tab.page.frames[frame].eval_on_selector_all("input", "all => all.map(e => e.value)")


async def test_placeholders_fill_the_saved_login(surfer, site):
    view = await surfer.open(SIGN_IN)
    assert f"login for {site.url}: to sign in, type {{{{username}}}} and {{{{password}}}}" in view
    await surfer.do("type", ref=surfer.ref("Email"), text="{{username}}")
    outcome = await surfer.do("type", ref=surfer.ref("Password"), text="{{password}}")
    assert await values(surfer) == ["ada", PASSWORD]
    assert outcome.title == "Filled in your password in 'Password'"
    assert not leaks(outcome.result + surfer.view)
    assert {event.origin for event in surfer.person.events if isinstance(event, PrivateSeen)} == {site.url}


async def test_another_port_or_name_or_a_frame_of_another_site_gets_nothing(surfer, site, other_site):
    theirs = other_site.page("/in", SIGN_IN)
    addresses = {
        theirs: 0,
        site.page("/in", SIGN_IN).replace("127.0.0.1", "localhost"): 0,
        site.page("/framing", f"<iframe src={theirs} width=700></iframe>"): 1,
        site.page("/written", f"<iframe sandbox=allow-scripts srcdoc='{SIGN_IN}' width=700></iframe>"): 1,
    }
    for address, frame in addresses.items():
        await surfer.do("navigate", url=address)
        for name, text in (("Email", "{{username}}"), ("Password", "{{password}}")):
            outcome = await surfer.attempt("type", ref=surfer.ref(name), text=text)
            assert "works only on its own site" in outcome.result
        assert await values(surfer, frame) == ["", ""]


async def test_a_page_that_frames_the_site_and_takes_the_focus_gets_nothing(surfer, site, other_site):
    grabbing = "<input id=mine aria-label=Mine><script>onblur = () => setTimeout(() => mine.focus())</script>"
    framed = f"{grabbing}<iframe src={site.page('/in', SIGN_IN)} width=700></iframe>"
    await surfer.do("navigate", url=other_site.page("/", framed))
    assert f"login for {site.url}" in surfer.view
    await surfer.do("type", ref=surfer.ref("Password"), text="{{password}}")
    assert await values(surfer, 0) == [""]
    assert await values(surfer, 1) == ["", PASSWORD]


async def test_a_password_goes_only_into_what_the_browser_says_is_a_password_field(surfer):
    await surfer.open(f"""{SIGN_IN}<input id=posing aria-label=Posing>
        <textarea type=password aria-label=Post></textarea>
        <script>Object.defineProperty(posing, "type", {{value: "password"}}); posing.getAttribute =
        (name) => name === "type" ? "password" : Element.prototype.getAttribute.call(posing, name)</script>""")
    assert "password" in surfer.line("Posing")
    for name in ("Email", "Posing", "Post"):
        outcome = await surfer.attempt("type", ref=surfer.ref(name), text="{{password}}")
        assert "only into a password field" in outcome.result
    outcome = await surfer.attempt("type", ref=surfer.ref("Password"), text="x{{password}}")
    assert "cannot be part of other text" in outcome.result
    assert await values(surfer) == ["", "", ""]


async def test_a_filled_password_cannot_be_altered_or_copied(surfer):
    await surfer.open(SIGN_IN)
    await surfer.do("type", ref=surfer.ref("Password"), text="{{password}}")
    for key in ("Backspace", "x", "Control+a"):
        assert not (await surfer.attempt("press", key=key)).ok
    await surfer.do("press", key="Tab")
    for key in ("Control+c", "Control+v"):
        assert "Copying and pasting are off" in (await surfer.attempt("press", key=key)).result
    assert await values(surfer) == ["", PASSWORD]


async def test_a_code_is_spread_over_its_boxes_and_used_once(surfer, site):
    surfer.logins.give_code(site.url, "4821")
    view = await surfer.open("".join(f"<input maxlength=1 aria-label='Digit {number}'>" for number in range(4)))
    assert "type {{code}}" in view
    await surfer.do("type", ref=surfer.ref("Digit 0"), text="{{code}}")
    assert await values(surfer) == list("4821")
    assert "{{code}}" not in surfer.view
    assert not (await surfer.attempt("type", ref=surfer.ref("Digit 0"), text="{{code}}")).ok


async def test_a_forgotten_login_is_gone_from_an_open_chat(surfer, site, saved):
    await surfer.open(SIGN_IN)
    await saved.forget_login(site.url)
    assert not (await surfer.attempt("type", ref=surfer.ref("Password"), text="{{password}}")).ok
    assert "{{password}}" not in surfer.view
