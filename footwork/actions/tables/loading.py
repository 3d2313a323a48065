"""The pandas code that loads a table. Whatever comes from the file is written into it by repr, so it stays text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from footwork.actions.tables.columns import Column
from footwork.actions.tables.reading import Table
from footwork.actions.tables.sheets import TextLayout, WorkbookLayout

LONGEST_CODE = 3000
_NUMBERS = ("whole number", "number")
_PACKED_SUFFIXES = (".gz", ".bz2", ".zip", ".xz", ".zst", ".tar")


def loading_code(table: Table, name: str) -> str:
    """Leaves the table in `df`."""
    layout, body = table.layout, table.body
    options = _file_options(table, name)
    first = table.start.row - (not table.start.is_header)
    skipped = [*range(first), *(number - 1 for number in sorted(body.left_out) if number > first)]
    is_text = isinstance(layout, TextLayout)
    positions = [column.position for column in table.columns]
    is_plain = (
        table.header == body.header
        and len(body.tallies) <= len(positions)
        and all(type(each) is str for each in body.header)
    )
    after = ".dropna(how='all')" if body.empty_rows else ""
    if is_plain:
        skipped.remove(first - 1)
    else:
        options["header"] = "None"
        if positions[-1] < body.narrowest or not is_text:
            options |= {"usecols": _numbers(positions), "names": repr(table.header)}
        else:
            # pandas refuses to pick a column that the first row does not reach.
            names = {column.position: column.name for column in table.columns}
            width = max(len(body.tallies), positions[-1] + 1)
            options["names"] = repr([names.get(position, position) for position in range(width)])
            if unused := [position for position in range(width) if position not in names]:
                after = f".drop(columns={_numbers(unused)}){after}"
    if skipped:
        options["skiprows"] = str(len(skipped)) if skipped[-1] == len(skipped) - 1 else _numbers(skipped)
    marks = _marks(table) if is_text else {}
    converted = [column for column in table.columns if not _loads_as_it_is(column, marks, is_text)]
    options |= {option: repr(mark) for option, mark in marks.items() if mark and (option, mark) != ("decimal", ".")}
    if converted:
        # In a workbook only `object` keeps numbers and dates that stand among texts.
        kinds = (
            f"{each.name!r}: {'object' if _steps(each) and not is_text and each.kind != 'code' else 'str'}"
            for each in converted
        )
        options["dtype"] = f"{{{', '.join(kinds)}}}"
    options |= {"keep_default_na": "False", "na_values": _missing(table)}
    call = ", ".join(
        [repr(f"./{name}" if ":" in name or name.startswith("~") else name), *map("=".join, options.items())]
    )
    return "\n".join([f"df = pd.read_{'csv' if is_text else 'excel'}({call}){after}", *_conversions(converted)])


def plain_loading_code(table: Table, name: str) -> str:
    """For a table whose exact code is too long: every cell as text, from the first row of the table."""
    options = _file_options(table, name) | {"skiprows": str(table.start.row - 1), "dtype": "str"}
    options |= {"keep_default_na": "False"} | ({} if table.start.is_header else {"header": "None"})
    call = ", ".join([repr(f"./{name}"), *map("=".join, options.items())])
    return f"df = pd.read_{'csv' if isinstance(table.layout, TextLayout) else 'excel'}({call})"


def _file_options(table: Table, name: str) -> dict[str, str]:
    layout = table.layout
    if isinstance(layout, WorkbookLayout):
        return {"sheet_name": repr(layout.sheet)}
    options = {"sep": repr(layout.separator), "encoding": repr(layout.encoding)}
    if layout.has_bad_bytes:
        options["encoding_errors"] = "'replace'"
    if layout.has_padding:
        options["skipinitialspace"] = "True"
    if layout.line_end == "\r":
        options["lineterminator"] = repr("\r")
    if name.lower().endswith(_PACKED_SUFFIXES):
        options["compression"] = "None"
    return options


def _numbers(numbers: list[int]) -> str:
    parts = []
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [number for _, number in pairs]
        parts += [f"*range({run[0]}, {run[-1] + 1})"] if len(run) > 4 else map(str, run)
    return f"[{', '.join(parts)}]"


def _marks(table: Table) -> dict[str, str]:
    """pandas takes one decimal and one thousands mark for the whole file."""
    plain = [each for each in table.columns if each.kind in _NUMBERS and each.decimal and not each.is_dressed]
    decimal = plain[0].decimal if plain else "."
    return {
        "decimal": decimal,
        "thousands": max((each.groups for each in plain if each.decimal == decimal), default=""),
    }


def _loads_as_it_is(column: Column, marks: dict[str, str], is_text: bool) -> bool:
    if not is_text:
        return column.kind in (*_NUMBERS, "date", "empty") and not column.tally.shapes
    is_plain = not column.is_dressed and not column.tally.is_padded and column.decimal in ("", marks["decimal"])
    return column.kind == "empty" or (column.kind in _NUMBERS and is_plain)


def _missing(table: Table) -> str:
    """NA is Namibia in a column of countries, and no value in a column of numbers."""
    markers = {}
    for column in table.columns:
        has_values = column.kind not in ("text", "code")
        markers[column.name] = sorted({"", *(each for each in column.tally.markers if has_values or not each.strip())})
    return "['']" if all(each == [""] for each in markers.values()) else repr(markers)


def _conversions(columns: Iterable[Column]) -> Iterator[str]:
    alike = defaultdict(list)
    for column in columns:
        if steps := _steps(column):
            alike[steps].append(column.name)
    for steps, names in alike.items():
        if len(names) == 1:
            yield f"df[{names[0]!r}] = {steps.replace('COLUMN', f'df[{names[0]!r}]')}"
        else:
            yield f"for name in {names!r}: df[name] = {steps.replace('COLUMN', 'df[name]')}"


def _steps(column: Column) -> str:
    """Series.replace changes only texts, so the numbers and dates that a workbook stores pass through."""
    tally = column.tally
    if column.kind in _NUMBERS:
        changes = [(r"^\s*\(|−", "-"), (r"^([^-]*\d)-", r"-\1")] if column.is_dressed else []
        changes += [(r"(?:kr|руб)\.", "")] * any("." in unit for unit in column.units)
        changes += [(f"[^-0-9{column.decimal}]" if column.is_dressed else f"[{column.groups} \xa0]", "")]
        changes += [(",", ".")] * (column.decimal == ",")
        cleaning = "".join(f".replace({old!r}, {new!r}, regex=True)" for old, new in changes)
        # A workbook stores 12% as 0.12, and a percentage among those must not be a hundred times as large.
        if column.units == ("%",) and tally.stored_formats:
            return "pd.to_numeric(COLUMN.replace('%', 'e-2', regex=True).replace(r'\\s', '', regex=True).replace(',', '.', regex=True))"
        return f"pd.to_numeric(COLUMN{cleaning})"
    if column.kind == "date":
        cells = r"COLUMN.replace(r'^\s+|\s+$', '', regex=True)" if tally.is_padded else "COLUMN"
        formats = column.date_formats
        zone = ", utc=True" if any("%z" in each for each in formats) else ""
        lenience = ", errors='coerce'" if len(formats) > 1 else ""
        first, *others = (f"pd.to_datetime({cells}, format={each!r}{zone}{lenience})" for each in formats)
        return first + "".join(f".fillna({other})" for other in others)
    widths = {len(shape) for shape in tally.stored_formats if shape.startswith("0") and shape.isdecimal()}
    return f"COLUMN.str.zfill({max(widths)})" if column.kind == "code" and widths else ""
