"""Keeping a CSV file's text from being run by a spreadsheet program."""

import re

_SIGN = re.compile(r"\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"-[0-9]+(?:[.,][0-9]+)?")
# A phone number or a handle calls nothing, and the person's own cells are changed no more than they must be.
_CALL = re.compile(r"\s*(?:[=＝]|[+\-@＋－＠].*(?:[^\W\d]\w*\(|[|!]))", re.DOTALL)
# An amount, a phone number, a handle or a dash: it has no operator, and no bracket after a word.
_INERT = re.compile(r"[+\-@][\d ().,/-]*+[\w .,\'’%$£¥€–—/-]*")
_KEPT_ZEROS = re.compile(r'="([^"]*)"')


def as_text(added: str) -> str:
    return f"'{added}" if _SIGN.match(added) and not _NUMBER.fullmatch(added) else added


def as_shown(cell: str) -> str:
    """For a page's cell, which is changed only if it could work something out."""
    return cell if _INERT.fullmatch(cell) else as_text(cell)


def defused(own: str) -> str:
    return f"'{own}" if _CALL.match(own) and not _KEPT_ZEROS.fullmatch(own) else own


def as_meant(cell: str) -> str:
    """Without the mark that `defused` adds, or the ="007" by which exports keep zeros."""
    if kept := _KEPT_ZEROS.fullmatch(cell):
        return kept[1]
    return cell[1:] if cell.startswith("'") and _CALL.match(cell[1:]) else str(cell)
