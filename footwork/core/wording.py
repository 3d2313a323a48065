"""Counts, times and money as people write them."""

import re
from collections.abc import Sequence

from footwork.core.events import Totals

MEGABYTE = 1_000_000
MEBIBYTE = 2**20
"""Where another program counts so: the chat's upload, and a container's memory."""


def count(number: float, noun: str) -> str:
    return f"{number:,.15g} {noun}{'' if number == 1 else 's'}"


def duration(seconds: float) -> str:
    minutes, rest = divmod(max(1, round(seconds)), 60)
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


def money(dollars: float) -> str:
    return "under $0.01" if 0 < dollars < 0.005 else f"${dollars:,.2f}"


def shorten(text: str, length: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= length else line[: length - 1].rstrip() + "…"


def listed(things: Sequence[object], most: int) -> str:
    """Such as: a, b and 3 more"""
    more = f" and {len(things) - most} more" if len(things) > most else ""
    return ", ".join(map(str, things[:most])) + more


def capitalized(text: str) -> str:
    """Unlike str.capitalize, it leaves the other letters as they are."""
    return text[:1].upper() + text[1:]


def with_steps(text: str, steps: Sequence[str]) -> str:
    return "\n".join([text, *(f"{number}. {step}" for number, step in enumerate(steps, 1))])


def describe_totals(totals: Totals, *, with_tokens: bool = True) -> str:
    # A batch counts rows, and a greeting takes no step.
    parts = [count(totals.steps, "step")] * bool(totals.steps) + [duration(totals.seconds)]
    if totals.tokens and with_tokens:
        parts.append(f"{totals.tokens:,} tokens")
    if totals.unpriced_calls and "estimated_dollars" not in totals.model_fields_set:
        # It was stored before such calls were charged for.
        parts.append("cost not recorded")
    elif totals.unpriced_calls:
        parts.append(f"counted as {money((totals.dollars or 0) + totals.estimated_dollars)} (an estimate)")
    elif totals.dollars is not None:
        parts.append(money(totals.dollars))
    return " · ".join(parts)


def spoken(name: str) -> str:
    """An agent's or a tool's name, such as look_up_order or lookUpOrder, in words."""
    words = re.sub(r"(?<=[a-z]{2})[A-Z](?=[a-z])", lambda letter: f" {letter[0].lower()}", name)
    return " ".join(words.replace("_", " ").split()) or name
