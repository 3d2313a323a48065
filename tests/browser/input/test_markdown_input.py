"""Markdown on its way into rich text."""

import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from footwork.browser.input.markdown_input import RichText

_PIECES = ["*", "**", "_", "`", "```", "~~", "\\", "\n", "\n\n", " ", "# ", "- ", "1. ", "7. ", "> ", "|", "a", "é2"]
_PIECES += ["<img src=x>", "<script>", "&amp;", "![a](/b)", "[a](javascript:b)", "[a](/b)", '"']
_TAGS = r"</?(?:p|br|hr|h[1-6]|[uo]l|li|blockquote|pre|code|strong|em|s|a|table|thead|tbody|tr|th|td)\b[^<>]*>"


@given(st.lists(st.sampled_from(_PIECES), max_size=25).map("".join))
def test_the_html_is_only_formatting_around_the_words(markdown: str) -> None:
    text = RichText.of(markdown)
    bare = re.sub(_TAGS, "", text.html)
    assert "<" not in bare
    assert 'href="javascript' not in text.html
    assert "".join(html.unescape(bare).split()) == "".join(text.words.split())


@pytest.mark.parametrize(
    "text",
    [
        "2*3*4",
        "x**2 + y**2",
        "__init__.py",
        "a_b_c",
        r"C:\*.txt \\host\_x",
        "3. März",
        "<b>&amp;</b>",
        "a\n    b",
        "#5",
    ],
)
def test_plain_text_stays_as_it_is(text: str) -> None:
    assert (RichText.of(text).words, RichText.of(text).formats) == (text, ())
