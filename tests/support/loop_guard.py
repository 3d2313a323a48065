"""Notes every SQL statement that Footwork runs on an event loop, where a locked database would freeze all users."""

import asyncio
import inspect
import os
import sys
from pathlib import Path

from sqlalchemy import Engine, event

REPORT = "TEST_LOOP_GUARD_REPORT"
_TESTS = str(Path(__file__).parents[1])


def install():
    event.listen(Engine, "before_cursor_execute", _check)


def take_report():
    path = Path(os.environ[REPORT])
    lines = sorted(set(path.read_text(encoding="utf-8").splitlines()))
    path.write_text("")
    return lines


def _check(*_):
    if asyncio._get_running_loop() is None:
        return
    frame, callers = sys._getframe(1), []
    while frame and frame.f_code is not asyncio.Handle._run.__code__:
        code = frame.f_code
        if code.co_filename.startswith(_TESTS):
            # A test may use the store as it likes.
            return
        if frame.f_globals["__name__"].startswith("footwork."):
            callers.append(f"{frame.f_globals['__name__']}:{frame.f_lineno}")
        if code.co_flags & inspect.CO_COROUTINE:
            break
        frame = frame.f_back
    with Path(os.environ[REPORT]).open("a", encoding="utf-8") as report:
        print(" < ".join(callers[-2:]), file=report)
