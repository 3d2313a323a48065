"""The converting process: a file's bytes in, its suffix as the argument, and Markdown or the refusal out."""

import sys
from collections.abc import Callable
from contextlib import suppress

from footwork.files.documents.converters import to_markdown
from footwork.files.documents.limits import LONGEST_SECONDS, MOST_MEMORY, UnreadableError

REFUSED = 3


def serve(work: Callable[[], str]) -> int:
    _limit_resources()
    try:
        text, status = work(), 0
    except UnreadableError as error:
        text, status = str(error), REFUSED
    except MemoryError:
        text, status = "The file needs more memory to read than is allowed.", REFUSED
    sys.stdout.buffer.write(text.encode(errors="replace"))
    return status


def _limit_resources() -> None:
    """A PDF does not say how large it unpacks. The limit on time ends a process that has lost its parent."""
    if sys.platform != "win32":
        import resource

        for kind, most in ((resource.RLIMIT_DATA, MOST_MEMORY), (resource.RLIMIT_CPU, 2 * LONGEST_SECONDS)):
            # macOS refuses some limits, and one that is already lower cannot be raised.
            with suppress(ValueError, OSError):
                resource.setrlimit(kind, (most, most))


if __name__ == "__main__":
    sys.exit(serve(lambda: to_markdown(sys.stdin.buffer.read(), sys.argv[1])))
