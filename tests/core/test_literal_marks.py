import html

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from footwork.core.literal_marks import keep_literal
from footwork.export.safe_markdown import as_html

PARSER = MarkdownIt().enable(["table", "strikethrough"])
LITERAL = [
    *("2*3*4", "2**3**4", "a*b*c", "(1+2)*(3+4)*(5)", "$5*$3*2", "5*-3*2", "2 * 3 * 4", "10%*3*2", "count(*),max(*)"),
    *("*.*", "*.csv", "src/*/test/*.py", "**/*.py", "4111****1111", "j***@x.test", "my_file_name.txt", "__init__.py"),
    *("__main__", "a/_b_/c", "_draft_.txt", "5~10", "~/notes", "~5", "<name>", "a<b", "<5", "$5", "#1", "C#"),
    *("C:\\Users\\_bo\\*.txt", "\\\\server\\share\\_x", "C:\\a\\.b", "D:\\My Files\\_x"),
]
REAL = [
    *("**bold**", "*slanted*", "_slanted_", "__bold__", "***both***", "~~gone~~", "**a *b* c**", "***a** b*"),
    *("(**$5**)", "**Total:** 4", "**3**rd", "**a**/**b**", "这是**重点**内容", "*one\ntwo*", "**`a*b`**", "**.5**"),
    *("[*a*](http://a.test/_b_)", "**http://a.test/**", "<http://a.test/>", "``a*b*`c``", "2\\*3", "*“Hi.”*"),
    *("* a\n* b", "***", "# Title", "> Said", "|a|b|\n|-|-|\n|**1**|*2*|", "```\n2*3*4 <a>\n```", "**50%**", "*(a)*"),
]


def shown(markdown):
    return PARSER.render(keep_literal(markdown))


@given(st.lists(st.sampled_from(LITERAL), min_size=1, max_size=5).map(" and ".join))
def test_figures_names_and_paths_read_as_written_also_in_bold_and_in_an_export(text):
    written = html.escape(text)
    assert shown(f"So {text}") == as_html(f"So {text}") == f"<p>So {written}</p>\n"
    assert shown(f"**So {text} it is**") == f"<p><strong>So {written} it is</strong></p>\n"


@pytest.mark.parametrize("text", [">5 kg", ">= 3", "# of rows: 4"])
def test_a_sign_that_starts_a_line_or_an_item_stays(text):
    for before in ("", "- ", "* ", "1. "):
        assert html.escape(text) in shown(before + text)


def test_real_markdown_is_left_as_it_is():
    assert [text for text in REAL if keep_literal(text) != text] == []


@given(st.text("*_~<>#\\`[]() \n\ra1.:|"))
def test_only_backslashes_are_added(text):
    lines = text.replace("\r\n", "\n").replace("\r", "\n")
    assert keep_literal(text).replace("\\", "") == lines.replace("\\", "")
