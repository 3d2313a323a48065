"""The tour that fills in a form. It asks a question, and takes the corrections that are typed at its card."""

import re
from collections.abc import Generator
from contextlib import suppress
from datetime import date, timedelta

from footwork.core.arguments import ToolCall
from footwork.demo.site.walks import LONGEST_NAME, WALKS
from footwork.models.protocol import FromModel
from footwork.models.scripted import Moves, Shown, act, call, say

_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight"]
_WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_NAME = re.compile(r"\b(?:name\b:?(?: (?:is|to|of|should be)\b)?|call me\b) *([^,.;\n]+?)(?= and |[,.;\n]|$)", re.I)
_DATE = re.compile(rf"\d+[-/]\d+(?:[-/]\d+)?|\d+\w* (?:of )?(?:{_MONTHS})\w*|\b(?:{_MONTHS})\w* \d+\w*|\d+:\d+")
_NEGATION = r"\b(?:no|not|without|remove|skip|drop|untick|cancel|don.?t)\b"
# What a correction turns down, as in "4, not 3" and "Sunday instead of Saturday".
_REPLACED = re.compile(
    r"\b(?:not|instead of|rather than|from) (?:the |on )?(?!lunch|packed)\w+(?: trail| loop| summit)?"
)
_LUNCH, _SEND = "Add a packed lunch", "Book this walk"
_ONLY_A_SCRIPT = (
    "I am only a script, so I understand just short corrections, such as “4 people”, “Sunday”, “Lakeside Loop”, "
    "“no lunch” or “name Sam”. Here is the form again as it stands. To end the tour, press Decline."
)


def next_day_called(weekday: str) -> date:
    today = date.today()
    return today + timedelta(days=(_WEEKDAYS.index(weekday) - today.weekday()) % 7 or 7)


def book_a_walk(site: str, shown: Shown) -> Moves:
    shown = yield act(call("navigate", url=f"{site}/book"), saying="I will see what the booking form needs.")
    yield say("The form needs the number of people, and I have not been told that.")
    question = "How many people are coming on the walk? Any number from 1 to 8 will do."
    while (people := _people((shown := (yield act(call("ask_user", question=question)))).latest_request)) is None:
        yield say("I could not find a number from 1 to 8 in that answer.")
        question = "I am only a script, so I need a plain number from 1 to 8. How many people are coming?"

    values = {"Name": "Footwork tour", "Walk": "Waterfall Trail", "Date": next_day_called("saturday").isoformat()}
    values |= {"Number of people": people, _LUNCH: "yes"}
    shown = yield act(*_entering(values, shown), saying="Thank you. Now I can fill in the form.")
    shown = yield from _send(shown)
    if not re.search(r"WALK-\w+", shown.page):
        yield say("The booking was not sent, so I have left the page as it is.")
        yield act(call("finish", answer="Nothing was booked, because you declined."))
    reference = shown.search(r"WALK-\w+")[0]
    labels = ("Walk", "Date", "Starts at", "Number of people", "Total")
    facts = {label: shown.search(rf"^[ |]*{label}[\s|:]+([^|\n]+)")[1].strip() for label in labels}
    yield say(f"The site confirms the booking, with reference {reference}.")
    lines = "".join(f"\n- {label}: {value}" for label, value in facts.items())
    # The site forgets the booking when Footwork closes, so a link to it would not last.
    answer = (
        f"Your pretend walk is booked. The reference is **{reference}**.\n{lines}\n\n"
        "To do this again with other values, press **Save as routine** below."
    )
    yield act(call("finish", answer=answer))


def _send(shown: Shown) -> Generator[FromModel, Shown, Shown]:
    """Presses the button until its card is answered by a button, and not by a message."""
    saying = "It all looks right. Before it is sent, it needs your approval."
    while True:
        heard = shown.text.count("<person>\n")
        shown = yield act(call("click", ref=shown.ref("button", _SEND)), saying=saying)
        if shown.text.count("<person>\n") == heard or f'button "{_SEND}"' not in shown.page:
            return shown
        saying = _ONLY_A_SCRIPT
        if changes := _entering(corrections_in(shown.latest_request), shown):
            shown = yield act(*changes, saying="Nothing was sent. I will change the form.")
            saying = "I have changed it. It needs your approval again."


def _entering(values: dict[str, str], shown: Shown) -> list[ToolCall]:
    calls = []
    for label, value in values.items():
        if label == "Walk":
            calls.append(call("select", ref=shown.ref("combobox", label), option=value))
        elif label != _LUNCH:
            calls.append(call("type", ref=shown.ref(r"\w+", label), text=value))
        elif ("checked" in shown.search(rf'checkbox "{label}"(.*)')[1].split()) != (value == "yes"):
            calls.append(call("click", ref=shown.ref("checkbox", label)))
    return calls


def corrections_in(message: str) -> dict[str, str]:
    """By the field's label. It holds only values that the form accepts."""
    found = {}
    if named := _NAME.search(message):
        found["Name"] = named[1].strip(" \"'“”")[:LONGEST_NAME]
    rest = _NAME.sub("", message).casefold()
    if "lunch" in rest:
        found[_LUNCH] = "no" if re.search(rf"{_NEGATION}[^,.;]*lunch", rest) else "yes"
    rest = _REPLACED.sub("", rest)
    walks = [name for name in WALKS if any(word in rest for word in name.casefold().split())]
    found["Walk"] = walks[0] if len(walks) == 1 else ""
    found["Date"] = day.isoformat() if (day := _day(rest)) and day >= date.today() else ""
    found["Number of people"] = _people(_DATE.sub("", rest)) or ""
    return {label: value for label, value in found.items() if value}


def _day(text: str) -> date | None:
    if written := re.search(r"\d{4}-\d\d-\d\d", text):
        with suppress(ValueError):
            return date.fromisoformat(written[0])
    if "tomorrow" in text:
        return date.today() + timedelta(days=1)
    return next((next_day_called(each) for each in _WEEKDAYS if each in text), None)


def _people(answer: str) -> str | None:
    numbers = {
        int(word) if word.isdecimal() else _NUMBERS.index(word) + 1
        for word in re.findall(r"-?\d{1,9}(?:[.,]\d+)?|\w+", answer.casefold())
        if (word.isdecimal() and len(word) < 10) or word in _NUMBERS
    }
    return str(numbers.pop()) if len(numbers) == 1 and numbers <= set(range(1, len(_NUMBERS) + 1)) else None
