"""Telling a model's Markdown from the same marks in figures, names and paths, such as 2*3*4 or __init__.py."""

import re
from dataclasses import dataclass
from unicodedata import east_asian_width

from markdown_it import MarkdownIt

_PARSER = MarkdownIt("commonmark", {"html": False}).disable("inline")
_PART = re.compile(
    r"""
      (?P<path> (?<![\w\\]) (?: [A-Za-z]:\\(?!\\) | \\\\(?=[\w.-]+\\[^\\]) )
               (?: [^\s`|\\*]* (?: [ ][A-Z(][^\s`|\\*]* ){0,4} \\ )* [^\s`|*]* )   # as in C:\Program Files\_old
    | \\.                                               # what is escaped already
    | (?<!`) (?P<ticks> `+ ) (?!`) .{1,2000}? (?<!`) (?P=ticks) (?!`)
    | \]\( (?: <[^<>\n]*> | [^\s()]* ) \)               # where a link leads
    | < (?: https?://[^\s<>]+ | [\w.+-]+@[\w.-]+ ) >
    | (?P<address> \b (?: https?:// | www\. ) [^\s<`]* [^\s<`*_~.,:;!?)\]] )
    | (?P<run> \*+ | _+ | ~+ )
    | (?P<angle> < )
    """,
    re.VERBOSE | re.DOTALL,
)
_SIGN_AT_START = re.compile(r"^( *(?:(?:[-+*]|\d+[.)]) )?)(?=>[\d=$€£]|# of )", re.MULTILINE)
_PYTHON_NAMES = {*dir(type), *dir(list), "__main__", "__file__", "__all__", "__pycache__", "__version__", "__future__"}
_DUNDER = re.compile(r"__[a-z_]{1,30}?__")


@dataclass
class _Run:
    """Marks in a row, and how many of them have found no partner yet."""

    start: int
    end: int
    left: int


def keep_literal(markdown: str, *, links_addresses: bool = True) -> str:
    """Escapes the marks that are not meant as Markdown. An address is left whole for a reader that links it."""
    lines = re.split(r"\r\n?|\n", markdown)
    blocks = [token.map for token in _PARSER.parse(markdown) if token.type == "inline" and token.map]
    for first, after in blocks:
        lines[first:after] = _in_block("\n".join(lines[first:after]), links_addresses).split("\n")
    return "\n".join(lines)


def _in_block(text: str, links_addresses: bool) -> str:
    emphasis = _emphasis_in(text)

    def escape(part: re.Match[str]) -> str:
        if part["path"] or (part["address"] and not links_addresses):
            return re.sub(r"[\\*_~]", r"\\\g<0>", part[0])
        if part["angle"] or (part["run"] and part.start() not in emphasis and _could_be_read(text, *part.span())):
            return "".join(f"\\{mark}" for mark in part[0])
        return part[0]

    return _SIGN_AT_START.sub(r"\1\\", _PART.sub(escape, text))


def _emphasis_in(text: str) -> set[int]:
    """Where the runs start that stand around whole words, which is how emphasis is written."""
    found: set[int] = set()
    opened: dict[str, list[_Run]] = {"*": [], "_": [], "~": []}
    for part in _PART.finditer(text):
        if not part["run"] or (part[0][0] == "~" and part[0] != "~~"):
            continue
        run, waiting = _Run(*part.span(), len(part[0])), opened[part[0][0]]
        if run.left <= sum(each.left for each in waiting[-2:]) and _closes(text, run, waiting[-1]):
            while run.left:
                used = min(run.left, waiting[-1].left)
                found |= {waiting[-1].start, run.start}
                run.left, waiting[-1].left = run.left - used, waiting[-1].left - used
                if not waiting[-1].left:
                    waiting.pop()
        elif _opens(text, run):
            waiting.append(run)
    return found


def _around(text: str, start: int, end: int) -> tuple[str, str]:
    return text[start - 1 : start] or " ", text[end : end + 1] or " "


def _is_in_word(character: str) -> bool:
    """Chinese and Japanese have no spaces to put emphasis between."""
    return character.isalnum() and east_asian_width(character) != "W"


def _could_be_read(text: str, start: int, end: int) -> bool:
    before, after = _around(text, start, end)
    if text[start] == "_" and before.isalnum() and after.isalnum():
        return False
    return not (before.isspace() and after.isspace())


def _opens(text: str, run: _Run) -> bool:
    before, after = _around(text, run.start, run.end)
    if after.isspace() or after in "/\\),;" or _is_in_word(before) or before in ")]%":
        return False
    if (name := _DUNDER.match(text, run.start)) and name[0] in _PYTHON_NAMES:
        return False
    # One mark beside a dot or a slash is a pattern for files.
    return run.left > 1 or (after != "." and before not in "/\\.")


def _closes(text: str, run: _Run, opener: _Run) -> bool:
    before, after = _around(text, run.start, run.end)
    if before.isspace() or before == "(" or (run.left < opener.left < 3):
        return False
    if text[run.start] == "_":
        goes_on = after in "./\\" and text[run.end + 1 : run.end + 2].isalnum()
        return not (goes_on or _is_in_word(after) or after == "(")
    if run.left == 1:
        return not (_is_in_word(after) or after in "($" or before in "/\\")
    return not (after.isdigit() and before.isalnum())
