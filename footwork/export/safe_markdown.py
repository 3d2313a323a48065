"""A model's Markdown, which may repeat a page, with no markup of its own, no image, and only http(s) links."""

import re
from collections.abc import Collection
from typing import Any
from urllib.parse import quote

from markdown_it import MarkdownIt
from markdownify import MarkdownConverter

from footwork.core.file_links import replace_file_links
from footwork.core.literal_marks import keep_literal
from footwork.core.secret_patterns import HIDDEN

_MARKUP = re.compile(r"[\\`*\[\]|~]|<(?! )|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
# What would begin a list, a heading, a quotation or a rule. 45.5, -3 and #7 begin none.
_BLOCK_START = re.compile(
    r"^(\s*(?:\d+(?=[.)]))?)(>|(?:\+|(?<=\d)[.)])(?!\S)|-(?![^\s:-])|:(?=-)|#(?=#*(?!\S))|=(?==*\s*$))", re.MULTILINE
)


def is_link(address: str) -> bool:
    """An address that lost a secret no longer leads anywhere."""
    return bool(re.match(r"https?://[^\s/]", address, re.IGNORECASE)) and not re.search(f"{HIDDEN}|hidden]", address)


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802
        return is_link(url)


_PARSER = _Parser("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"]).disable("image")


def as_html(markdown: str) -> str:
    # The chat's files do not travel with the page.
    markdown = replace_file_links(markdown, lambda link: link.label or escaped(link.target))
    tokens = _PARSER.parse(keep_literal(markdown, links_addresses=False))
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            # The file's own headings stay above these.
            token.tag = "h4"
    return str(_PARSER.renderer.render(tokens, _PARSER.options, {}))


def as_markdown(markdown: str) -> str:
    return _Writer(heading_style="atx", bullets="-").convert(as_html(markdown)).strip()


def without_code(markdown: str, shown_elsewhere: Collection[str]) -> str:
    blocks = [
        each for each in _PARSER.parse(markdown) if each.type == "fence" and each.content.strip() in shown_elsewhere
    ]
    gone = {number for each in blocks if each.map for number in range(*each.map)}
    return "\n".join(line for number, line in enumerate(re.split(r"\r\n?|\n", markdown)) if number not in gone)


def escaped(text: str) -> str:
    return _BLOCK_START.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))


def target(address: str) -> str:
    return quote(address, safe=":/?#@!$&'*+,;=%")


def fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return "\n".join([fence, *text.rstrip().splitlines(), fence])


class _Writer(MarkdownConverter):
    def escape(self, text: str, parent_tags: set[str]) -> str:
        return escaped(text)

    def process_text(self, el: Any, parent_tags: set[str] | None = None) -> str:
        text: str = super().process_text(el, parent_tags)  # type: ignore[misc]
        # Before a link, this would make a picture of it.
        return f"{text[:-1]}\\!" if text.endswith("!") and el.next_sibling else text

    def convert_a(self, el: Any, text: str, parent_tags: set[str]) -> str:
        return f"[{text}]({target(el['href'])})"

    def convert_pre(self, el: Any, text: str, parent_tags: set[str]) -> str:
        return f"\n\n{fenced(el.get_text())}\n\n"

    def convert_code(self, el: Any, text: str, parent_tags: set[str]) -> str:
        # Readers disagree on where a code span ends, so what could be markup outside one is escaped text instead.
        return escaped(text) if re.search(r"[`|<\[\]\\]", text) else f"`{text}`"
