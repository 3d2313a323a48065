"""The process that reads a file: its bytes in, the task and its name as arguments, and the result or refusal out."""

import gc
import json
import sys
from contextlib import suppress

from footwork.files.file_kind import LARGEST_ATTACHMENT, LONGEST_SECONDS, MOST_MEMORY, UnreadableError

REFUSED = 3


def main(task: str, name: str) -> int:
    _limit_resources()
    try:
        text, status = _read(task, sys.stdin.buffer.read(LARGEST_ATTACHMENT), name), 0
    except UnreadableError as error:
        text, status = str(error), REFUSED
    except MemoryError:
        text, status = "The file needs more memory to read than is allowed.", REFUSED
    sys.stdout.buffer.write(text.encode(errors="replace"))
    return status


def _read(task: str, content: bytes, name: str) -> str:
    if task == "markdown":
        from footwork.files.documents.converters import to_markdown

        return to_markdown(content, name)
    from footwork.files.survey_by_kind import check, survey

    # Rows hold no cycles, and looking for some would double the time.
    gc.disable()
    if task == "check":
        check(content, name)
        return ""
    return json.dumps(vars(survey(content, name)))


def _limit_resources() -> None:
    """A PDF does not say how large it unpacks. The limit on time ends a process that has lost its parent."""
    if sys.platform != "win32":
        import resource

        for kind, most in ((resource.RLIMIT_DATA, MOST_MEMORY), (resource.RLIMIT_CPU, 2 * LONGEST_SECONDS)):
            # macOS refuses some limits, and one that is already lower cannot be raised.
            with suppress(ValueError, OSError):
                resource.setrlimit(kind, (most, most))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
