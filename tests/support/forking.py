"""The `footwork` command in a process of its own, forked from one that has done its slow imports already.

It has its own environment, streams, signals and exit code. Where the start itself is under test, use FOOTWORK.
"""

import gc
import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.reduction import DupFd

FOOTWORK = [sys.executable, "-m", "footwork"]
_SLOW_TO_IMPORT = [
    "footwork.app.hub",
    "footwork.teams.run_team",
    "footwork.models.endpoint",
    "pydantic_ai.models.openai",
    "openai.resources",
]


def start_footwork(arguments, *, env, cwd=None, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE):
    """Like Popen, with text pipes. Only on Linux is it safe to fork after any import."""
    if sys.platform == "linux" and "PYTHONIOENCODING" not in env:
        return _Forked(arguments, env, cwd, stdin, stderr)
    pipes = {"stdin": stdin, "stdout": subprocess.PIPE, "stderr": stderr}
    return subprocess.Popen([*FOOTWORK, *arguments], env=env, cwd=cwd, encoding="utf-8", **pipes)


class _Passed:
    """A file descriptor on its way to the new process."""

    def __init__(self, descriptor):
        self.descriptor = descriptor

    def __reduce__(self):
        return _received, (DupFd(self.descriptor),)


def _received(passed):
    return passed.detach()


class _Forked:
    def __init__(self, arguments, env, cwd, stdin, stderr):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(_SLOW_TO_IMPORT)
        (printed, output), (complaints, errors) = os.pipe(), os.pipe()
        keyboard = os.open(os.devnull, os.O_RDONLY) if stdin == subprocess.DEVNULL else os.dup(stdin)
        if stderr == subprocess.STDOUT:
            os.dup2(output, errors, inheritable=False)
        streams = [*map(_Passed, (keyboard, output, errors))]
        self._process = context.Process(target=_become_footwork, args=(arguments, env, cwd, streams))
        self._process.start()
        for descriptor in (keyboard, output, errors):
            os.close(descriptor)
        self.pid = self._process.pid
        self.stdout, self.stderr = (os.fdopen(each, encoding="utf-8") for each in (printed, complaints))
        self.terminate, self.kill, self.wait = self._process.terminate, self._process.kill, self._process.join

    @property
    def returncode(self):
        return self._process.exitcode

    def send_signal(self, number):
        os.kill(self.pid, number)

    def communicate(self, timeout=None):
        threads = ThreadPoolExecutor()
        try:
            texts = tuple(threads.map(_read_to_end, (self.stdout, self.stderr), timeout=timeout))
        except BaseException:
            self.kill()
            raise
        finally:
            threads.shutdown(wait=False)
        self.wait()
        return texts


def _read_to_end(stream):
    with stream:
        return stream.read()


def _become_footwork(arguments, env, cwd, streams):
    gc.freeze()
    for number, descriptor in enumerate(streams):
        os.dup2(descriptor, number)
    for descriptor in {*streams} - {0, 1, 2}:
        os.close(descriptor)
    sys.stdin, sys.stdout, sys.stderr = (
        os.fdopen(number, mode, buffering=1, encoding="utf-8", closefd=False) for number, mode in enumerate("rww")
    )
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd or os.curdir)
    sys.argv = ["footwork", *arguments]

    from footwork.cli.main import main
    from tests.support import loop_guard

    if loop_guard.REPORT in env:
        loop_guard.install()
    main()
