"""Taking a whole table or list into a file, so that the model never retypes its rows."""

import asyncio
from collections import Counter
from pathlib import PurePath
from typing import IO

from footwork.actions.action import ActionContext, said
from footwork.actions.gather_rows import Gathering
from footwork.browser.errors import ActionError
from footwork.browser.observe.row_lists import RowList, Survey, Swept, survey, survey_at
from footwork.browser.observe.view_as_text import defused, one_line, quoted, visible, without_cards
from footwork.core.arguments import Arguments
from footwork.core.wording import count, listed
from footwork.files.tables.writer import SUFFIXES, write_table
from footwork.policy.known_passwords import HIDDEN
from footwork.store.workspace import safe_name

_FIRST_ROWS_SHOWN = 3
_MOST_COLUMNS_SHOWN = 40
_LONGEST_CELL_SHOWN = 60
_LONGEST_ROW_SHOWN = 500
_MOST_OTHERS_NAMED = 3
_PAUSES_FOR_A_LATE_LIST = (0.2, 0.4, 0.6, 0.8)
# As js/cells.js writes it.
_HIDDEN_FIELD = "(hidden)"
_PAINTED = "What is painted on a canvas cannot be collected."
_USE_AN_EXPORT = "Look for the page's own download or export."


class Collect(Arguments):
    """Save all rows and pages of a table or list as .csv or .xlsx. ref: anything in it."""

    file: str
    ref: str | None = None


async def collect(call: Collect, context: ActionContext) -> None:
    name = _file_name(call.file)
    context.announce("Collected", "collect", f"the rows into {said(name)}")
    found = await _lists(call, context)
    if context.trace and call.ref:
        context.trace.took = without_cards(found.lists[0].summary.label)
    gathering = Gathering(context, found.lists[0])
    await gathering.run()
    if not gathering.count:
        why = f"No rows were collected, because {gathering.shortfall}." if gathering.shortfall else ""
        raise ActionError(why or "The list has no rows.")
    table = await asyncio.to_thread(_as_one_table, gathering.pages)

    async def fill(file: IO[bytes]) -> str:
        await asyncio.to_thread(write_table, file, PurePath(name).suffix.lower(), table)
        return name

    await context.session.downloads.keep(fill)
    context.ok = not gathering.shortfall
    context.detail = _account(gathering, table)
    context.result = "\n".join([*_sample(table), *_others(found), context.detail])
    context.document = (context.session.tab.url, name, defused("\n".join(map(" | ".join, table))))
    if context.session.writes.record.declined or context.session.tab.error:
        # Word of either takes the place of the result.
        context.session.news.append(context.detail)


def _file_name(given: str) -> str:
    if not given.strip():
        raise ActionError("The file has no name.", "Give one such as rows.csv.")
    name = safe_name(given)
    if not PurePath(name).suffix:
        return f"{name}.csv"
    if PurePath(name).suffix.lower() not in SUFFIXES:
        raise ActionError("Rows cannot be saved in a file of that kind.", f"Use one of {', '.join(SUFFIXES)}.")
    return name


async def _lists(call: Collect, context: ActionContext) -> Survey:
    if call.ref:
        target = await context.find(call.ref)
        found = await survey_at(context.session, target.frame, target.control.ref)
    else:
        found = await survey(context.session)
        # An endless list may ask for its first rows only once it has been drawn.
        for pause in _PAUSES_FOR_A_LATE_LIST:
            if found.lists or found.has_canvas:
                break
            await asyncio.sleep(pause)
            found = await survey(context.session)
    if found.has_painted_grid and not (found.lists and found.lists[0].summary.name):
        raise ActionError(f"The table is a picture. {_PAINTED}", _USE_AN_EXPORT)
    if not found.lists:
        problem = f"No table or list with rows was found {'there' if call.ref else 'on this page'}."
        raise ActionError(f"{problem} {_PAINTED}", _USE_AN_EXPORT) if found.has_canvas else ActionError(problem)
    return found


def _as_one_table(pages: list[Swept]) -> list[list[str]]:
    """With its headings. A column may be missing from some pages."""
    headings: dict[str, str] = {}
    for key, heading in (column for page in pages for column in page.columns):
        headings[key] = headings.get(key) or heading
    records = [dict(zip(dict(page.columns), row, strict=False)) for page in pages for row in page.rows]
    # The tick boxes that pick rows come first.
    idle = {key: ("",) if at else ("", "No") for at, key in enumerate(headings)}
    kept = [key for key in headings if headings[key] or any(each.get(key, "") not in idle[key] for each in records)]
    names, seen = [], Counter[str]()
    for number, key in enumerate(kept or headings, 1):
        seen[name := headings[key] or f"Column {number}"] += 1
        names.append(name if seen[name] == 1 else f"{name} {seen[name]}")
    shown = [names, *([each.get(key, "") for key in kept or headings] for each in records)]
    return [list(map(visible, row)) for row in shown]


def _account(gathering: Gathering, table: list[list[str]]) -> str:
    pages, total = len(gathering.pages), gathering.total
    got = count(gathering.count, "row") + (f" from {pages} pages" if pages > 1 else "")
    if gathering.shortfall:
        stated = f" The page states {total:,}." if total else ""
        told = [f"Stopped short at {got}, because {gathering.shortfall}.{stated}"]
    elif gathering.fits_total:
        told = [f"Collected all {got}, as the page states."]
    elif total:
        told = [f"Collected {got}, though the page states {total:,}."]
    else:
        end = f"{gathering.idle_control} brought no more" if gathering.idle_control else "No more were found"
        told = [f"Collected {got}. {end}; the page states no total to check."]
    if gathering.unfollowed:
        told.append(gathering.unfollowed)
    if notes := sum(page.notes for page in gathering.pages):
        told.append(f"Left out: {count(notes, 'row')} that spanned the table.")
    if hidden := sum(HIDDEN in cell or _HIDDEN_FIELD in cell for row in table for cell in row):
        told.append(f"Hidden: a password or a secret field's value in {count(hidden, 'cell')}.")
    return " ".join(told)


def _sample(table: list[list[str]]) -> list[str]:
    headings, *rows = table
    shown = rows if len(rows) <= _FIRST_ROWS_SHOWN + 2 else [*rows[:_FIRST_ROWS_SHOWN], ["…"], rows[-1]]
    lines = (" | ".join(one_line(cell, _LONGEST_CELL_SHOWN) for cell in row) for row in shown)
    columns = listed([quoted(each, _LONGEST_CELL_SHOWN) for each in headings], _MOST_COLUMNS_SHOWN)
    return [f"Columns: {columns}", *(one_line(line, _LONGEST_ROW_SHOWN) for line in lines)]


def _others(found: Survey) -> list[str]:
    def line(other: RowList) -> str:
        return f"table {quoted(other.summary.name or other.summary.begins)} [ref={other.summary.ref}]"

    others = [line(each) for each in found.lists[1 : _MOST_OTHERS_NAMED + 1]]
    painted = [f"The page also has a grid that is a picture. {_PAINTED}"] * found.has_painted_grid
    return [*(["Not collected:", *others] if others else []), *painted]
