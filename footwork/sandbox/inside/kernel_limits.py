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
_LOAD, _IF_EQUAL, _IF_AT_LEAST, _IF_HAS, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_CALL, _ARCHITECTURE, _FIRST_ARGUMENT = 0, 4, 16
_ALLOW, _REFUSE = 0x7FFF0000, 0x50000 | errno.ENOSYS
_OTHER_ABI, _NEW_USER_NAMESPACE = 0x40000000, 0x10000000
_MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
_CLONE = (56, 220)
# These hold memory that no process is charged for, reach the person's kernel keys, or give privileges back.
_REFUSED_CALLS = {
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "semget": (64, 190),
    "msgget": (68, 186),
    "io_uring_setup": (425, 425),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "unshare": (272, 97),
    "clone3": (435, 435),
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
    _control(_SET_DUMPABLE, 1)
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")


def signal_all_others(number: int) -> None:
    # Anywhere but in a namespace of its own, this would reach all of the person's programs.
    if os.getpid() == 1:
        with suppress(ProcessLookupError):
            os.kill(-1, number)


def _refuse_calls() -> None:
    if os.uname().machine not in _MACHINES or struct.calcsize("P") != 8:
        return
    column, architecture = _MACHINES[os.uname().machine]
    calls = [numbers[column] for numbers in _REFUSED_CALLS.values()]
    # The two middle numbers say how many steps to skip, if so and if not.
    steps = [
        (_LOAD, 0, 0, _ARCHITECTURE),
        (_IF_EQUAL, 0, len(calls) + 6, architecture),
        (_LOAD, 0, 0, _CALL),
        (_IF_AT_LEAST, len(calls) + 4, 0, _OTHER_ABI),
        *((_IF_EQUAL, len(calls) - position + 3, 0, call) for position, call in enumerate(calls)),
        (_IF_EQUAL, 0, 2, _CLONE[column]),
        (_LOAD, 0, 0, _FIRST_ARGUMENT),
        (_IF_HAS, 1, 0, _NEW_USER_NAMESPACE),
        (_RETURN, 0, 0, _ALLOW),
        (_RETURN, 0, 0, _REFUSE),
    ]
    program = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    header = ctypes.create_string_buffer(struct.pack("HP", len(steps), ctypes.addressof(program)))
    _control(_SET_SECCOMP, 2, ctypes.addressof(header))


def _control(option: int, first: int, second: int = 0) -> None:
    if ctypes.CDLL(None, use_errno=True).prctl(option, *map(ctypes.c_ulong, (first, second, 0, 0))):
        raise OSError(ctypes.get_errno(), f"The kernel refused prctl option {option}")
