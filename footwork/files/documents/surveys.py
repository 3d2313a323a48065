"""Looking into a file in a process of its own, once for each version of it."""

import json
import os
import stat
from pathlib import Path
from typing import BinaryIO

from footwork.core.wording import MEBIBYTE
from footwork.files.documents.limits import LARGEST_ATTACHMENT, UnreadableError
from footwork.files.documents.subprocess_runner import RUN_MODULE, run_worker
from footwork.files.documents.survey import Survey

_COMMAND = (*RUN_MODULE, "footwork.files.documents.survey_worker")
_LONGEST_SECONDS = 60
_SURVEYS_KEPT = 200
# Code can swap a file for a link or a pipe at any moment.
_CAREFULLY = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)

_surveys: dict[tuple[Path, int, int, int], Survey] = {}


async def survey_of(path: Path, *, with_picture: bool = False) -> Survey:
    """A file that cannot be read gets a survey that says why."""
    try:
        with _opened(path) as file:
            version = os.fstat(file.fileno())
            # Copying and unpacking can keep the time of the last write, but not the time of the last change.
            key = (path, version.st_size, version.st_mtime_ns, version.st_ctime_ns)
            survey = _surveys.pop(key, None)
            if survey is None or (with_picture and survey.picture is not None):
                survey = await _survey(file, path.name, version.st_size)
    except OSError:
        return Survey("The computer did not let the file be opened.")
    # Pictures are too large to keep.
    _surveys[key] = Survey(survey.text, survey.table, survey.picture and "")
    if len(_surveys) > _SURVEYS_KEPT:
        del _surveys[next(iter(_surveys))]
    return survey


async def check_content(name: str, path: Path) -> None:
    with _opened(path) as file:
        await run_worker([*_COMMAND, "check", name], file, _LONGEST_SECONDS)


async def _survey(file: BinaryIO, name: str, size: int) -> Survey:
    if size > LARGEST_ATTACHMENT:
        return Survey(f"Files over {LARGEST_ATTACHMENT // MEBIBYTE} MB get no preview. Read it a piece at a time.")
    try:
        return Survey(**json.loads(await run_worker([*_COMMAND, "survey", name], file, _LONGEST_SECONDS)))
    except UnreadableError as error:
        return Survey(str(error))


def _opened(path: Path) -> BinaryIO:
    file = open(path, "rb", buffering=0, opener=lambda name, flags: os.open(name, flags | _CAREFULLY))  # noqa: SIM115
    if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
        file.close()
        raise OSError("Not a plain file")
    return file
