import re

from hypothesis import given
from hypothesis import strategies as st

from footwork.routines.templates import ANYTHING, fits, pattern, plain


@given(
    st.lists(st.sampled_from(["a", "b", "/", ANYTHING]), max_size=7).map("".join),
    st.text("ab/", max_size=7),
    st.sampled_from([".*", "[^/]*"]),
)
def test_a_text_fits_whenever_the_gaps_can_be_filled(template, text, anything):
    can_be_filled = re.fullmatch(pattern(template, {}, anything), plain(text)) is not None
    assert fits(template, {}, text, anything) == can_be_filled


def test_many_gaps_are_not_tried_in_every_way():
    assert not fits(f"{ANYTHING}a" * 40 + "b", {}, "a" * 200)
