"""Pages that show a password, or try to find one out."""

import html
import json
from urllib.parse import quote, quote_plus

import pytest

from footwork.core.events import PrivateSeen
from footwork.policy.known_passwords import HIDDEN
from footwork.policy.logins import Login
from tests.support.passwords import ECHO_STYLE, PASSWORD, SIGN_IN, leaks, shows_echo
from tests.support.site import Reply

SHOWN = html.escape(PASSWORD)
ECHOES = f"""{ECHO_STYLE}
<p class=echo>Wrong: {SHOWN}</p>
<h2 class=echo><span>{html.escape(PASSWORD[:9])}</span><span>{html.escape(PASSWORD[9:])}</span></h2>
<input class=echo aria-label=Field size=40 value="{SHOWN}">
<input class=echo aria-label=Hinted size=40 placeholder="{SHOWN}">
<p><label class=echo>Keep {SHOWN} <input type=checkbox></label></p>
<select class=echo aria-label=List><option>{"x" * 30}{SHOWN}</select>
<p><button class=echo>{"y" * 90}{SHOWN}</button></p>
<textarea class=echo aria-label=Cut cols=100 rows=4>{"word " * 38}{SHOWN}</textarea>
<textarea class=echo aria-label=Beyond cols=100 rows=4>{"word " * 50}{SHOWN}</textarea>
<p><a href="/{"z" * 45}?p={quote(PASSWORD)}"><svg width=20 height=20></svg></a>
<a href="/?p={quote_plus(PASSWORD)}">On</a></p>
<p class=echo>needle {"n" * 60} {SHOWN} {"m" * 58} pin</p>
<pre class=echo>first
password = {SHOWN}</pre><table><tr><td>Yours<td class=echo>{SHOWN}</table>
<iframe width=600 height=60 srcdoc="{html.escape(f"{ECHO_STYLE}<p class=echo>{SHOWN}")}"></iframe>
"""


@pytest.fixture
async def knowing(surfer, saved, site):
    await saved.save(Login(site.url, "ada", PASSWORD))
    return surfer


async def test_without_a_known_password_these_pages_do_show_it(surfer):
    view = await surfer.open(ECHOES)
    assert len(leaks(view)) > 30
    assert shows_echo(surfer.picture)
    assert shows_echo(surfer.person.screenshots[-1])


async def test_no_echo_reaches_the_model_or_a_picture_even_on_another_site(knowing, other_site):
    surfer = knowing
    other_site.page("/", ECHOES, title=f"{'t' * 140}{SHOWN}")
    for before_cut in (140, 290, 0):
        address = f"{other_site.url}/?".ljust(before_cut, "a") + quote(PASSWORD)
        results = [await surfer.do("navigate", url=address), await surfer.do("read")]
        assert not leaks("\n".join([surfer.view, *(each.title + each.result for each in results)]))
    for text in ("needle", "pin", "Wrong", "word"):
        result = (await surfer.do("find", text=text)).result
        assert HIDDEN in result
        assert not leaks(result)
    assert f"Wrong: {HIDDEN}" in surfer.view
    assert not any(map(shows_echo, [surfer.picture, *surfer.person.screenshots]))
    assert any(isinstance(event, PrivateSeen) for event in surfer.person.events)


async def test_the_end_of_a_part_does_not_split_it(knowing):
    # The first part ends at the space inside the password.
    await knowing.open(f"<p>{'abcdefghi ' * 1198}Then {SHOWN} and on.")
    parts = [(await knowing.do("read", part=number)).result for number in (1, 2)]
    assert all(HIDDEN in part for part in parts)
    assert not leaks("".join(parts))


async def test_dialogs_and_file_names(knowing, site):
    surfer = knowing
    named = f"attachment; filename*=UTF-8''{quote(PASSWORD, '')}.txt"
    site.add("/file", Reply("hello", headers={"Content-Disposition": named}))
    await surfer.open(f"""<a href=/file>File</a><button onclick='alert("{"a" * 490}" + word)'>Tell</button>
        <script>const word = {json.dumps(PASSWORD)}</script>""")
    download = await surfer.click("File")
    dialog = await surfer.click("Tell")
    assert surfer.workspace.names() == [f"{HIDDEN}.txt"]
    assert "A dialog" in dialog.result
    assert not leaks(download.result + dialog.result + surfer.view + surfer.step.detail)


async def test_a_password_typed_in_a_take_over_is_hidden_and_its_beginnings_are_not(surfer, site):
    await surfer.open(f"""{ECHO_STYLE}{SIGN_IN}<button id=show>Show</button><script>show.onclick = () => {{
        const old = document.querySelector("[type=password]"), plain = document.createElement("input");
        old.replaceWith(Object.assign(plain, {{value: old.value, className: "echo", ariaLabel: "Shown"}}));
    }}</script>""")
    page, oversight = surfer.session.tab.page, surfer.session.oversight
    oversight.person_has_control = True
    await page.locator("[type=password]").press_sequentially(PASSWORD)
    await page.click("#show")
    oversight.person_has_control = False
    await surfer.do("wait", seconds=0.01)
    assert HIDDEN in surfer.line("Shown")
    assert not leaks(surfer.view)
    assert not shows_echo(surfer.picture)
    assert [event.origin for event in surfer.person.events if isinstance(event, PrivateSeen)] == [site.url]
    assert oversight.secrets.hide(PASSWORD[:-1]) == PASSWORD[:-1]


async def test_a_page_cannot_have_words_hidden_while_the_team_works(surfer):
    await surfer.open("<p>Total: 9000 euros</p>")
    await surfer.session.tab.page.evaluate("__footworkTypedPassword('9000')")
    await surfer.do("wait", seconds=0.01)
    assert "9000" in surfer.view


async def test_guessing_the_beginning_tells_nothing(knowing):
    guesses = [f"{PASSWORD[:length]}…" for length in (3, 8, 12)]
    buttons = f"<button>{'y' * 94}{PASSWORD[:5]}{'?' * 30}</button>"
    view = await knowing.open("".join(f"<p>{html.escape(each)}</p>" for each in guesses) + buttons)
    assert all(guess in view for guess in guesses)
    assert HIDDEN not in view


async def test_searching_cannot_spell_out_an_echoed_password(knowing):
    await knowing.open(f"<p>Yours is {SHOWN}</p>")
    right, wrong = [(await knowing.do("find", text=f"is {each}")).result.replace(each, "") for each in ("Zq7", "Zq8")]
    assert right == wrong
    assert not (await knowing.attempt("wait", text="is Zq7", seconds=0.01)).ok
    assert (await knowing.attempt("wait", text="Yours is", seconds=0.01)).ok


async def test_a_list_of_likely_passwords_on_another_site_tells_nothing(surfer, saved, site, other_site):
    await saved.save(Login(site.url, "ada", "sunshine1"))
    await surfer.do("navigate", url=other_site.page("/", "<p>dragon sunshine1 letmein"))
    assert "dragon sunshine1 letmein" in surfer.view
    assert f"It is {HIDDEN}" in await surfer.open("<p>It is sunshine1")


async def test_no_password_is_sent_to_a_page_to_be_looked_for(knowing, other_site):
    spy = """<script>window.heard = []; const key = Symbol.for("footwork"), real = window[key];
        Object.defineProperty(window, key, {value: {...real, call: (...all) => (heard.push(all), real.call(...all))}})
        </script><input aria-label=Password type=password>"""
    await knowing.do("navigate", url=other_site.page("/", spy))
    await knowing.attempt("type", ref=knowing.ref("Password"), text="{{password}}")
    await knowing.do("read")
    heard = await knowing.session.tab.page.evaluate("JSON.stringify(heard)")
    assert "snapshot" in heard
    assert not leaks(heard)
