"""Changing one passage of a field, and nothing else."""

import re
from collections import Counter

from footwork.actions.action import ActionContext, InputArguments, called, named, said
from footwork.actions.evidence_and_traces import note_botched
from footwork.actions.login_placeholders import check_plain_text
from footwork.actions.read_field import fenced
from footwork.browser.errors import ActionError
from footwork.browser.input import keyboard, rich_text
from footwork.browser.input.field_text import FieldText, Passage, page_length
from footwork.browser.input.markdown_input import LONGEST_MARKDOWN, lines_of
from footwork.browser.input.target import Target
from footwork.browser.observe.view_as_text import defused, without_cards

_CONTEXT = 80
_LONGEST_SHOWN = 600


class Edit(InputArguments):
    """Change one passage of a field; `old` must occur once."""

    ref: str
    old: str
    new: str


async def edit(call: Edit, context: ActionContext) -> None:
    field = await context.find(call.ref)
    old, new = (keyboard.as_entered(each, field) for each in (call.old, call.new))
    change = "a passage" if field.control.secret else f"{said(without_cards(old))} to {said(without_cards(new))}"
    context.announce("Changed", "change", f"{change} in {called(field.control)}")
    if field.control.entry not in ("line", "lines"):
        raise ActionError("It is not a field that takes text.", "Use a textbox's ref.")
    if not old or old == new:
        raise ActionError("There is nothing to change.", "Give a passage as old, and other text as new.")
    if max(len(old), len(new)) > LONGEST_MARKDOWN:
        raise ActionError(f"A passage may have up to {LONGEST_MARKDOWN:,} characters.", "Change less at once.")
    check_plain_text(new)
    held = await FieldText.of(field)
    passage = held.find(old)
    await keyboard.reach_frame(field)
    if held.words is None:
        start = await passage.start_in(field)
        await field.call("putText", text=new, span=[start, start + page_length(old)])
        await context.settle()
        checked = await keyboard.check(field, watches=True)
        after = await FieldText.of(field)
        context.ok = bool(checked and checked.holds)
    else:
        before = await FieldText.of(field, whole=True) if held.is_block else held
        await rich_text.replace_passage(field, held, passage, new)
        await context.settle()
        after = await FieldText.of(field, whole=True)
        context.ok = _is_only_change(field, before, after, held, passage, new)
        held = before
    context.changed = after.text != held.text
    if held.words is not None and not context.changed and held.parsed(old).html != held.parsed(new).html:
        context.ok = False
    if not context.ok:
        note_botched(context)
        context.detail = "The field does not hold the change as it was asked for."
        context.result = f"{context.detail} Check it with read before saving."
    there = f"now reads there:\n{fenced(defused(_around_change(held.text, after.text)))}"
    context.result += f" {named(field.control)} {there if context.changed else 'is as it was.'}"


def _is_only_change(
    field: Target, before: FieldText, after: FieldText, own: FieldText, passage: Passage, new: str
) -> bool:
    """The words are as asked, no formatting came unasked, and the other lines have kept theirs."""
    new = without_cards(field.session.oversight.secrets.hide(new))
    markdown = before.text.replace(own.text, own.text.replace(passage.old, new), 1)
    if passage.is_in_words:
        # Markdown drops the spaces at the ends of a text.
        words = new.replace(new.strip(), own.parsed(new.strip()).words)
        wanted = (before.words or "").replace(passage.source, passage.source.replace(passage.old, words), 1)
        held = after.words or ""
    else:
        wanted = own.parsed(markdown).words
        held = own.parsed(after.text).words
    first, last = passage.lines
    lines = own.text.split("\n")
    # A list is numbered anew when it gains or loses an item.
    others, now = (
        lines_of(re.sub(r"(?m)^( *)\d+\. ", r"\g<1>1. ", each))
        for each in ("\n".join([*lines[:first], *lines[last + 1 :]]), after.text)
    )
    remaining = iter(now)
    allowed = Counter(own.parsed(markdown).formats + (() if passage.old in own.text else own.parsed(new).formats))
    kept = Counter(own.parsed(after.text).formats)
    # A link or a mark that holds all of the passage must hold what takes its place.
    is_reworded = passage.is_in_words and passage.old in own.text and new.strip() and "\n" not in passage.old + new
    lost = is_reworded and Counter(own.parsed(before.text).formats) - kept
    return (
        lines_of(wanted) == lines_of(held)
        and not (kept - allowed or lost)
        and all(line in remaining for line in others)
    )


def _around_change(before: str, after: str) -> str:
    def shared(one: str, other: str) -> int:
        return next(
            (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other))
        )

    start = shared(before, after)
    end = len(after) - shared(before[start:][::-1], after[start:][::-1])
    start, end = max(start - _CONTEXT, 0), min(end + _CONTEXT, start + _LONGEST_SHOWN)
    return "…" * bool(start) + after[start:end] + "…" * (end < len(after))
