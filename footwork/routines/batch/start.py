"""Starting a batch in a chat."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from footwork.core.errors import FootworkError
from footwork.files.previews import check_size
from footwork.routines.batch.match_columns import named
from footwork.routines.batch.order import RowsOrder
from footwork.routines.batch.prepare_rows import check_sheet
from footwork.routines.file_format import Routine
from footwork.routines.replay.work import given_values
from footwork.runs.chat import Chat
from footwork.runs.inbox import Attachment


async def begin_rows(
    chat: Chat,
    routine: Routine,
    sheet: Path,
    values: Sequence[str] = (),
    columns: Sequence[str] = (),
    answers: Sequence[str] = (),
) -> None:
    """The last three are as a command gives them, such as Plan=Team."""
    check_sheet(sheet)
    if odd := [each for each in answers if "=" not in each]:
        raise FootworkError(f"{odd[0]!r} makes no choice; write TOPIC=CHOICE.")
    fixed = {named(name, [*routine.examples], "input"): each for name, each in given_values(routine, values).items()}
    for name in (each.name for each in routine.inputs if each.kind == "file" and fixed.get(each.name)):
        path = Path(fixed[name])
        check_size(path.name, path)
        fixed[name] = await asyncio.to_thread(Attachment(path.name, path).copy_into, chat.log.files.workspace)
    order = RowsOrder(
        file=await asyncio.to_thread(Attachment(sheet.name, sheet).copy_into, chat.log.files.workspace),
        routine=routine.name,
        fixed=fixed,
        columns=given_values(routine, columns),
        answers=dict(each.split("=", 1) for each in answers),
    )
    await chat.logins.refresh()
    await chat.begin(order.as_job())
