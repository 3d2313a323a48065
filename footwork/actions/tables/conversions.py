"""The lines of pandas code that turn a column's texts into numbers or dates.

Series.replace changes only texts, so the numbers and dates that a workbook stores pass through it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from footwork.actions.tables.columns import NUMBERS, Column

_COLUMN = "COLUMN"


def conversions(columns: Iterable[Column]) -> Iterator[str]:
    alike = defaultdict(list)
    for column in columns:
        if steps := _steps(column):
            alike[steps].append(column.name)
    for steps, names in alike.items():
        target = f"df[{names[0]!r}]" if len(names) == 1 else "df[name]"
        line = f"{target} = {steps.replace(_COLUMN, target)}"
        yield line if len(names) == 1 else f"for name in {names!r}: {line}"


def _steps(column: Column) -> str:
    if column.kind in NUMBERS:
        return _to_numbers(column)
    if column.kind == "date":
        return _to_dates(column)
    # "North " and "North" would be two regions.
    steps = ".str.strip()" * column.tally.is_padded
    widths = {len(shape) for shape in column.tally.stored_formats if shape.startswith("0") and shape.isdecimal()}
    if column.kind == "code" and widths:
        steps += f".str.zfill({max(widths)})"
    return steps and _COLUMN + steps


def _to_numbers(column: Column) -> str:
    changes = [(f"[\\s\xa0{column.groups}]", "")]
    if column.is_dressed:
        changes = [(r"(?:kr|руб)\.", "")] * any("." in unit for unit in column.units)
        # A minus may be a pair of brackets, or come last.
        changes += [(r"^\s*\(|−", "-"), (r"^([^-]*\d)-", r"-\1")] * column.has_odd_minus
        changes += [(f"[^-0-9{column.decimal}]", "")]
    changes += [(",", ".")] * (column.decimal == ",")
    # A workbook stores 12% as 0.12, and a text among those must not be a hundred times as large.
    changes += [(r"(.)$", r"\1e-2")] * (column.units == ("%",) and bool(column.tally.stored_formats))
    narrowed = ".astype('string').str.normalize('NFKC')" * column.tally.has_wide_digits
    cleaned = "".join(f".replace({old!r}, {new!r}, regex=True)" for old, new in changes)
    return f"pd.to_numeric({_COLUMN}{narrowed}{cleaned})"


def _to_dates(column: Column) -> str:
    cells = _COLUMN + r".replace(r'^\s+|\s+$', '', regex=True)" * column.tally.is_padded
    formats = column.date_formats
    options = ", utc=True" * any("%z" in each for each in formats) + ", errors='coerce'" * (len(formats) > 1)
    first, *others = (f"pd.to_datetime({cells}, format={each!r}{options})" for each in formats)
    return first + "".join(f".fillna({other})" for other in others)
