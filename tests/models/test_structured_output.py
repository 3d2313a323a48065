import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from footwork.models.structured_output import UnfitReplyError, json_in

TEXTS = st.text('a{}[]"\\`\n', max_size=8)
VALUES = st.recursive(TEXTS | st.integers(), lambda each: st.lists(each) | st.dictionaries(TEXTS, each), max_leaves=6)
OBJECTS = st.dictionaries(TEXTS, VALUES, max_size=3)


@given(OBJECTS, st.sampled_from(["%s", "```json\n%s\n```", "Here {it} is [1]:\n%s\nDone [2]."]))
def test_json_is_found_whatever_is_round_it(value, reply):
    assert json.loads(json_in(reply % json.dumps(value), None)) == value


@given(OBJECTS, st.data())
def test_a_part_of_a_cut_off_object_does_not_pass_for_it(value, data):
    whole = json.dumps(value)
    with pytest.raises(UnfitReplyError):
        json_in(whole[: data.draw(st.integers(0, len(whole) - 1))], None)
