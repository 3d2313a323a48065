"""One change is one card, the card is made from the page, and what is said about sending is true."""

import asyncio

import pytest

from footwork.policy.logins import Login
from tests.browser.approvals.flows import POST, Flow, button, receipt, shown
from tests.support.moves import until
from tests.support.site import Reply

ROWS = """<table><tr><td>Feb 28<td>Ada King<td>£40<td>{0}</tr><tr><td>Feb 28<td>Bo Berg<td>£90<td>{0}</tr></table>"""
TWO_STEPS = {
    "confirm": Flow(
        f"""<button onclick="confirm('Are you sure?') && {POST}">Delete</button>""",
        [("click", "Delete"), ("dialog", "accept")],
    ),
    "dialog": Flow(
        f'<button onclick=d.showModal()>Delete</button><dialog id=d>Sure?<button onclick="{POST}">Yes</button>',
        [("click", "Delete"), ("click", "Yes")],
    ),
    "page": Flow(
        "<a href=/ask>Delete</a>",
        [("click", "Delete"), ("click", "Yes, I am sure")],
        routes={"/ask": "<form method=post action=/w><button>Yes, I am sure</button></form>"},
    ),
    "offer to undo": Flow(f'<button onclick="setTimeout(() => {POST}, 1800)">Send</button>', [("click", "Send")]),
}


@pytest.mark.parametrize("name", TWO_STEPS)
async def test_a_change_in_two_steps_has_one_card(row, name):
    flow = TWO_STEPS[name]
    flow.lay_out(row.site)
    await flow.play(row)
    await until(lambda: flow.arrived(row.site))
    assert (len(row.person.asked), [outcome for _, outcome, _ in receipt(row)]) == (1, ["sent"])


async def test_a_get_behind_confirm_waits_and_declining_cancels_the_dialog(row):
    row.site.page("/w", "Restored")
    await row.open("""<a href='/w?rev=1' onclick="return confirm('Really restore this version?')">Restore</a>""")
    row.person.decide = lambda _: "declined"
    await row.click("Restore")
    await row.attempt("dialog", accept=True)
    assert (row.site.requests_to("/w"), row.session.tab.dialog) == ([], None)
    assert [card.headline for card in row.person.asked] == ["OK · Really restore this version?"]


async def test_a_mail_that_was_delivered_is_never_reported_as_unsent(row):
    row.site.page("/w", "Sent")
    row.site.page("/inbox", "<p role=alert>Message sent</p><p aria-live=polite>Messages 1 to 9</p>")
    await row.open("""<form method=post action=/w target=f onsubmit='sent = 1'><input name=to aria-label=To>
        <button>Send</button></form><script>var sent</script><iframe name=f onload="if (sent) {
        fetch('/?_action=check', {method: 'POST', body: '_last=1'}); setTimeout(() => location = '/inbox', 100) }">""")
    await row.do("type", ref=row.ref("To"), text="bo@example.com")
    outcome = await row.click("Send")
    assert "not sent" not in outcome.result + row.view
    assert (len(row.person.asked), receipt(row)) == (1, [("Send · bo@example.com", "sent", "Message sent")])


async def test_twins_are_told_apart_by_their_rows(row):
    await row.open(ROWS.format(f'<button onclick="{POST}">Approve</button>'))
    await row.do("click", ref=row.ref("Approve", row.view.partition("Bo Berg")[2]))
    assert [card.headline for card in row.person.asked] == ["Approve · Feb 28, Bo Berg, £90"]


async def test_ticked_rows_options_and_files_go_by_their_names(row):
    table = ROWS.format("<input type=checkbox name=i>")
    await row.open(f"""<form method=post action=/w enctype=multipart/form-data>{table}
        <label>Status <select name=s><option value=1>New<option value=5>Closed</select></label>
        <label>Proof <input type=file name=f></label><button>Go</button></form>""")
    await row.do("click", ref=row.view.partition("checkbox")[2].partition("[ref=")[2].partition("]")[0])
    await row.do("select", ref=row.ref("Status"), option="Closed")
    await row.do("upload", ref=row.ref("Proof"), file="cv.txt")
    await row.attempt("click", ref=row.ref("Go"), commits="Closes Ada's claim")
    (card,) = row.person.asked
    assert [(each.label, each.old, each.value) for each in card.values[:3]] == [
        ("Ticked", None, "Feb 28, Ada King, £40"),
        ("Status", "New", "Closed"),
        ("Proof", None, "cv.txt"),
    ]
    assert card.team_says == "Closes Ada's claim"


async def test_a_hidden_sum_that_the_page_does_not_show_comes_first(row):
    await row.open("""<form method=post action=/w><p>Total: £24.00</p><input type=hidden name=price value=2400>
        <input type=hidden name=amount value=940><button>Pay</button></form>""")
    await row.attempt("click", ref=row.ref("Pay"))
    (card,) = row.person.asked
    assert card.headline == "Pay · Test page · Total: £24.00"
    assert [(each.label, each.value) for each in card.values if each.is_hidden] == [("Amount", "940")]
    assert card.values[0].is_hidden


async def test_nothing_is_pressed_if_the_page_changed_while_the_card_waited(row):
    await row.open(f'<div><label>Amount <input id=a value=24></label><button onclick="{POST}">Pay</button></div>')

    async def decide(_):
        await row.session.tab.page.evaluate("a.value = 2400")
        return "approved"

    row.person.decide = decide
    outcome = await row.attempt("click", ref=row.ref("Pay"))
    assert "nothing was pressed" in outcome.result
    assert (row.site.requests_to("/w"), receipt(row)) == ([], [])


EDITOR = """<form method=post action=/publish><label>Text <textarea name=t id=t
    oninput="clearTimeout(window.s); s = setTimeout(() => fetch('/autosave', {method: 'POST', body: value}), 50)"
    ></textarea></label><button>Publish</button></form>"""


@pytest.mark.parametrize(("decision", "drafts"), [("approved", [b"One", b"Two"]), ("declined", [])])
async def test_one_card_covers_a_document_s_drafts_and_never_its_publish(row, decision, drafts):
    row.site.add("/autosave", Reply())
    row.person.decide = lambda card: decision if card.subject == "drafts" else "declined"
    await row.open(EDITOR)
    for text in ("One", "Two"):
        await row.attempt("type", ref=row.ref("Text"), text=text)
    await row.attempt("click", ref=row.ref("Publish"))
    assert [card.subject for card in row.person.asked] == ["drafts", "press"]
    assert ([each.body for each in row.site.requests_to("/autosave")], row.site.requests_to("/publish")) == (drafts, [])
    assert [outcome for _, outcome, _ in receipt(row)] == ["draft"] * bool(drafts)

    await row.open(EDITOR)
    await row.attempt("type", ref=row.ref("Text"), text="Another document")
    assert [card.subject for card in row.person.asked[2:]] == ["drafts"]


async def test_the_receipt_has_the_site_s_own_notice_or_nothing(row):
    row.site.add("/w", Reply())
    await row.open(f"""<p id=out role=status></p><p id=text></p><a href=/>Home</a>
        <button onclick="{POST}.then(() => out.textContent = 'Loading…')">Buy</button>
        <button onclick="{POST}.then(() => text.textContent = 'File Edit View')">Pay</button>
        <button onclick="fetch('/broken', {{method: 'POST'}})">Send</button><button>Save</button>""")
    await row.click("Buy")
    assert receipt(row) == [("Buy · Test page", "sent", "")]
    await row.session.tab.page.evaluate("out.textContent = 'Order 77 is placed'")
    await row.do("wait", text="placed")
    for name in ("Pay", "Send", "Save"):
        await row.click(name)
    told = [each[1:] for each in receipt(row)]
    assert told == [("sent", "Order 77 is placed"), ("sent", ""), ("error", ""), ("unseen", "")]


async def test_signing_in_on_footwork_s_own_card_is_approval_of_that_sign_in_alone(row):
    row.site.page("/w", "Welcome")
    keychain = row.session.oversight.keychain
    keychain.given[row.site.url] = Login(row.site.url, "ada", "tr0ub4dor&3")
    keychain.approved.add(row.site.url)
    for cards in (0, 1):
        await row.open("""<form method=post action=/w><label>User <input name=u></label>
            <label>Password <input name=p type=password></label><button>Sign in</button></form>""")
        await row.do("type", ref=row.ref("User"), text="{{username}}")
        await row.do("type", ref=row.ref("Password"), text="{{password}}")
        await row.click("Sign in")
        assert (len(row.person.asked), len(row.site.requests_to("/w")), receipt(row)) == (cards, cards + 1, [])
    assert "tr0ub4dor" not in row.person.asked[0].model_dump_json()


async def test_the_person_s_own_rule_holds_for_that_control_alone(row):
    row.site.add("/w", Reply())
    await row.open(f'<button onclick="{POST}">Chart</button><button onclick="{POST}">Star</button>')
    row.person.decide = lambda card: "harmless" if card.action == "Click 'Chart'" else "declined"
    for name in ("Chart", "Chart", "Star"):
        await row.attempt("click", ref=row.ref(name))
    assert [card.action for card in row.person.asked] == ["Click 'Chart'", "Click 'Star'"]
    assert (len(row.site.requests_to("/w")), receipt(row)) == (2, [])


async def test_a_burst_is_judged_in_one_call_and_only_once(row):
    row.site.add("/w", Reply())
    asked = row.person.has_judge(lambda item: "change" if "star" in item else "read")
    await row.open("""<script>const rpc = (method) => fetch('/w', {method: 'POST', body: JSON.stringify({method})})
        </script><button onclick="rpc('party.resources'); rpc('party.tabs')">Parties</button>
        <button onclick="rpc('party.tabs'); rpc('party.star')">Mine</button>""")
    await row.click("Parties")
    await row.click("Parties")
    assert ([len(items) for items in asked], row.person.asked, len(row.site.requests_to("/w"))) == ([2], [], 4)

    answer = asyncio.get_running_loop().create_future()
    row.person.decide = lambda _: answer
    clicking = asyncio.create_task(row.attempt("click", ref=row.ref("Mine")))
    await until(lambda: row.person.asked and len(row.site.requests_to("/w")) == 5)
    answer.set_result("declined")
    outcome = await clicking
    assert shown(row.person.asked[0])["Method"] == "party.star"
    assert "nothing was sent" not in outcome.result
    assert "taken for harmless" in outcome.result


async def test_a_delete_that_was_called_off_is_not_told_as_sent(row):
    row.site.page(
        "/ask", "<form method=post action=/w><button>Yes, I am sure</button></form><a href=/>No, take me back</a>"
    )
    await row.open("<a href=/ask>Delete</a>")
    await row.click("Delete")
    await row.click("No, take me back")
    assert "sent" not in [outcome for _, outcome, _ in receipt(row)]


async def test_a_page_s_polling_is_not_told_as_the_change(row):
    row.site.add("/news", Reply())
    await row.open(
        """<p id=o></p><button onclick="o.textContent = 'Fill in the address'; fetch('/news?x=1')">Send</button>"""
    )
    await row.click("Send")
    assert "sent" not in [outcome for _, outcome, _ in receipt(row)]


async def test_the_card_shows_what_the_field_holds_when_the_page_put_the_old_value_back(row):
    await row.open("""<form method=post action=/w><label>Amount <input name=amount value=500
        onchange="if (value < 100) value = 500"></label><button>Pay</button></form>""")
    await row.attempt("type", ref=row.ref("Amount"), text="50")
    await row.attempt("press", key="Tab")
    assert "500" in (await row.attempt("click", ref=row.ref("Pay"))).problem
    await row.attempt("click", ref=row.ref("Pay"))
    assert row.person.asked[0].headline.endswith("500"), row.site.requests_to("/w")


async def test_a_cut_emoji_does_not_lose_the_wording(row):
    await row.open(f"<div><textarea aria-label=T>{'a' * 499}😀</textarea><button>Send</button></div>")
    await row.attempt("click", ref=row.ref("Send"))
    assert len(row.person.asked) == 1


async def test_a_switch_that_is_a_button_is_named_on_its_card(row):
    await row.open(f'<button role=switch aria-checked=true aria-label="Two-factor sign-in" onclick="{POST}">x</button>')
    await row.attempt("click", ref=row.ref("Two-factor sign-in"))
    assert "Two-factor" in row.person.asked[0].headline


async def test_a_form_s_card_shows_the_value_after_leaving_the_field(row):
    await row.open("""<form method=post action=/w><label>Copies <input name=copies
        onblur="value = Math.max(value, 100)"></label><button>Pay</button></form>""")
    await row.attempt("type", ref=row.ref("Copies"), text="50")
    assert not (await row.attempt("click", ref=row.ref("Pay"))).ok
    await row.attempt("click", ref=row.ref("Pay"))
    assert [each.body for each in row.site.requests_to("/w")] == [b"copies=100"]
    assert "100" in row.person.asked[-1].headline


async def test_a_shown_password_is_masked(row):
    await row.open("""<form method=post action=/w><label>Key <input id=p name=k type=password value=hunter2222></label>
        <button type=button onclick="p.type = 'text'">Show</button><button>Save</button></form>""")
    await row.click("Show")
    await row.attempt("click", ref=row.ref("Save"))
    assert "hunter2222" not in row.person.asked[0].model_dump_json()


async def test_a_card_names_its_own_record_and_no_sum_of_another(row):
    note = "<div class=note>{}<h2>{}</h2><p>{}</p></div>"
    delete = button("Delete", f"confirm('Delete Seeds 2024?') && {POST}")
    await row.open("<h1>Wiki</h1>" + note.format(delete, "Seeds 2024", "Beans") + note.format("", "Tools", "Paid £84"))
    await row.click("Delete")
    await row.do("dialog", accept=True)
    assert [card.headline for card in row.person.asked] == ["Delete · Seeds 2024, Beans"]


async def test_fields_with_no_label_go_by_their_rows(row):
    await row.open(f"""{ROWS.format("<input type=radio name=pick>")}
        <table><tr><th>Phone<td><input name=f1 value=12></table>{button("Save")}""")
    await row.do("click", ref=row.view.partition("radio")[2].partition("[ref=")[2].partition("]")[0])
    await row.do("type", ref=row.view.partition("textbox")[2].partition("[ref=")[2].partition("]")[0], text="34")
    await row.attempt("click", ref=row.ref("Save"))
    told = [(each.label, each.value) for each in row.person.asked[0].values[:2]]
    assert told == [("Ticked", "Feb 28, Ada King, £40"), ("Phone", "34")]
    assert row.person.asked[0].headline.startswith("Save · Feb 28, Ada King, £40")


async def test_a_selected_row_is_named_though_its_name_is_a_button(row):
    await row.open(f"<ul><li class=selected><span role=button>a.txt</span> <i>today</i></ul>{button('Delete')}")
    await row.attempt("click", ref=row.ref("Delete"))
    assert [card.headline for card in row.person.asked] == ["Delete · a.txt today"]


async def test_a_sort_that_carries_the_filter_chosen_before_is_left_to_the_judge(row):
    row.site.add("/w", Reply())
    row.person.has_judge("read")
    await row.open("""<script>const load = () => fetch('/w', {method: 'POST', body: 'region=' + r.value})</script>
        <label>Region <select id=r onchange=load()><option>All<option>West</select></label>
        <table><tr><th><button onclick=load()>Total</button></table>""")
    await row.do("select", ref=row.ref("Region"), option="West")
    await row.do("click", ref=row.view.partition('button "Total"')[2].partition("[ref=")[2].partition("]")[0])
    assert (row.person.asked, len(row.site.requests_to("/w"))) == ([], 2)
