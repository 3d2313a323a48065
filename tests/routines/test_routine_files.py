from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from footwork.core.errors import FootworkError
from footwork.routines.file_format import Routine
from footwork.routines.library import Library
from footwork.routines.record.general_wording import address_with_inputs
from footwork.routines.replay.step_checks import is_same_value
from footwork.routines.templates import filled, fits

FILE = """\
version: 1
name: Add
inputs:
- {name: First name, example: Zoë}
- {name: News, kind: tick, default: no}
steps:
- {do: open, value: 'https://shop.example/add'}
- {do: type, role: textbox, label: First name, value: '{{first_name}}'}
- {do: tick, role: checkbox, label: News, value: '{{News}}'}
"""
words = st.text(st.characters(exclude_categories=["Cs", "Cc"]), min_size=1).filter(str.strip)


def test_a_file_as_people_save_it_and_inputs_as_they_write_them(tmp_path):
    (tmp_path / "Add one.yaml").write_text(FILE, encoding="utf-8-sig", newline="\r\n")
    library = Library(tmp_path)
    routine = library.load("add-ONE")
    assert routine.complete({"FIRSTNAME ": "007"}) == {"First name": "007", "News": "no"}
    for inputs, message in [({}, "No value was given for First name"), ({"Surname": "x"}, "no input 'Surname'")]:
        with pytest.raises(FootworkError, match=message):
            routine.complete(inputs)
    with pytest.raises(FootworkError, match="already"):
        library.save(routine)
    with pytest.raises(FootworkError, match="cannot be a routine's name"):
        library.load("../Add one")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version: 1", "version: 4", "reads versions up to 3 only"),
        ("do: type", "do: tpye", "“do” of step 2"),
        ("role: textbox, ", "", "step 2: type needs the role"),
        ("{{first_name}}", "{{Name}}", "step 2 uses 'Name'"),
        ("'{{first_name}}'", "Ada", "no step uses the input 'First name'"),
        ("'{{first_name}}'", "{{first_name}}", "quotes|not valid YAML"),
        ("default: no", "default: [007]", "“default” of input “News”: it should be a valid string"),
        ("label: News", "lable: News", "no field 'lable'"),
    ],
)
def test_a_mistake_is_named(tmp_path, old, new, message):
    (tmp_path / "Add.yaml").write_text(FILE.replace(old, new), encoding="utf-8")
    with pytest.raises(FootworkError, match=message):
        Library(tmp_path).load("Add")


@given(words)
def test_any_value_stays_text(tmp_path_factory, value):
    assert filled("{{A}}", {"a": value, "b": "other"}) == value
    assert fits("Edit {{A}} now", {"a": value}, f"Edit {value} now")
    assert not fits("Edit {{A}} now", {"a": value}, f"Edit {value}x now")
    address = f"https://shop.example/find?q={quote(value.strip(), safe='')}"
    assert address_with_inputs(address, {"A": value}).endswith("?q={{A}}")
    steps = [{"do": "open", "value": "https://shop.example/?q={{A}}"}]
    routine = Routine(name="One", inputs=[{"name": "A", "example": value}], steps=steps)
    library = Library(tmp_path_factory.getbasetemp() / "any value")
    library.save(routine, replace=True)
    assert library.load("One") == routine.model_copy(update={"id": "one"})


@pytest.mark.parametrize(
    ("wanted", "held", "is_same"),
    [
        ("5551234567", "(555) 123-4567", True),
        ("1234.5", "$1,234.50", True),
        ("1.5", "15", False),
        ("1,5", "15", False),
        ("-5", "5", False),
        ("007", "7", False),
        ("1/2", "12", False),
        ("O'Neil", "ONeil", False),
    ],
)
def test_a_field_may_dress_a_value_but_not_change_it(wanted, held, is_same):
    assert is_same_value(wanted, held) == is_same
