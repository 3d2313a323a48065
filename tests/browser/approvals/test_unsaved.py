"""Which entered values belong to a press, and which were never seen to be saved."""

import pytest

from footwork.browser import unsaved_edits
from tests.browser.approvals.flows import POST, Flow, button

TWO_FORMS = f"""<form onsubmit='return false'><label>Bio <input name=bio></label><button>Save</button></form>
    <form onsubmit='return false'>{button("Send test email", POST)}</form>"""


async def test_a_card_shows_no_values_of_another_form(row):
    await row.open(TWO_FORMS)
    await row.do("type", ref=row.ref("Bio"), text="Mathematician")
    await row.attempt("click", ref=row.ref("Send test email"))
    assert "Mathematician" not in row.person.asked[0].headline


UNSAVED = {
    "another form's press": Flow(TWO_FORMS, [("type", "Bio", "Mathematician"), ("click", "Send test email")]),
    "plain button": Flow(TWO_FORMS + "<button>Bold</button>", [("type", "Bio", "Mathematician"), ("click", "Bold")]),
    "left by a link": Flow(
        TWO_FORMS + "<a href=/b>Home</a>", [("type", "Bio", "Mathematician"), ("click", "Home")], routes={"/b": "Home"}
    ),
}


@pytest.mark.parametrize("name", UNSAVED)
async def test_an_edit_that_never_left_is_unsaved(surfer, name):
    UNSAVED[name].lay_out(surfer.site)
    await UNSAVED[name].play(surfer)
    assert surfer.session.tab.input_history.unsaved


async def test_a_converter_has_nothing_to_save(surfer, monkeypatch):
    monkeypatch.setattr(unsaved_edits, "_AUTOSAVE_SECONDS", 0.1)
    await surfer.open("<label>Miles <input oninput='o.value = value * 1.6'></label><output id=o></output>")
    await surfer.do("type", ref=surfer.ref("Miles"), text="100")
    assert await unsaved_edits.let_page_save(surfer.session) == []
