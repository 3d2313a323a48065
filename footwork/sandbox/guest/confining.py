"""The limits that the kernel keeps."""

from __future__ import annotations

import ctypes
import errno
import os
import resource
import signal
import struct
from contextlib import suppress
from pathlib import Path

_SET_DUMPABLE, _SET_SECCOMP, _SET_NO_NEW_PRIVILEGES = 4, 22, 38
_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_ALLOW, _REFUSE = 0x7FFF0000, 0x50000 | errno.ENOSYS
_OTHER_ABI = 0x40000000
# These hold memory that no process is charged for, or reach the person's kernel keys. In order: memfd_create,
# shmget, semget, msgget, mount, add_key, request_key, keyctl; then io_uring_setup, fsopen, memfd_secret.
_REFUSED_CALLS = {
    "x86_64": (0xC000003E, (319, 29, 64, 68, 165, 248, 249, 250, 425, 430, 447)),
    "aarch64": (0xC00000B7, (279, 194, 190, 186, 40, 217, 218, 219, 425, 430, 447)),
}


def give_up_privileges(user: int) -> None:
    """Afterwards the code, though it runs as the same user, can neither signal this process nor look into it."""
    if os.getpid() != 1:
        raise SystemExit("The sandbox has no process namespace of its own.")
    if os.getuid() == 0:
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)
    # The first process gets only the signals that it handles.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _control(_SET_DUMPABLE, 0)
    _control(_SET_NO_NEW_PRIVILEGES, 1)
    _refuse_calls()


def limit_this_process(memory: int, processes: int, disk: int) -> None:
    for kind, most in (
        (resource.RLIMIT_DATA, memory),
        (resource.RLIMIT_NPROC, processes + 1),
        (resource.RLIMIT_FSIZE, max(disk, memory)),
        (resource.RLIMIT_NOFILE, 512),
        (resource.RLIMIT_CORE, 0),
    ):
        # It fails only where the machine's own limit is lower still.
        with suppress(ValueError):
            resource.setrlimit(kind, (most, most))
    os.nice(10)
    _control(_SET_DUMPABLE, 1)
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")


def signal_all_others(number: int) -> None:
    # Anywhere but in a namespace of its own, this would reach all of the person's programs.
    if os.getpid() == 1:
        with suppress(ProcessLookupError):
            os.kill(-1, number)


def _refuse_calls() -> None:
    if os.uname().machine not in _REFUSED_CALLS or struct.calcsize("P") != 8:
        return
    architecture, calls = _REFUSED_CALLS[os.uname().machine]
    steps = [
        (_LOAD, 0, 0, 4),
        (_IF_EQUAL, 0, len(calls) + 3, architecture),
        (_LOAD, 0, 0, 0),
        (_IF_AT_LEAST, len(calls) + 1, 0, _OTHER_ABI),
        *((_IF_EQUAL, len(calls) - position, 0, call) for position, call in enumerate(calls)),
        (_RETURN, 0, 0, _ALLOW),
        (_RETURN, 0, 0, _REFUSE),
    ]
    program = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    header = ctypes.create_string_buffer(struct.pack("HP", len(steps), ctypes.addressof(program)))
    _control(_SET_SECCOMP, 2, ctypes.addressof(header))


def _control(option: int, first: int, second: int = 0) -> None:
    if ctypes.CDLL(None, use_errno=True).prctl(option, *map(ctypes.c_ulong, (first, second, 0, 0))):
        raise OSError(ctypes.get_errno(), f"The kernel refused prctl option {option}")
