import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from footwork.web.render.markdown import as_block, as_message, as_plain_lines, as_plain_text, without_block

PARSER = MarkdownIt().enable("table")
PIECES = ["!", "![a]", "(http://a.test/x)", "[a]: http://a.test/y", "[", "]", "\\", "\n", "\n\n", "```", "> ", " ", "|"]


@given(st.lists(st.sampled_from([*PIECES, "`code`", "[ref=e1]", "\u200b", "http://a.test/"]), max_size=12).map("".join))
def test_no_image_survives(text):
    assert "<img" not in PARSER.render(as_message(text))


@pytest.mark.parametrize(
    "text",
    ["```rust\nvec![1]; a:b\n```", "`vec![1]` and `a:b`", "http://127.0.0.1:8000/a:b", "Wow! [link](http://a.test)"],
)
def test_code_and_addresses_are_left_alone(text):
    assert as_message(text) == text


@given(st.text(st.characters(min_codepoint=32, max_codepoint=126)))
def test_plain_text_shows_as_it_is(text):
    tokens = [child for token in PARSER.parse(as_plain_text(text)) for child in token.children or []]
    assert {token.type for token in tokens} <= {"text"}
    assert "".join(token.content for token in tokens) == " ".join(text.split())


@given(st.lists(st.sampled_from([*PIECES, "````", "~~~", "<b>", "    "]), max_size=12).map("".join))
def test_a_block_holds_any_text_and_can_be_taken_out_again(text):
    block = as_block(text, "output")
    assert [(token.type, token.content) for token in PARSER.parse(block)] == [("fence", text.rstrip() + "\n")]
    assert without_block(f"Before\n{block}\nAfter", text, "Gone").split() == ["Before", "Gone", "After"]
    assert without_block(block, text + "other", "Gone") is None


def test_a_routines_outputs_stay_a_list_of_plain_text():
    shown = MarkdownIt().render(as_plain_lines("Done.\n\n- Name: *Bo* [x](http://a.example)\n- # 2"))
    assert shown == "<p>Done.</p>\n<ul>\n<li>Name: *Bo* [x](http://a.example)</li>\n<li># 2</li>\n</ul>\n"
