"""A routine, as it is put to the person."""

import re
from collections.abc import Mapping
from urllib.parse import unquote

from footwork.core.wording import capitalized, count, money, shorten
from footwork.policy.addresses import origin_of
from footwork.policy.prices import STAND_IN_PRICE
from footwork.routines.file_format import DECIDED, OPENING, Routine, Step
from footwork.routines.practice import PRACTICE_NAMES
from footwork.routines.relative_dates import DATE, SUCH_AS, fixed_dates, readings_of, takes_a_date
from footwork.routines.templates import filled, key_of

_TOKENS_OF_A_QUESTION = 600
_TOKENS_OF_A_CANDIDATE = 40
_TOKENS_OF_AN_ANSWER = 100
_USUAL_CANDIDATES = 25
_FILE_NAME = re.compile(r"""(['"])[^'"\n]*\.[a-z]{2,7}\1""")


def _place(address: str) -> str:
    site, path = origin_of(address), address.removeprefix(origin_of(address))
    return f"the practice site: {path}".removesuffix(": /").removesuffix(": ") if site in PRACTICE_NAMES else address


def describe_step(step: Step) -> str:
    """Such as: Fill in 'Name' with [Name]"""
    gaps = {key_of(name): f"[{name}]" for name in step.inputs} | {key_of(name): name.lower() for name in step.picks}
    value = filled(step.value, gaps)
    if step.decide and step.do == "choose":
        value = "what the model picks"
    elif not (step.inputs or step.picks):
        value = f"'{value}'"
    words = {
        "open": f"open {_place(filled(step.value, gaps))}",
        "type": f"{step.describe(gaps)} with {value}",
        "choose": step.describe(gaps).replace("choose", f"choose {value}", 1),
        "tick": f"{step.describe(gaps)}: {value}",
        "upload": step.describe(gaps).replace("a file", value, 1),
    }.get(step.do, step.describe(gaps))
    if step.decide:
        words = words if step.do == "choose" else step.describe({**gaps, key_of(step.decided_input): DECIDED})
        words += " in the row that the model picks" if (step.do, step.role) == ("read", "cell") else ""
        words += f", unless [{step.decided_input}] is given" if step.decided_input else ""
        words += f". It is asked: “{shorten(filled(step.decide, gaps), 300)}”"
    elif step.one_of:
        words += ", always this one of several"
    notes = (", if it is there" if step.optional else "") + (" (this sends something)" if step.writes else "")
    return capitalized(words) + notes


def summarize(routine: Routine) -> str:
    sites = ", ".join(_place(site).rpartition("://")[2] for site in routine.sites)
    told = [count(len(routine.steps), "step") + (f" on {sites}" if sites else "") + "."]
    if routine.inputs:
        told.append(f"Asks for {', '.join(each.name for each in routine.inputs)}.")
    if routine.outputs:
        told.append(f"Gives {', '.join(each.name for each in routine.outputs)}.")
    told += [
        f"{each.name} is “{each.default}” unless you say otherwise."
        for each in routine.inputs
        if each.default and takes_a_date(each)
    ]
    return " ".join(filter(None, [*told, describe_cost(routine), *describe_kept_picks(routine)]))


def describe_cost(routine: Routine, values: Mapping[str, str] | None = None, rows: int = 0) -> str:
    """Nothing for a routine that needs no model with these values. With `rows`, for that many runs of a sheet."""
    keyed = {key_of(name): value for name, value in (values or {}).items()}
    if not (asking := [step for step in routine.steps if step.asks(keyed)]):
        return ""
    runs, candidates = rows or 1, sum(step.one_of or _USUAL_CANDIDATES for step in asking)
    calls = runs * len(asking)
    sent = calls * _TOKENS_OF_A_QUESTION + runs * candidates * _TOKENS_OF_A_CANDIDATE
    answered = calls * _TOKENS_OF_AN_ANSWER
    who = f"For {count(rows, 'row')} it" if rows else "Each run"
    spared = [step.decided_input for step in asking if step.decided_input and values is None]
    return (
        f"{who} makes {count(calls, 'call')} to the AI model and uses about {round(sent + answered, -2):,} tokens: "
        f"{money(STAND_IN_PRICE.of(sent, answered))} with an expensive model, and less with most."
    ) + (f" Giving {', '.join(spared)} spares {'a call' if len(spared) == 1 else 'a call each'}." if spared else "")


def describe_kept_picks(routine: Routine) -> list[str]:
    """So that a pick from the day of teaching does not pass for today's."""
    return [
        f"Step {number} ({step.describe()}) keeps to the one of several that was picked when it was taught, "
        "and does not choose afresh."
        for number, step in enumerate(routine.steps, 1)
        if step.one_of and not step.decide
    ]


def describe_fixed_dates(routine: Routine, values: Mapping[str, str]) -> list[str]:
    """For a schedule, whose dates were most likely meant to move on."""
    fixed = " and ".join(f"{name} is {day}" for name, day in fixed_dates(routine.inputs, values).items())
    told = [f"{fixed} in every run. For a date that moves on, write {SUCH_AS}."] if fixed else []
    for number, step in enumerate(routine.steps, 1):
        # Each run's files are named afresh.
        code = _FILE_NAME.sub("", step.code)
        texts = f"{step.label} {step.near} {unquote(step.value) if step.do in OPENING else step.value} {code}"
        if days := [each for each in DATE.findall(texts) if readings_of(each)]:
            told.append(f"Step {number} uses the date {days[0]} in every run.")
    return told


def remarks_on_schedule(routine: Routine, values: Mapping[str, str]) -> list[tuple[str, str]]:
    """What the person should know before they confirm one, each with its label."""
    told = [("Cost", describe_cost(routine, values)), ("Fixed dates", " ".join(describe_fixed_dates(routine, values)))]
    return [(label, text) for label, text in [*told, ("Note", " ".join(describe_kept_picks(routine)))] if text]


def describe_changes(before: Routine, after: Routine) -> list[str]:
    pairs = enumerate(zip(before.steps, after.steps, strict=True), 1)
    return [f"Step {number}: {_control(old)} becomes {_control(new)}" for number, (old, new) in pairs if old != new]


def _control(step: Step) -> str:
    near, frame = f" near '{step.near}'" if step.near else "", f" in {step.frame}" if step.frame else ""
    return filled(f"the {step.role} '{step.label}'{near}{frame}", {key_of(name): f"[{name}]" for name in step.inputs})
