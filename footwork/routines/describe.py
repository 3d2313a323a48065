"""A routine, as it is put to the person."""

import re
from typing import TYPE_CHECKING

from footwork.core.wording import capitalized, count
from footwork.routines.file_format import Routine, Step
from footwork.routines.templates import filled, key_of

if TYPE_CHECKING:
    from footwork.runs.run import Run


PRACTICE_SITE = "http://practice-site.invalid"
"""Stands in a routine's file for wherever the practice site is. No real host can have this name."""


def _place(address: str) -> str:
    return address.replace(PRACTICE_SITE, "the practice site: ").removesuffix(": /").removesuffix(": ")


def describe_step(step: Step) -> str:
    """Such as: Fill in 'Name' with [Name]"""
    gaps = {key_of(name): f"[{name}]" for name in step.inputs}
    value = filled(step.value, gaps)
    if not step.inputs:
        value = f"'{value}'"
    words = {
        "open": f"open {_place(filled(step.value, gaps))}",
        "type": f"{step.describe(gaps)} with {value}",
        "choose": step.describe(gaps).replace("choose", f"choose {value}", 1),
        "tick": f"{step.describe(gaps)}: {value}",
        "upload": step.describe(gaps).replace("a file", value, 1),
    }.get(step.do, step.describe(gaps))
    notes = (", if it is there" if step.optional else "") + (" (this sends something)" if step.writes else "")
    return capitalized(words) + notes


def summarize(routine: Routine) -> str:
    sites = ", ".join(_place(site).rpartition("://")[2] for site in routine.sites)
    told = [count(len(routine.steps), "step") + (f" on {sites}" if sites else "") + "."]
    if routine.inputs:
        told.append(f"Asks for {', '.join(each.name for each in routine.inputs)}.")
    if routine.outputs:
        told.append(f"Gives {', '.join(each.name for each in routine.outputs)}.")
    return " ".join(told)


def describe_changes(before: Routine, after: Routine) -> list[str]:
    pairs = enumerate(zip(before.steps, after.steps, strict=True), 1)
    return [f"Step {number}: {_control(old)} becomes {_control(new)}" for number, (old, new) in pairs if old != new]


def _control(step: Step) -> str:
    near, frame = f" near '{step.near}'" if step.near else "", f" in {step.frame}" if step.frame else ""
    return filled(f"the {step.role} '{step.label}'{near}{frame}", {key_of(name): f"[{name}]" for name in step.inputs})


def moved(routine: Routine, site: str, to: str) -> Routine:
    return Routine.model_validate_json(re.sub(rf"{re.escape(site)}(?![\w.:-])", to, routine.model_dump_json()))


def make_ready(run: "Run", routine: Routine) -> Routine:
    """The routine to replay in this run."""
    if PRACTICE_SITE not in routine.sites:
        return routine
    practice = run.services.model_selection.practice.start()
    run.browser.network.open_practice_site(practice)
    return moved(routine, PRACTICE_SITE, practice)
