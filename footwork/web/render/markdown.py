"""Making text from pages and models show as it was meant, and fetch nothing."""

import re

from markdown_it import MarkdownIt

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
_PARSER = MarkdownIt()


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
    blocks = [token.map for token in _PARSER.parse(text) if token.type in ("fence", "code_block") and token.map]
    in_code = {number for first, after in blocks for number in range(first, after)}
    lines = enumerate(text.split("\n"))
    return "\n".join(line if number in in_code else _HAZARD.sub(_defuse, line) for number, line in lines)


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
