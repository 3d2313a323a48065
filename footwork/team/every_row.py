"""The surfer's way to hand a sheet over to a routine. It is offered only while a table is attached."""

from dataclasses import replace

from pydantic import Field

from footwork.actions.documents.survey import TABLE_SUFFIXES
from footwork.core.arguments import Arguments, MalformedCallError
from footwork.core.tools import ToolSpec
from footwork.team.memory import PERSON
from footwork.team.stage import Stage

EVERY_ROW = "for_every_row"
_MOST_NAMED = 30


class EveryRow(Arguments):
    """Repeat a chore that was finished earlier in this chat, or a saved routine, for every row of an attached table.
    This ends your work: Footwork asks the person and does the rows. For a new chore, first do one row and report."""

    file: str
    routine: str = Field("", description="Leave it out for this chat's chore, or to let the person choose.")


def _tables(stage: Stage) -> list[str]:
    attached = (name for said in stage.memory.said() if said.source == PERSON for name in said.files)
    return [name for name in attached if name.lower().endswith(TABLE_SUFFIXES)]


def every_row_tools(stage: Stage) -> list[ToolSpec]:
    if not stage.may_start_rows or stage.outer or not _tables(stage):
        return []
    spec, names = EveryRow.spec(EVERY_ROW), stage.routines.names()[:_MOST_NAMED]
    return [replace(spec, description=spec.description + (f" Saved: {', '.join(names)}." if names else ""))]


def hand_over_rows(stage: Stage, arguments: str) -> None:
    wanted = EveryRow.parse(arguments)
    if wanted.file not in _tables(stage):
        raise MalformedCallError(f"The attached tables are: {', '.join(_tables(stage))}.")
    if wanted.routine and wanted.routine not in stage.routines.names():
        raise MalformedCallError(f"The saved routines are: {', '.join(stage.routines.names()) or 'none'}.")
    stage.progress.rows = (wanted.file, wanted.routine)
