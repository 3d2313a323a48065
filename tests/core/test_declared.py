import pytest

from footwork.core.declared import Declared, load_yaml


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
