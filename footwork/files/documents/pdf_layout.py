"""Lines, paragraphs and unruled tables, from words that have only a place on a page."""

from dataclasses import dataclass
from itertools import groupby

from footwork.files.documents import markdown

# Gaps are measured in the height of the letters.
_COLUMN_GAP = 0.8
_PARAGRAPH_GAP = 0.7
_BULLETS = frozenset("•◦▪‣·●○■\uf0b7\uf0a7")


@dataclass
class Word:
    text: str
    left: float
    top: float
    right: float
    bottom: float
    address: str | None = None

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


Phrase = list[Word]
Line = list[Phrase]


def as_phrase(words: list[Word]) -> str:
    runs = groupby(words, lambda word: word.address)
    return " ".join(markdown.link(" ".join(word.text for word in run), address) for address, run in runs)


def as_text(words: list[Word]) -> str:
    blocks = []
    for has_gaps, run in groupby(_lines(words), lambda line: len(line) > 1):
        lines = list(run)
        blocks.append((has_gaps and _as_table(lines)) or _as_paragraphs(lines))
    return "\n\n".join(blocks)


def _lines(words: list[Word]) -> list[Line]:
    lines: list[Line] = []
    for last, word in zip([None, *words], words, strict=False):
        if last is None or abs(word.middle - last.middle) > max(word.height, last.height) / 2:
            lines.append([[word]])
        elif last.text not in _BULLETS and _gap(last, word) > _COLUMN_GAP * word.height:
            lines[-1].append([word])
        else:
            lines[-1][-1].append(word)
    return lines


def _gap(one: Word, other: Word) -> float:
    return max(other.left - one.right, one.left - other.right)


def _as_table(lines: list[Line]) -> str:
    """Columns are the bands of the page that are parted by a gap in every line. Empty when there are none."""
    bands: list[tuple[float, float]] = []
    for left, right in sorted(_extent(phrase) for line in lines for phrase in line):
        if bands and left <= bands[-1][1]:
            bands[-1] = (bands[-1][0], max(bands[-1][1], right))
        else:
            bands.append((left, right))
    if len(lines) < 2 or len(bands) < 2:
        return ""
    return markdown.table(
        [
            [" ".join(as_phrase(each) for each in line if left <= each[0].left <= right) for left, right in bands]
            for line in lines
        ]
    )


def _extent(phrase: Phrase) -> tuple[float, float]:
    return min(word.left for word in phrase), max(word.right for word in phrase)


def _as_paragraphs(lines: list[Line]) -> str:
    text, last = "", None
    for line in lines:
        first = line[0][0]
        if last:
            text += "\n\n" if first.top - last.bottom > _PARAGRAPH_GAP * first.height else "\n"
        text += "  ".join(map(as_phrase, line))
        last = first
    return text
