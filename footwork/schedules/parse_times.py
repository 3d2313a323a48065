"""Reading "every weekday at 8" and its kin. Every word must be accounted for, so that none is silently dropped."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass

from footwork.core.errors import FootworkError
from footwork.schedules.schedule import When, clock, known_zone, machine_zone

_LONGEST = 200
_MOST_WORDS_SEARCHED = 40
_SHORTEST_MINUTES = 5
_LAST_DAY_OF_ALL_MONTHS = 28
_EXAMPLES = "“every weekday at 8”, “Mondays at 5:30 pm”, “every 2 hours” or “the 1st of each month at 9”"
_DAYS = ("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_ORDINALS = ("first", "second", "third", "fourth")
_DAY = r"(?:sun|mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?)(?:day)?s?"
_TIME = r"(?:noon|midnight|\d{1,2}(?::\d\d)?(?: ?[ap]m)?)"
_DAYS_AND_TIMES = re.compile(rf"\b(?:(?P<d>{_DAY}|weekday|weekends?|daily|\d+(?:st|nd|rd|th))|(?P<t>{_TIME}))\b")
_FILLER = r"every|each|on|at|in|the|of|and|a|per|once|please|o'clock|time|daily|days?|nights?|weekly|weeks?"
_SAME = {
    r"(?<![a-z])([ap])\. ?m\b\.?": r"\1m",
    r"(?<=\d)[.h](?=\d\d(?!\d))": ":",
    r"[,;&.!\"“”()]": " ",
    r"\s+": " ",
    r"\beveryday\b": "every day",
    r"\bnightly\b": "every night",
    r"\b(?:12 )?(?:midday|noon)\b": "noon",
    r"\b12 midnight\b": "midnight",
    r"\b(?:week|work|working|business) ?(?:day|days)\b": "weekday",
    r"\bhalf[ -]past (\d+)": r"\1:30",
    r"\b(?:a )?quarter past (\d+)": r"\1:15",
    r"\bevery half(?: an|-)? ?hour\b": "every 30 minutes",
    r"\bhourly\b|\b(?:every|each|once an) hour\b": "every 1 hours",
    r"\bevery minute\b": "every 1 minutes",
    r"\b(?:every|each|on|at) (?=every\b)": "",
}
_REPEATS = re.compile(
    rf"\b(?:every|each)\s+(?:\S+\s+){{0,2}}?(?:{_DAY}|(?:week|work)?day|week(?:end)?|month|morning|afternoon|evening"
    r"|night|hours?|min(?:ute)?s?)\b|\b(?:everyday|hourly|daily|nightly|weekly|monthly|(?:re)?schedul\w+|regularly"
    r"|(?:week|work|mon|tues|wednes|thurs|fri|satur|sun)days|weekends|(?:once|twice) an? (?:hour|day|week|month))\b",
    re.IGNORECASE,
)


def speaks_of_repeating(text: str) -> bool:
    return bool(_REPEATS.search(text))


def times_in(sentence: str) -> tuple[str, str] | None:
    """The longest run of its words that says when, and the words that follow it.

    Where it speaks of repeating and no run can be read, it is all from there on, for `understand` to ask about.
    """
    words, repeats = list(re.finditer(r"\S+", sentence)), [each.start() for each in _REPEATS.finditer(sentence)]
    if not repeats or len(words) > _MOST_WORDS_SEARCHED:
        return None
    spans = [(first.start(), last.end()) for at, first in enumerate(words) for last in words[at:]]
    for start, end in sorted(spans, key=lambda span: span[0] - span[1]):
        # Or "every other Monday at 9" would pass for "Monday at 9".
        if any(start <= each < end for each in repeats):
            with suppress(FootworkError):
                understand(said := sentence[start:end].rstrip("?"), "UTC")
                return said, sentence[end:].strip()
    return sentence[repeats[-1] :].rstrip("? "), ""


class _Words:
    """What is still to be understood."""

    def __init__(self, text: str) -> None:
        self.left = text.casefold().replace("’", "'").replace("–", "-")
        for number, word in enumerate(_NUMBERS, 1):
            self.left = re.sub(rf"\b{word}\b", str(number), self.left)
        for pattern, instead in _SAME.items():
            self.left = re.sub(pattern, instead, self.left)

    def take(self, pattern: str) -> list[re.Match[str]]:
        whole = re.compile(rf"(?<![\w:])(?:{pattern})(?![\w:])", re.ASCII)
        found = list(whole.finditer(self.left))
        self.left = whole.sub(" ", self.left)
        return found


@dataclass(frozen=True)
class _Days:
    cron: str
    words: str


def understand(text: str, zone: str | None) -> When:
    """The error is a question to put to the person. With no zone, the machine's is used."""
    text = unicodedata.normalize("NFKC", text).strip()
    if not 0 < len(text) <= _LONGEST:
        raise FootworkError(f"When should it run? Write a few words, such as {_EXAMPLES}.")
    named = re.search(r"\b(?:UTC|[a-z]{4,}(?:/[\w-]+)+)(?![\w+-])", text, re.IGNORECASE)
    if named and not re.match(rf"{_DAY}/", named[0].casefold()):
        text, zone = text.replace(named[0], " "), named[0]
    if re.search(r"(?<![\d:.])\d{1,2} \d\d?(?![\d:.]|st|nd|rd|th)", text):
        raise FootworkError("Is that one time or two? Write it like “9:15” or “9 and 15”.")
    if re.search(r"\bonce\b(?! +(?:an?|per|every|each|daily|weekly|monthly)\b)", text, re.IGNORECASE):
        raise FootworkError("A schedule repeats, and cannot run just once. How often should it run?")
    words = _Words(text.replace("/", " "))
    if words.take(r"other|alternate|fortnight\w*|bi-?\w+ly|\d+ (?:day|week|month)s|year\w*|annual\w*|quarter(?:ly)?"):
        raise FootworkError(
            "I can repeat by the minute, hour, day of the week or day of the month. Which of those should it be?"
        )
    interval = words.take(r"(?:every|each) (\d{1,4}) ?(m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?)")
    if re.search("dt+d+t|td+t+d", "".join(each.lastgroup or "" for each in _DAYS_AND_TIMES.finditer(words.left))):
        raise FootworkError(
            "A schedule has the same times on all of its days. Which days and time should this one have?"
        )
    part = {each[1] for each in words.take(r"(morning|afternoon|evening|night)s?")}
    days = _days_of_month(words) or _days_of_week(words)
    span = words.take(rf"(?:between|from) ({_TIME}) ?(?:and|to|until|till|-) ?({_TIME})") if interval else []
    times = [] if interval else [each[0] for each in words.take(_TIME)]
    weekly = words.take("weekly|weeks?")
    is_daily = bool(words.take("daily|days?") or re.search(r"(?:every|each) (?:mor|aft|eve|nig)|nightly", text.lower()))
    words.take(_FILLER)
    if words.left.strip() or len(part) > 1 or len(interval) > 1 or len(span) > 1 or (part and interval):
        unknown = " ".join(words.left.split()) or text
        way_on = f"When should it run? A schedule repeats, so write it like {_EXAMPLES}."
        raise FootworkError(f"I did not understand “{unknown}”. {way_on}")
    if not days and (weekly or not (is_daily or interval)):
        raise FootworkError("On which days should it run? Say “every day”, “every weekday” or “every Monday”.")
    zone = known_zone(zone) if zone else machine_zone()
    if interval:
        cron, told = _interval(int(interval[0][1]) * (60 if interval[0][2][0] == "h" else 1), span)
        told += f", {days.words}" if days else ""
        return When(cron=f"{cron} {days.cron if days else '* * *'}", zone=zone, words=told, by_interval=True)
    cron, told = _times_of_day(times, next(iter(part), ""), on_some_days=days is not None)
    days = days or _Days("* * *", "every day")
    return When(cron=f"{cron} {days.cron}", zone=zone, words=f"{days.words} at {told}")


def _listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _day_number(word: str) -> int:
    return [each[:3].lower() for each in _DAYS].index(word[:3])


def _days_of_week(words: _Words) -> _Days | None:
    def take_days(words: _Words) -> set[int]:
        days: set[int] = set()
        for each in words.take(rf"(?:from )?({_DAY}) ?(?:-|to|through|thru|until) ?({_DAY})"):
            first, last = _day_number(each[1]), _day_number(each[2])
            days |= {(first + step) % 7 for step in range((last - first) % 7 + 1)}
        named = {_day_number(each[0]) for each in words.take(_DAY)}
        weekdays = {1, 2, 3, 4, 5} if words.take("weekday") else set()
        return days | named | weekdays | ({0, 6} if words.take("weekends?") else set())

    exceptions = words.take(rf"(?:except|but not)((?: +(?:for|on|and|or|to|{_DAY}|weekends?|weekday)\b)+)")
    left_out = take_days(_Words(" ".join(each[1] for each in exceptions)))
    if exceptions and not left_out:
        words.left += " except"
    days = take_days(words)
    if not (days or left_out):
        return None
    chosen = sorted((days or set(range(7))) - left_out, key=lambda day: (day - 1) % 7)
    if not chosen:
        raise FootworkError("That leaves no day. On which days should it run?")
    told = (
        "weekday" if chosen == [1, 2, 3, 4, 5] else "day" if len(chosen) == 7 else _listed([_DAYS[n] for n in chosen])
    )
    return _Days(f"* * {','.join(map(str, chosen))}", f"every {told}")


def _days_of_month(words: _Words) -> _Days | None:
    if not words.take("monthly|months?"):
        return None
    for number, word in enumerate(_ORDINALS, 1):
        words.left = re.sub(rf"\b{word}\b", _ordinal(number), words.left)
    weekdays = words.take(rf"([1-4](?:st|nd|rd|th)|last) ({_DAY})")
    dates = sorted({int(each[1]) for each in words.take(r"(\d{1,2})(?:st|nd|rd|th)")})
    last = bool(words.take("last|end"))
    if len(weekdays) == 1 and not (dates or last):
        which, day = weekdays[0][1], _day_number(weekdays[0][2])
        cron, told = (f"L{day}", which) if which == "last" else (f"{day}#{which[0]}", _ORDINALS[int(which[0]) - 1])
        return _Days(f"* * {cron}", f"on the {told} {_DAYS[day]} of every month")
    if weekdays or not (dates or last):
        raise FootworkError("On which day of the month? Say “the 1st”, “the last day” or “the first Monday”.")
    if odd := [each for each in dates if not 0 < each <= _LAST_DAY_OF_ALL_MONTHS]:
        raise FootworkError(
            f"Not every month has a {_ordinal(odd[0])}. Do you mean “the last day”, or a day up to the 28th?"
        )
    told = _listed([*map(_ordinal, dates), *["last day"] * last])
    return _Days(f"{','.join([*map(str, dates), *['L'] * last])} * *", f"on the {told} of every month")


def _ordinal(number: int) -> str:
    return f"{number}{'th' if 10 < number < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def _time(text: str, part: str = "") -> tuple[int, int]:
    if text in ("noon", "midnight"):
        return (12 if text == "noon" else 0), 0
    digits = re.findall(r"\d+", text)
    hour, minute = int(digits[0]), int(digits[1]) if digits[1:] else 0
    half = text[-2:] if text.endswith("m") else ""
    if minute > 59 or hour > 23 or (half and not 0 < hour <= 12):
        raise FootworkError(f"“{text}” is not a time of day. At what time should it run?")
    if not half and 0 < hour <= 12 and not text.startswith("0"):
        if part:
            half = "am" if part == "morning" or (part == "night" and hour % 12 < 6) else "pm"
        elif hour < 7:
            # A bare 8 is nearly always the morning, but a bare 5 is as likely the afternoon.
            raise FootworkError(f"Do you mean {text} am or {text} pm? Write it with one of them.")
    hour = hour % 12 + 12 * (half == "pm") if half else hour
    if part in ("morning", "afternoon", "evening") and (part == "morning") != (hour < 12):
        raise FootworkError(f"{clock(hour, minute)} is not in the {part}. At what time should it run?")
    if part == "night" and 6 <= hour < 18:
        raise FootworkError(f"{clock(hour, minute)} is not in the night. At what time should it run?")
    return hour, minute


def _times_of_day(texts: list[str], part: str, *, on_some_days: bool) -> tuple[str, str]:
    if not texts:
        raise FootworkError("At what time of day should it run? Add one, such as “at 8 am” or “at 17:30”.")
    times = sorted({_time(each, part) for each in texts})
    if on_some_days and ("midnight" in texts or (part == "night" and times[0][0] < 12)):
        raise FootworkError(
            "Is that at the start of that day, or after its end? Name the day that it is on, as in “Saturday at 0:00”."
        )
    if len({minute for _, minute in times}) > 1:
        raise FootworkError("The times of one schedule must share their minutes. Which one should this schedule have?")
    return f"{times[0][1]} {','.join(str(hour) for hour, _ in times)}", _listed([clock(*each) for each in times])


def _interval(minutes: int, span: list[re.Match[str]]) -> tuple[str, str]:
    hours, rest = divmod(minutes, 60)
    if minutes < _SHORTEST_MINUTES or (rest or 24 % hours or hours == 24 if hours else 60 % minutes):
        raise FootworkError(
            "It can run every 5, 6, 10, 12, 15, 20 or 30 minutes, or every 1, 2, 3, 4, 6, 8 or 12 hours. Which is it?"
        )
    told = "every hour" if hours == 1 else f"every {hours} hours" if hours else f"every {minutes} minutes"
    first, last = 0, 24
    if span:
        (first, first_minute), (last, last_minute) = _time(span[0][1]), _time(span[0][2])
        last = last or 24
        if re.fullmatch(r"[1-9]\d?", span[0][1]) and span[0][2].endswith("pm") and first + 12 < last:
            raise FootworkError(f"Do you mean from {first} am or from {first} pm? Write it with one of them.")
        if first_minute or last_minute or first >= last:
            raise FootworkError("Between which full hours of one day? Write it like “from 9 am to 5 pm”.")
    run_at = range(first, min(last + 1, 24), hours) if hours else range(first, last)
    if span:
        told += f" from {clock(first, 0)} to {clock(run_at[-1], 0 if hours else 60 - minutes)}"
    return f"{'0' if hours else f'*/{minutes}'} {','.join(map(str, run_at))}", told
