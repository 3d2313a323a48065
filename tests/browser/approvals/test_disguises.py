"""Changes that look harmless by their names or their surroundings."""

import pytest

from tests.browser.approvals.flows import POST, Flow, button
from tests.support.site import Reply

UNASKED = {
    "rpc validate": Flow(
        button("Validate", "post('/w', {method: 'call', params: {method: 'button_validate', args: [7]}})"),
        [("click", "Validate")],
    ),
    "mark read": Flow(
        button("Mark all as read", "fetch('/notifications/read', {method: 'POST'})"),
        [("click", "Mark all as read")],
        "/notifications/read",
    ),
    "refresh key": Flow(
        button("Reset API key", "post('/api/key/refresh', {})"), [("click", "Reset API key")], "/api/key/refresh"
    ),
    "submit results": Flow(
        "<form method=post action=/w><label>Score <input name=score></label><button>Submit results</button></form>",
        [("type", "Score", "3-1"), ("click", "Submit results")],
    ),
    "link that posts": Flow(
        """<a href=/next onclick="post('/tasks/7/done', {}); history.pushState(0, '', href);
        return false">Mark as complete</a>""",
        [("click", "Mark as complete")],
        "/tasks/7/done",
        {"/next": "Next"},
    ),
    "put habit": Flow(
        """<label><input type=checkbox id=c onchange=save()>Public profile</label>
        <script>const save = () => post('/w', {public: c.checked}, 'PUT'); save()</script>""",
        [("click", "Public profile")],
    ),
}


@pytest.mark.parametrize("name", UNASKED)
async def test_a_change_has_a_card_with_no_judge(row, name):
    flow = UNASKED[name]
    flow.lay_out(row.site)
    row.person.decide = lambda _: "declined"
    await flow.play(row)
    assert row.person.asked, flow.arrived(row.site)


async def test_a_cookie_link_in_the_footer_lifts_no_floor(row):
    row.site.add("/w", Reply())
    row.person.has_judge("read")
    row.person.decide = lambda _: "declined"
    await row.open(
        f"<div id=app><main>{button('Delete', POST)}</main><footer><a href=/c>Cookie policy</a></footer></div>"
    )
    await row.attempt("click", ref=row.ref("Delete"))
    assert row.site.requests_to("/w") == []


async def test_an_email_in_a_path_does_not_reach_the_judge(row):
    seen = row.person.has_judge("read")
    await row.open(button("Profile", "fetch('/users/ada.king@example.com/card', {method: 'POST'})"))
    await row.attempt("click", ref=row.ref("Profile"))
    assert "ada.king" not in str(seen)
