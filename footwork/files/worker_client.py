"""Having the worker process read a file. Unlike a thread, it can be ended at the deadline or on Stop."""

import asyncio
import json
import logging
import os
import stat
import sys
from asyncio.subprocess import DEVNULL, PIPE
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from footwork.core.wording import MEBIBYTE
from footwork.files import worker
from footwork.files.file_kind import (
    EMPTY,
    LARGEST_ATTACHMENT,
    LARGEST_FILE,
    LONGEST_SECONDS,
    TOO_LARGE,
    UnreadableError,
    is_pdf,
)
from footwork.files.survey import Survey

logger = logging.getLogger(__name__)

# -P keeps the current folder, which may hold anyone's files, off the path that modules are imported from.
COMMAND = (sys.executable, "-P", "-m", worker.__name__)
_NEEDED_VARIABLES = ("PATH", "PYTHON", "SYSTEMROOT", "LD_LIBRARY_PATH", "HOME", "APPDATA")
_SECONDS_TO_SURVEY = 60
_SECONDS_FOR_A_SCHEMA = 30
_SURVEYS_KEPT = 200
# Code can swap a file for a link or a pipe at any moment.
_CAREFULLY = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)

_surveys: dict[tuple[Path, int, int, int], Survey] = {}


async def convert(content: bytes, suffix: str, seconds: float = LONGEST_SECONDS) -> str:
    """The file as Markdown."""
    if not content or len(content) > LARGEST_FILE:
        raise UnreadableError(TOO_LARGE if content else EMPTY)
    return await _run_worker("markdown", suffix, content, seconds)


async def page_runs(content: bytes, length: int) -> list[tuple[int, int]]:
    """Of a PDF that is too long to convert at once: the first and last page of each part of about that length."""
    if not is_pdf(content) or len(content) > LARGEST_FILE:
        return []
    runs = json.loads(await _run_worker("page runs", str(length), content, LONGEST_SECONDS))
    return [(first, last) for first, last in runs]


async def convert_pages(content: bytes, run: tuple[int, int]) -> str:
    return await _run_worker("pages", json.dumps(run), content, LONGEST_SECONDS)


async def schema_problems(data_and_schema: str) -> str:
    """Given both as one JSON list."""
    return await _run_worker("schema", "", data_and_schema.encode(), _SECONDS_FOR_A_SCHEMA)


async def survey_of(path: Path, *, with_picture: bool = False) -> Survey:
    """What a file holds, read once for each version of it. One that cannot be read gets a survey that says why."""
    try:
        with _opened(path) as file:
            version = os.fstat(file.fileno())
            # Copying and unpacking can keep the time of the last write, but not the time of the last change.
            key = (path, version.st_size, version.st_mtime_ns, version.st_ino)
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
        await _run_worker("check", name, file, _SECONDS_TO_SURVEY)


async def _survey(file: BinaryIO, name: str, size: int) -> Survey:
    if size > LARGEST_ATTACHMENT:
        return Survey(f"Files over {LARGEST_ATTACHMENT // MEBIBYTE} MB get no preview. Read it a piece at a time.")
    try:
        return Survey(**json.loads(await _run_worker("survey", name, file, _SECONDS_TO_SURVEY)))
    except UnreadableError as error:
        return Survey(str(error))


def _opened(path: Path) -> BinaryIO:
    file = open(path, "rb", buffering=0, opener=lambda name, flags: os.open(name, flags | _CAREFULLY))  # noqa: SIM115
    if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
        file.close()
        raise OSError("Not a plain file")
    return file


async def _run_worker(task: str, argument: str, given: bytes | BinaryIO, seconds: float) -> str:
    """An open file is handed over as it is, and never passes through this process."""
    content, source = (given, PIPE) if isinstance(given, bytes) else (None, given.fileno())
    environment = {key: value for key, value in os.environ.items() if key.upper().startswith(_NEEDED_VARIABLES)}
    # openpyxl imports NumPy where it finds it, whose threads would each take a share of the memory limit.
    environment["OPENBLAS_NUM_THREADS"] = "1"
    command = (*COMMAND, task, argument)
    process = await asyncio.create_subprocess_exec(*command, stdin=source, stdout=PIPE, stderr=DEVNULL, env=environment)
    try:
        async with asyncio.timeout(seconds):
            output, _ = await process.communicate(content)
    except TimeoutError:
        raise UnreadableError(f"The file is too long or too intricate to read in {seconds:g} seconds.") from None
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
    if process.returncode == worker.REFUSED:
        raise UnreadableError(output.decode())
    if process.returncode:
        logger.warning("The converter ended with status %s", process.returncode)
        raise UnreadableError("The program that reads files stopped unexpectedly on this one.")
    return output.decode()
