"""Addresses in text, and when two of them name the same page."""

import re
from collections.abc import Collection
from urllib.parse import unquote

_ADDRESS = r"""(?:https?://|(?<![\w@./])www\.)(?:[^\s<>"`|()\[\]]|\([^\s()]*\)|\[[\da-f:]+\])+"""
_IN_TEXT = re.compile(_ADDRESS, re.IGNORECASE)
_IN_MARKDOWN = re.compile(
    rf"""
      ^[ ]*(?P<fence>```+|~~~+) .*? ^[ ]*(?P=fence) | `[^`\n]+`    # code, where an address is no link
    | \[(?:[^\[\]\n]|\[[^\[\]\n]*\])*\]\(\s*<?(?P<target>{_ADDRESS}|//[^\s)]+)[^)\n]*\)
    | <(?P<angled>{_ADDRESS})>
    | (?P<bare>{_ADDRESS})
    """,
    re.IGNORECASE | re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_AFTER_AN_ADDRESS = ".,;:!?'*_~。"
_PARTS = re.compile(r"(?:https?:)?(?://)?(?:www\.)?([^/?#]*)([^?#]*)([^#]*)(#[/!].+)?", re.IGNORECASE)
_UNSEEN = " (⚠ link never seen)"


def page_key(address: str) -> str:
    """The address without what leaves the page the same. A fragment stays only where an app routes by it."""
    parts = _PARTS.match(address.strip().strip("<>\"'"))
    assert parts
    return parts[1].casefold() + unquote(parts[2].rstrip("/") + parts[3].rstrip("?") + (parts[4] or ""))


def names_page(named: str, address: str) -> bool:
    """Whether `named` means this address, which the model may have been shown cut short with an ellipsis."""
    key = page_key(named)
    is_cut = key.endswith("…") and len(key) > 100
    return page_key(address).startswith(key[:-1]) if is_cut else page_key(address) == key


def addresses_in(text: str) -> list[str]:
    return [found.rstrip(_AFTER_AN_ADDRESS) for found in _IN_TEXT.findall(text)]


def links_in(markdown: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(_target, _IN_MARKDOWN.finditer(markdown)))))


def mark_unseen(markdown: str, unseen: Collection[str]) -> str:
    def mark(link: re.Match[str]) -> str:
        if (target := _target(link)) not in unseen:
            return link[0]
        return target + _UNSEEN + link[0].removeprefix(target) if link["bare"] else link[0] + _UNSEEN

    return _IN_MARKDOWN.sub(mark, markdown) if unseen else markdown


def _target(link: re.Match[str]) -> str:
    return link["target"] or link["angled"] or (link["bare"] or "").rstrip(_AFTER_AN_ADDRESS)
