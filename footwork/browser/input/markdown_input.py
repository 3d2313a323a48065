"""Markdown as it is typed into rich text. What people also write with no formatting in mind stays as it is."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, list_block
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

LONGEST_MARKDOWN = 100_000
_LETTER = r"[0-9A-Za-zÀ-ɏͰ-ӿ]"
# 2*3*4, x**2, __init__, and the backslashes of a path.
_LITERAL = re.compile(rf"(?<={_LETTER})\*+(?={_LETTER})|__+|\\(?![-*_`~\[#+>.)|])")
_LATER_NUMBER = re.compile(r"(?!1[.)])\d")
_WORDS = ("text", "code_inline", "fence")
_UNFORMATTED = ("paragraph_open", "inline", "text", "softbreak", "hardbreak")


def _keep_literal(state: StateInline, silent: bool) -> bool:
    if not (match := _LITERAL.match(state.src, state.pos, state.posMax)):
        return False
    state.pending += "" if silent else match[0]
    state.pos = match.end()
    return True


def _list_from_one(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Editors number a list themselves, and would turn "3. März" into "1. März"."""
    starts_later = _LATER_NUMBER.match(state.src, state.bMarks[line] + state.tShift[line])
    return (silent or not starts_later) and list_block(state, line, end, silent)


def _parser(*extra: str) -> MarkdownIt:
    """With no raw HTML, and no pictures, which would be fetched from wherever the text says."""
    rules = ["heading", "list", "blockquote", "fence", "hr", "table", "newline", "emphasis", "strikethrough"]
    parser = MarkdownIt("zero", {"breaks": True}).enable([*rules, "backticks", "link", *extra])
    parser.inline.ruler.before("escape", "literal", _keep_literal)
    parser.block.ruler.at("list", _list_from_one, {"alt": ["paragraph", "reference", "blockquote"]})
    return parser


_WITH_ESCAPES, _WITHOUT_ESCAPES = _parser("escape"), _parser()


@dataclass(frozen=True)
class RichText:
    """A text in the forms that an editor is given it in, and checked by."""

    words: str
    """Without markup."""
    html: str
    formats: tuple[str, ...]
    """The tag of each heading, item, mark and so on, in order. A link's has its address."""

    @classmethod
    def of(cls, markdown: str) -> Self:
        # A backslash counts only where it may be there to keep a sign from being read as formatting.
        if not _formats(_WITHOUT_ESCAPES.parse(markdown.replace("\\", ""))):
            return cls.plain(markdown)
        tokens = _WITH_ESCAPES.parse(markdown)
        words = "".join(map(_words, _flat(tokens))).strip("\n")
        if not (formats := _formats(tokens)):
            return cls.plain(re.sub(r"\\([-*_`~\[#+>.)|])", r"\1", markdown))
        rendered: str = _WITH_ESCAPES.renderer.render(tokens, _WITH_ESCAPES.options, {})
        # Some editors take the line ends between tags, and the one that ends a block of code, for text.
        return cls(words, re.sub(r"(?<=>)\n|\n(?=</code></pre>|<[uo]l>)", "", rendered), formats)

    @classmethod
    def plain(cls, text: str) -> Self:
        kept = re.sub(r"(?m)(?:^|(?<= )) ", "&nbsp;", html.escape(text, quote=False))
        paragraphs = (each.replace("\n", "<br>") for each in re.split(r"\n{2,}", kept.strip("\n")))
        return cls(text, "".join(f"<p>{each}</p>" for each in paragraphs), ())

    @property
    def is_one_paragraph(self) -> bool:
        return self.html.startswith("<p>") and self.html.index("</p>") == len(self.html) - len("</p>")


def lines_of(words: str) -> list[str]:
    """What two texts must share to count as the same: editors differ in their spaces and blank lines."""
    return [" ".join(line.split()) for line in words.replace("\u200b", "").splitlines() if line.strip()]


def _flat(tokens: list[Token]) -> Iterator[Token]:
    for token in tokens:
        yield token
        yield from token.children or ()


def _formats(tokens: list[Token]) -> tuple[str, ...]:
    opening = (each for each in _flat(tokens) if each.nesting >= 0 and each.type not in _UNFORMATTED)
    return tuple(f"{each.tag} {each.attrs.get('href', '')}".strip() for each in opening)


def _words(token: Token) -> str:
    if token.type in _WORDS:
        return token.content
    if token.type in ("td_close", "th_close"):
        return " "
    return "\n" if token.type in ("softbreak", "hardbreak", "paragraph_close", "heading_close", "tr_close") else ""
