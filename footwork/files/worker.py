"""The process that reads a file: its bytes in, a task and its argument, and the result or refusal out."""

import gc
import json
import sys
from contextlib import suppress

from footwork.files.file_kind import LARGEST_ATTACHMENT, LONGEST_SECONDS, MOST_MEMORY, UnreadableError, faults_as_damage

REFUSED = 3


def main(task: str, argument: str) -> int:
    _limit_resources()
    try:
        text, status = _read(task, sys.stdin.buffer.read(LARGEST_ATTACHMENT), argument), 0
    except UnreadableError as error:
        text, status = str(error), REFUSED
    except MemoryError:
        text, status = "The file needs more memory to read than is allowed.", REFUSED
    sys.stdout.buffer.write(text.encode(errors="replace"))
    return status


def _read(task: str, content: bytes, argument: str) -> str:
    if task == "markdown":
        from footwork.files.documents.converters import to_markdown

        return to_markdown(content, argument)
    if task == "page runs":
        from footwork.files.documents.pdf_outline import page_runs

        with faults_as_damage():
            return json.dumps(page_runs(content, int(argument)))
    if task == "pages":
        from footwork.files.documents.pdf import pdf_to_markdown

        with faults_as_damage():
            return pdf_to_markdown(content, json.loads(argument))
    if task == "schema":
        from footwork.core.output_schema import problems_with

        return problems_with(*json.loads(content))
    from footwork.files.survey_by_kind import check, survey

    # Rows hold no cycles, and looking for some would double the time.
    gc.disable()
    if task == "check":
        check(content, argument)
        return ""
    return json.dumps(vars(survey(content, argument)))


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
