"""Starting a batch in a chat."""

import asyncio
from collections.abc import Mapping
from pathlib import Path

from footwork.files.previews import check_size
from footwork.routines.batch.order import RowsOrder
from footwork.routines.batch.prepare_rows import check_sheet
from footwork.routines.file_format import Routine
from footwork.runs.chat import Chat
from footwork.runs.inbox import Attachment


async def begin_rows(
    chat: Chat,
    routine: Routine,
    sheet: Path,
    fixed: Mapping[str, str | Path] = {},
    columns: Mapping[str, str] = {},
    choices: Mapping[str, str] = {},
) -> None:
    """`fixed` has, by the input's name, a value or a file for all rows."""

    async def attached(path: Path) -> str:
        return await asyncio.to_thread(Attachment(path.name, path).copy_into, chat.log.files.workspace)

    check_sheet(sheet)
    for path in (each for each in fixed.values() if isinstance(each, Path)):
        check_size(path.name, path)
    values = {name: await attached(each) if isinstance(each, Path) else each for name, each in fixed.items()}
    file = await attached(sheet)
    order = RowsOrder(file=file, routine=routine.name, fixed=values, columns=dict(columns), answers=dict(choices))
    await chat.logins.refresh()
    await chat.begin(order.as_job())
