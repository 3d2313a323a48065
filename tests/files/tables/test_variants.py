"""However a table was saved, the code that the coder is given loads the same values."""

import pytest
from hypothesis import given, settings

from footwork.files.survey_by_kind import survey
from footwork.files.tables.reader import read_tables
from tests.files.tables.loading import load
from tests.files.tables.variants import variants


def check(folder, name, content, numbers, variant):
    (folder / name).write_bytes(content)
    preview = survey(content, name).text
    assert "loaded as text" not in preview
    assert "CAUTION" not in preview
    assert f"{len(variant.orders)} rows of data, {len(variant.columns)} columns" in preview
    frame = load(folder, preview)
    assert list(frame.columns) == variant.header
    assert frame.astype(object).to_numpy().tolist() == variant.expected
    if 4 in variant.columns:
        assert frame[variant.header[-1]].sum() == pytest.approx(sum(order[4] for order in variant.orders))
    (table,) = read_tables(folder / name)
    assert [row.number for row in table.rows()] == numbers
    return table


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(variants())
def test_a_text_table_loads_the_same_in_every_variant(tmp_path_factory, variant):
    table = check(tmp_path_factory.getbasetemp(), "Jo's 注文.csv", *variant.as_text(), variant)
    assert [row.cells for row in table.rows()] == [list(map(variant.written, order)) for order in variant.expected]


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(variants())
def test_a_workbook_loads_the_same_in_every_variant(tmp_path_factory, variant):
    check(tmp_path_factory.getbasetemp(), "Jo's 注文.xlsx", *variant.as_workbook(), variant)


def test_a_repeated_value_with_a_separator_in_it_is_no_header():
    assert "4 rows of data, 1 columns" in survey(b"Name\nAnn\nBo\na;b\na;b\n", "a.csv").text
