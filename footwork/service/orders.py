"""What a program can ask for: a chore in words, or a routine."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from footwork.app.hub import Chats
from footwork.core.errors import FootworkError
from footwork.publishing.routines import shared_with
from footwork.routines.file_format import Routine
from footwork.routines.replay.work import begin_routine
from footwork.runs.chat import Chat
from footwork.runs.inbox import Attachment
from footwork.teams.catalog import DEFAULT_TEAM


@dataclass(frozen=True)
class Start:
    """An order that has been checked."""

    begin: Callable[[Chat], Awaitable[None]]
    team: str = DEFAULT_TEAM
    browses: bool = True
    thinks: bool = True
    chat: str = ""
    """The id of the chat to do it in, unless that is a new one."""


@dataclass(frozen=True)
class TaskOrder:
    task: str
    team: str = DEFAULT_TEAM
    files: Sequence[Attachment] = ()
    send_secrets: bool = False

    def checked(self, chats: Chats) -> Start:
        """Blocks."""

        async def begin(chat: Chat) -> None:
            await chat.say(self.task, self.files, secrets="send" if self.send_secrets else "private")

        return Start(begin, self.team, chats.teams.load(self.team).spec.browses)


@dataclass(frozen=True)
class RoutineOrder:
    name: str
    inputs: Mapping[str, str | Path] = field(default_factory=dict)
    """A Path is a file to upload, under its own name."""
    rows: Path | None = None
    """A sheet, for each of whose rows it is done. The inputs are then the same for all."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """By input, a column of another name."""
    choices: Mapping[str, str] = field(default_factory=dict)
    """By topic, the answers to questions about the sheet."""
    text_names_files: bool = False
    """The text for an upload is its path. Only for a caller that may read this machine's files."""

    def checked(self, chats: Chats) -> Start:
        """Blocks."""
        if self.name not in chats.library.names():
            for shared in shared_with(chats.store):
                if shared.routine.name == self.name:
                    way_on = "open Routines in the chat and copy it, so that nobody else can change what it does"
                    raise FootworkError(
                        f"{self.name!r} is shared by {shared.by}, and a program runs only your own; {way_on}."
                    )
        routine = chats.library.load(self.name)
        if self.rows is None and (self.columns or self.choices):
            raise FootworkError("Columns and choices go with a sheet of rows.")
        return Start(self._every_row(routine, self.rows) if self.rows else self._once(routine), thinks=False)

    def _once(self, routine: Routine) -> Callable[[Chat], Awaitable[None]]:
        values = routine.complete({name: str(value) for name, value in self.inputs.items()})
        files = self._files(routine, values)
        return lambda chat: begin_routine(chat, routine, values, files)

    def _every_row(self, routine: Routine, sheet: Path) -> Callable[[Chat], Awaitable[None]]:
        # The readers of tables are slow to import.
        from footwork.routines.batch.match_columns import named
        from footwork.routines.batch.start import begin_rows

        fixed = {named(name, [*routine.examples], "input"): str(value) for name, value in self.inputs.items()}
        given = fixed | self._files(routine, fixed)
        return lambda chat: begin_rows(chat, routine, sheet, given, self.columns, self.choices)

    def _files(self, routine: Routine, values: Mapping[str, str]) -> dict[str, Path]:
        paths = {str(each) for each in self.inputs.values() if isinstance(each, Path)}
        uploads = {
            each.name: values[each.name] for each in routine.inputs if each.kind == "file" and values.get(each.name)
        }
        if not self.text_names_files and (named := [name for name, value in uploads.items() if value not in paths]):
            raise FootworkError(f"{named[0]} is an upload; attach a file for it.")
        if stray := [name for name, value in values.items() if value in paths and name not in uploads]:
            raise FootworkError(f"{stray[0]} takes text, and no file.")
        return {name: Path(value) for name, value in uploads.items()}


Order = TaskOrder | RoutineOrder
