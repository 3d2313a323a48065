import pytest

from footwork.core.errors import FootworkError
from footwork.core.yaml_files import Declared, load_yaml, parse_yaml


class Sample(Declared):
    text: str
    tick: bool = False
    number: int | None = None


@pytest.mark.parametrize(
    "written", ["01067", "12:30", "1.10", "NO", "2025-03-14", "1_000", "0x1F", "+49", "1e3", "42", "True"]
)
def test_text_is_read_as_it_was_written(tmp_path, written):
    (path := tmp_path / "a.yaml").write_text(f"text: {written}\ntick: yes\nnumber: 010\n")
    assert load_yaml(Sample, path) == Sample(text=written, tick=True, number=10)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("- &a0 x\n" + "".join(f"- &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)), "over 500,000 characters"),
        ("#" * 500_001, "over 500,000 characters"),
        ("[" * 600, "nested too deeply"),
        ("&a [*a]", "holds itself"),
        ("text: a\ntext: b", "given twice"),
        ("[a]: b", "not valid YAML"),
        ("", "set of fields"),
    ],
    ids=lambda each: each[:20],
)
def test_what_would_hold_up_everybody_or_is_no_file_is_refused(text, said):
    with pytest.raises(FootworkError, match=said):
        parse_yaml(Sample, text, "It")


def test_aliases_and_merges_are_read():
    assert parse_yaml(Sample, "<<: {number: &n 7}\ntext: *n", "It") == Sample(text="7", number=7)
