"""Starting a routine in a chat, with the person's values."""

import asyncio
from collections.abc import Mapping, Sequence
from pathlib import Path

from footwork.core.errors import FootworkError
from footwork.core.events import Job
from footwork.files.previews import check_size
from footwork.routines.file_format import Routine
from footwork.runs.chat import Chat
from footwork.runs.inbox import Attachment


def given_values(routine: Routine, pairs: Sequence[str]) -> dict[str, str]:
    """From texts such as Name=Ada."""
    given: dict[str, str] = {}
    for pair in pairs:
        name, has_sign, value = pair.partition("=")
        if not has_sign:
            inputs = ", ".join(routine.examples) or "none"
            raise FootworkError(f"{pair!r} has no value; write INPUT=VALUE. The inputs are: {inputs}.")
        if name in given:
            raise FootworkError(f"{name!r} is given twice; give each input once.")
        given[name] = value
    return given


async def begin_routine(
    chat: Chat, routine: Routine, given: Mapping[str, str], files: Mapping[str, Path], shared_by: str = ""
) -> None:
    """`files` has what to upload, by the names of the inputs."""
    values = routine.checked(given)
    for name, path in files.items():
        check_size(path.name, path)
        values[name] = await asyncio.to_thread(Attachment(path.name, path).copy_into, chat.log.files.workspace)
    await chat.logins.refresh()
    job = Job(kind="routine", title=f"Run {routine.name}", given={"routine": routine.name, "inputs": {**values}})
    if shared_by:
        # The job holds the steps that the person was shown, so no later change reaches it or its Continue.
        job.title += f" (shared by {shared_by})"
        job.given["shared"] = routine.model_dump(mode="json")
    await chat.begin(job)
