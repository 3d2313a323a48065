"""Running a conversion in its own process, which unlike a thread can be ended at the deadline or on Stop."""

import asyncio
import logging
import os
import sys
from asyncio.subprocess import DEVNULL, PIPE
from collections.abc import Sequence
from contextlib import suppress
from typing import BinaryIO

from footwork.files.documents import worker
from footwork.files.documents.limits import EMPTY, LARGEST_FILE, LONGEST_SECONDS, TOO_LARGE, UnreadableError

logger = logging.getLogger(__name__)

# -P keeps the current folder, which may hold anyone's files, off the path that modules are imported from.
RUN_MODULE = (sys.executable, "-P", "-m")
COMMAND = (*RUN_MODULE, worker.__name__)
_NEEDED_VARIABLES = ("PATH", "PYTHON", "SYSTEMROOT", "LD_LIBRARY_PATH", "HOME", "APPDATA")


async def convert(content: bytes, suffix: str, seconds: float = LONGEST_SECONDS) -> str:
    if not content or len(content) > LARGEST_FILE:
        raise UnreadableError(TOO_LARGE if content else EMPTY)
    return await run_worker([*COMMAND, suffix], content, seconds)


async def run_worker(command: Sequence[str], given: bytes | BinaryIO, seconds: float) -> str:
    """An open file is handed over as it is, and never passes through this process."""
    content, source = (given, PIPE) if isinstance(given, bytes) else (None, given.fileno())
    environment = {name: value for name, value in os.environ.items() if name.upper().startswith(_NEEDED_VARIABLES)}
    # openpyxl imports NumPy where it finds it, whose threads would each take a share of the memory limit.
    environment["OPENBLAS_NUM_THREADS"] = "1"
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
