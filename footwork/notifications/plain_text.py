"""Making a page's or a model's words inert in any service.

Apprise escapes text for the services that declare HTML or Markdown. Many others take "plain" text, and then find
mentions, markup and links in it all the same, so the characters that those need are swapped for look-alikes.
"""

import re
import unicodedata

_MARGIN = "│ "
_LOOK_ALIKES = str.maketrans("@<>[]`*_~|#&\\", "＠‹›［］ˋ＊＿～｜＃＆＼")
_ACTIVE = re.compile(
    r"""
    [\[\]`*~\\]
    | <(?=\S) | (?<=\S)> | \|(?=\|) | (?<=\|)\| | \#(?=\w) | &(?=\#?\w+;)
    | (?<![^\W_])_ | _(?![^\W_])
    | (?<![a-z0-9])@ | @(?=everyone|here) | @(?![a-z][a-z0-9-]*\.[a-z])     # An email address is left whole.
    """,
    re.VERBOSE | re.IGNORECASE,
)
# A service fetches a link for its preview with no click, which would hand the link's site whatever is written in it.
_LINK = re.compile(
    r"://[^\s/]*|(?<![\w@.-])(?:[\w-]+\.){2,}[^\W\d]{2,}|(?<![\w.-])(?:[\w-]+\.)+(?:[^\W\d]{2,}|\d+\.\d+)(?=[/?#:]\S)"
)


def inert(text: str) -> str:
    """Each line gets a margin, so that none can pass for Footwork's own, or begin a heading or a command."""
    lines = (" ".join("".join(filter(_is_shown, line)).split()) for line in text.splitlines())
    return "\n".join(_MARGIN + _defused(line) for line in lines if line)


def _is_shown(character: str) -> bool:
    return character == "\t" or not unicodedata.category(character).startswith("C")


def _defused(line: str) -> str:
    line = _ACTIVE.sub(lambda found: found[0].translate(_LOOK_ALIKES), line)
    return _LINK.sub(lambda found: found[0].replace(":/", "(:)/").replace(".", "(.)"), line)
