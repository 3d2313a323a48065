"""Chores that edited a text, repeated a key, or typed what a field did not take."""

import pytest

from footwork.core.errors import FootworkError


async def test_a_step_is_kept_whole_or_the_chore_is_refused(teacher):
    surfer = teacher.surfer
    page = "<label>Notes <textarea>one two</textarea></label><label>Code <input maxlength=3></label>"
    for tool, label, arguments, reason in [
        ("edit", "Notes", {"old": "two", "new": "three"}, "a part of a text"),
        ("type", "Notes", {"text": "three", "at_caret": True}, "a part of a text"),
        ("type", "Code", {"text": "abcd"}, "'Code' did not take"),
    ]:
        teacher.begin()
        await surfer.open(page)
        await surfer.attempt(tool, ref=surfer.ref(label), **arguments)
        with pytest.raises(FootworkError, match=reason):
            teacher.routine()
    teacher.begin()
    await surfer.open(page)
    await surfer.attempt("type", ref=surfer.ref("Code"), text="abcd")
    await teacher.type("Code", "abc")
    await surfer.do("press", key="Backspace", count=2)
    assert [step.do for step in teacher.routine().steps] == ["open", "type", "press", "press"]
