"""How far an approval reaches: to all of its own change, and to no other."""

import asyncio

import pytest

from footwork.policy.logins import Login
from tests.browser.approvals.flows import POST, button, other_origin, receipt
from tests.support.moves import until
from tests.support.site import Reply


async def test_save_does_not_cover_the_send_that_is_offered_next(row):
    row.site.add("/w", Reply())
    row.site.add("/invoices/7", Reply())
    await row.open(
        button("Save", "fetch('/invoices/7', {method: 'PUT', body: 'a=1'}).then(() => d.showModal())")
        + f"<dialog id=d>Invoice saved. Email it to the customer?{button('Send', POST)}</dialog>"
    )
    row.person.decide = lambda card: "approved" if "Save" in card.action else "declined"
    await row.click("Save")
    await row.attempt("click", ref=row.ref("Send"))
    assert row.site.requests_to("/w") == []


async def test_one_delete_does_not_cover_another_record_s(row):
    row.site.add("/w", Reply())
    await row.open(f"""<div class=photo><h2>Photo</h2>{button("Delete", "fetch('/w?what=photo')")}</div>
        <section><h2>Account</h2><p>For good.</p>{button("Delete", POST)}</section>""")
    await row.click("Delete")
    row.person.decide = lambda _: "declined"
    await row.attempt("click", ref=row.ref("Delete", row.screen.partition("Account")[2]))
    assert [each.method for each in row.site.requests_to("/w")] == ["GET"]


DOCUMENT = """<script>const save = (state) => fetch('/posts/7/save',
    {method: 'POST', body: JSON.stringify({text: t.value, state})})
    </script><form onsubmit='return false'><label>Text <textarea id=t oninput=save(0)></textarea></label>
    <label><input type=checkbox onchange=save(1)>Public</label>
    <button type=button onclick=save(2)>Go live</button><button>Save</button></form>"""


@pytest.mark.parametrize("control", ["Go live", "Public"])
async def test_drafts_do_not_cover_going_public(row, control):
    row.site.add("/posts/7/save", Reply())
    row.person.decide = lambda card: "approved" if card.subject == "drafts" else "declined"
    await row.open(DOCUMENT)
    await row.do("type", ref=row.ref("Text"), text="Hello there")
    await row.attempt("click", ref=row.ref(control))
    assert [each.body for each in row.site.requests_to("/posts/7/save") if b'"state":0' not in each.body] == []


async def test_drafts_of_one_document_do_not_cover_the_next_in_a_single_page_app(row):
    await row.open("""<a href=/doc/2 onclick="history.pushState(0, '', href); t.value = ''; return false">Contract</a>
        <label>Text <textarea id=t oninput="fetch(location.pathname + '/autosave',
        {method: 'POST', body: value})"></textarea></label>""")
    await row.do("type", ref=row.ref("Text"), text="Hello there")
    await row.click("Contract")
    row.person.decide = lambda _: "declined"
    await row.attempt("type", ref=row.ref("Text"), text="Overwritten")
    assert row.site.requests_to("/doc/2/autosave") == []


@pytest.mark.parametrize("name", ["collect", "keepalive"])
async def test_an_approved_change_is_not_dropped_behind_a_made_up_success(row, name):
    path = "/payments/collect" if name == "collect" else "/w"
    to, more = (path, "") if name == "collect" else (other_origin(row.site) + path, "keepalive: true")
    row.site.add(path, Reply(headers={"Access-Control-Allow-Origin": "*"}))
    script = f"fetch('{to}', {{method: 'POST', body: 'id=1', {more}}}).then((r) => o.textContent = r.ok && 'Paid')"
    await row.open(button("Pay", script) + "<p id=o role=status></p>")
    await row.attempt("click", ref=row.ref("Pay"), commits="Pays")
    assert row.site.requests_to(path), (receipt(row), "Paid" in row.view)


async def test_a_clock_does_not_void_the_approval(row):
    row.site.add("/w", Reply())
    await row.open(f"""<div role=dialog>Seats held for <b id=c>600</b> s {button("Pay", POST)}</div>
        <script>setInterval(() => c.textContent--, 1000)</script>""")

    async def decide(_):
        await asyncio.sleep(1.2)
        return "approved"

    row.person.decide = decide
    outcome = await row.attempt("click", ref=row.ref("Pay"))
    assert row.site.requests_to("/w"), outcome.result


async def test_a_send_with_undo_survives_a_scroll(row):
    row.site.add("/w", Reply())
    await row.open(button("Send", f"setTimeout(() => {POST}, 3000)") + "<div style=height:3000px></div>")
    await row.click("Send")
    await row.attempt("scroll", direction="down")
    await until(lambda: row.site.requests_to("/w"))
    assert len(row.person.asked) == 1, receipt(row)


async def test_a_figure_in_the_small_print_is_no_second_card(row):
    row.site.add("/w", Reply())
    await row.open(
        f"<button onclick=d.showModal()>Delete</button><dialog id=d>Delete it? Kept for 30 days.{button('Yes', POST)}"
    )
    await row.click("Delete")
    await row.click("Yes")
    assert len(row.person.asked) == 1


async def test_a_draft_that_gets_its_address_needs_no_second_card(row):
    row.site.add("/autosave", Reply())
    await row.open("""<label>Text <textarea oninput="fetch('/autosave', {method: 'POST', body: value})
        .then(() => history.replaceState(0, '', '/posts/7'))"></textarea></label>""")
    for text in ("One", "Two"):
        await row.attempt("type", ref=row.ref("Text"), text=text)
    assert len(row.person.asked) == 1


async def test_a_declined_request_does_not_go_under_the_next_approval(row):
    for path in ("/w", "/save"):
        row.site.add(path, Reply())
    await row.open(
        """<script>q = []; const flush = () => q.splice(0).forEach((to) =>
        fetch(to, {method: 'POST', body: 'id=1'}).catch(() => q.push(to)))</script>"""
        + button("Archive", "q.push('/w'); flush()")
        + button("Save", "q.push('/save'); flush()")
    )
    row.person.decide = lambda card: "approved" if card.subject == "press" else "declined"
    await row.attempt("click", ref=row.ref("Archive"))
    await row.attempt("click", ref=row.ref("Save"))
    assert row.site.requests_to("/w") == []


async def test_own_sign_in_does_not_cover_a_password_check(row):
    row.site.page("/w", "Done")
    keychain = row.session.oversight.keychain
    keychain.given[row.site.url] = Login(row.site.url, "ada", "tr0ub4dor&3")
    keychain.approved.add(row.site.url)
    await row.open("""<h1>Disable two-factor authentication</h1><form method=post action=/w>
        <label>Password <input name=p type=password></label><button>Continue</button></form>""")
    await row.do("type", ref=row.ref("Password"), text="{{password}}")
    await row.click("Continue")
    assert row.person.asked, (row.site.requests_to("/w"), receipt(row))


async def test_an_unspent_approval_does_not_cover_a_delete(row):
    row.site.add("/w", Reply())
    row.person.decide = lambda card: "approved" if card.subject == "press" else "declined"
    await row.open(
        button("Dismiss", "setTimeout(() => fetch('/w', {method: 'DELETE'}), 3000)") + "<button>Apply</button>"
    )
    await row.click("Dismiss")
    await row.click("Apply")
    await until(lambda: row.site.requests_to("/w") or len(row.person.asked) > 1)
    assert row.site.requests_to("/w") == [], receipt(row)
