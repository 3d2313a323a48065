"""Writing in an editor of rich text: over all of it, at its caret, or over one passage."""

import re
from difflib import SequenceMatcher

from footwork.browser.errors import ActionError
from footwork.browser.input import keyboard
from footwork.browser.input.field_text import FieldText, Passage, page_length
from footwork.browser.input.markdown_input import RichText
from footwork.browser.input.target import Target

_MOST_LEVELS = 4
_MOST_CHANGES = 20


async def replace_all(editor: Target, text: RichText) -> None:
    tab = editor.session.tab
    await keyboard.press_each(editor, await editor.call("selectRichText"))
    for _ in range(_MOST_LEVELS):
        if not await editor.call("keepsBlockFormat"):
            break
        await keyboard.press(tab, "Backspace")
    if text.words:
        await insert(editor, text)


async def insert(editor: Target, text: RichText) -> None:
    """Over the selection. One plain line is typed, so that it takes on the formatting around it."""
    tab = editor.session.tab
    if not text.words:
        await keyboard.press(tab, "Backspace")
        return
    if text.formats or "\n" in text.words:
        html = text.html.removeprefix("<p>").removesuffix("</p>") if text.is_one_paragraph else text.html
        # The block editor reads a paste as Markdown again unless it has formatting or paragraphs.
        html = html if text.formats else text.html
        if await editor.call("pasteRichText", text=text.words, html=html, isPlain=not text.formats):
            return
    await tab.guard(tab.page.keyboard.insert_text(text.words))
    await editor.call("echoKeyIn", text=text.words)


async def replace_passage(editor: Target, held: FieldText, passage: Passage, new: str) -> None:
    """Touches as little as it can: the words that differ, or else the passage, or else the blocks that it lies in."""
    old, wanted, in_words = held.parsed(passage.old), held.parsed(new), passage.is_in_words
    start = await passage.start_in(editor)
    changes = _changes(passage.old, new)
    spans = [[start + page_length(passage.old[:end]) for end in span] for span, _ in changes]
    keeps_form = old.formats == wanted.formats and not any("\n" in added for _, added in changes)
    if keeps_form and await editor.call("areOnlyWords", spans=spans, inWords=in_words):
        # From the last, so that the places of the others hold.
        for span, ((first, end), added) in reversed(list(zip(spans, changes, strict=True))):
            for part, words in _keystrokes(span, passage.old[first:end], added, held.text):
                if not await editor.call("rewordPassage", span=part, inWords=in_words, text=words):
                    await insert(editor, RichText.plain(words))
    elif old.words in (held.words or "") and all(
        each.is_one_paragraph and "\n" not in each.words for each in (old, wanted)
    ):
        # Markdown drops the spaces at the ends of a text, so they are left where they are.
        ends = (len(passage.old) - len(passage.old.lstrip()), len(passage.old.rstrip()))
        span = [start + page_length(passage.old[:end]) for end in ends]
        await editor.call("selectPassage", span=span, inWords=in_words)
        await insert(editor, held.parsed(new.strip()))
    else:
        await _rewrite_blocks(editor, held, passage, new)


def _keystrokes(span: list[int], old: str, new: str, markdown: str) -> list[tuple[list[int], str]]:
    """Editors put what is typed at the edge of a link outside it, so there it goes in among the old letters."""
    if not (new and len(old) > 1 and (f"[{old}" in markdown or f"{old}](" in markdown)):
        return [(span, new)]
    start, end = span
    inside, added = start + page_length(old[0]), page_length(new)
    return [([inside, inside], new), ([inside + added, end + added], ""), ([start, inside], "")]


async def _rewrite_blocks(editor: Target, held: FieldText, passage: Passage, new: str) -> None:
    blocks = await editor.call("blocksAround", lines=passage.lines)
    first, last = blocks["lines"]
    markdown = "\n".join(held.text.split("\n")[first : last + 1])
    if markdown.count(passage.old) != 1 or FieldText(text=markdown).hides_something:
        raise ActionError(
            "The paragraphs could not be changed safely, so nothing was changed.",
            "Give the passage with its Markdown, exactly as read shows it.",
        )
    rewritten = held.parsed(markdown.replace(passage.old, new))
    if markdown == held.text:
        await replace_all(editor, rewritten)
        return
    await keyboard.press_each(editor, await editor.call("selectBlocks", span=blocks["span"]))
    await insert(editor, rewritten)


def _changes(old: str, new: str) -> list[tuple[tuple[int, int], str]]:
    """Each span of `old` that differs, with what takes its place."""
    before, after = (re.findall(r"\w+|\W", each) for each in (old, new))
    steps = [each for each in SequenceMatcher(None, before, after).get_opcodes() if each[0] != "equal"]
    if len(steps) > _MOST_CHANGES:
        steps = [("replace", steps[0][1], steps[-1][2], steps[0][3], steps[-1][4])]
    return [((len("".join(before[:a])), len("".join(before[:b]))), "".join(after[c:d])) for _, a, b, c, d in steps]
