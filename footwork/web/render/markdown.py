"""Making text from pages and models show as it was meant, and fetch nothing."""

import json
import re
from contextlib import suppress

from markdown_it import MarkdownIt

from footwork.core.literal_marks import keep_literal

_PUNCTUATION = re.compile(r"([!-/:-@\[-`{-~])")
_REF = re.compile(r" ?[\[(]ref[=: ]+\w+[\])]")
_HAZARD = re.compile(
    r"""
      (?P<kept> (?<![\\`]) `[^`|]+` (?!`)       # a code span
              | \\.                             # what is escaped already
              | \bhttps?://[^\s!`\\]+ )         # an address, whose port must keep its colon
    | (?P<image> !+ (?=\[) )
    | (?P<colon> : (?=[^\W_]) )                 # Chainlit would swallow the word after it, as in 10:30 or key:value
    """,
    re.VERBOSE,
)
# Only blocks are looked for, and a long reply is parsed again each time that it grows.
_PARSER = MarkdownIt().disable("inline")
_DATA = re.compile(r"""(?:\[\s*){0,3}\{\s*["'][^\n]{0,80}?["']\s*:|\[\s*\[\s*["'\d]|\[\s*"[^"\n]*"\s*,""")
_TRACEBACK = "Traceback (most recent call last)"
_LONGEST_DATA_IN_A_SENTENCE = 60


def as_plain_text(text: str) -> str:
    return _PUNCTUATION.sub(r"\\\1", " ".join(text.replace("\u200b", "").split()))


def as_plain_lines(text: str) -> str:
    """Its lines and its list keep their shape, and nothing else in it is Markdown."""
    lines = (
        f"- {as_plain_text(line[2:])}" if line.startswith("- ") else as_plain_text(line) for line in text.split("\n")
    )
    return "\n".join(lines)


def as_message(text: str) -> str:
    """Makes a model's Markdown safe to show. An image becomes a link, since fetching one can carry data away."""
    # Chainlit draws a zero-width space as a blinking cursor.
    text = _REF.sub("", text.replace("\u200b", "").replace("\r\n", "\n").replace("\r", "\n"))
    text = keep_literal(_with_data_in_blocks(text))
    blocks = [token.map for token in _PARSER.parse(text) if token.type in ("fence", "code_block") and token.map]
    in_code = {number for first, after in blocks for number in range(first, after)}
    lines = enumerate(text.split("\n"))
    return "\n".join(line if number in in_code else _HAZARD.sub(_defuse, line) for number, line in lines)


def is_data(text: str) -> bool:
    """Whether it is written for programs: JSON, or a traceback."""
    return bool(_DATA.match(text.lstrip())) or _TRACEBACK in text


def _with_data_in_blocks(text: str) -> str:
    """The page folds a block that is marked as data."""
    lines = text.split("\n")
    for token in reversed(_PARSER.parse(text)):
        if not token.map:
            continue
        first, after = token.map
        if token.type == "fence" and not token.info and is_data(token.content):
            lines[first] = lines[first].rstrip() + ("details" if _TRACEBACK in token.content else "json")
        elif token.type == "paragraph_open" and not token.level:
            lines[first:after] = [_with_block("\n".join(lines[first:after]))]
    return "\n".join(lines)


def _with_block(paragraph: str) -> str:
    before, traceback, rest = paragraph.partition(_TRACEBACK)
    if traceback:
        return f"{before}\n\n{as_block(traceback + rest, 'details')}".lstrip()
    # A table's row, or a span of code, would be torn apart.
    if not (found := _DATA.search(paragraph)) or re.search(r"[`|]", before := paragraph[: found.start()]):
        return paragraph
    # What is still being written, or was cut off, does not parse.
    has_own_line = not before.rpartition("\n")[2].strip()
    end = len(paragraph) if has_own_line and "{" in found[0] else 0
    with suppress(ValueError, RecursionError):
        end = json.JSONDecoder().raw_decode(paragraph, found.start())[1]
    if end - found.start() <= (0 if has_own_line else _LONGEST_DATA_IN_A_SENTENCE):
        return paragraph
    return "\n\n".join(filter(str.strip, [before, as_block(paragraph[found.start() : end], "json"), paragraph[end:]]))


def has_code(text: str) -> bool:
    return any(token.type == "fence" and token.info not in ("", "json", "text") for token in _PARSER.parse(text))


def as_block(text: str, language: str) -> str:
    """A code block whose fence is longer than any that the text holds."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def without_block(text: str, code: str, instead: str) -> str | None:
    """The text with `instead` in place of the fenced block that holds this code. None if it has no such block."""
    for token in _PARSER.parse(text):
        if token.type == "fence" and token.map and token.content.strip() == code.strip():
            lines, (first, after) = re.split(r"\r\n?|\n", text), token.map
            # What stands before the fence keeps the words inside their list or quotation.
            margin = lines[first].partition(token.markup)[0]
            return "\n".join([*lines[:first], "", margin + instead, "", *lines[after:]])
    return None


def _defuse(match: re.Match[str]) -> str:
    return match["kept"] or ("\\:" if match["colon"] else "")
