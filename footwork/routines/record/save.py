"""Keeping routines: from a finished run, from the editor's text, and after a repair."""

import re

import yaml

from footwork.core.errors import FootworkError
from footwork.core.events import ActionDone, Event, PersonSaid, RepairOffered, RunStarted
from footwork.core.wording import capitalized, shorten
from footwork.core.yaml_files import parse_yaml, read_text
from footwork.policy.addresses import origin_of
from footwork.routines.describe import PRACTICE_SITE, moved
from footwork.routines.file_format import Routine
from footwork.routines.library import Library, write_text
from footwork.routines.record.from_run import record
from footwork.store.chats import Store

_RUNS_LISTED = 10
_WORDS_IN_A_NAME = 6
_LONGEST_SUGGESTION = 50
_NO_LAST_WORDS = ("a", "an", "and", "at", "for", "from", "in", "is", "next", "of", "on", "that", "the", "to", "with")
# With the words that lead to it, which say nothing once it is gone.
_SITE = re.compile(
    r"(?:\b(?:(?:go|browse|navigate|head) to|(?:log|sign) ?in (?:to|at)|at|on|in|to|from|open|visit|using|via):? )?"
    r"(?:\S*://|(?<!\S)(?:localhost:|[\w-]+\.(?=[\w.-]*[a-z]{2})(?!\S*@)))\S*[\w/]",
    re.IGNORECASE,
)


def history_around(store: Store, run: str) -> list[Event]:
    if chat := store.chat_of(run.strip()):
        return store.events(chat)
    runs = "".join(f"\n  {each}  {shorten(title, 60)}" for each, title in store.finished_runs(_RUNS_LISTED))
    way_on = f"the latest that finished are:{runs}" if runs else "none has finished yet."
    raise FootworkError(f"There is no run {shorten(run, 60)!r}; {way_on}")


def routine_from(history: list[Event], run: str, name: str) -> Routine:
    routine = record(history, run, name)
    tours = {event.run for event in history if isinstance(event, RunStarted) and event.tour}
    toured = (event.url for event in history if isinstance(event, ActionDone) and event.run in tours and event.url)
    for site in {origin_of(address) for address in toured} - {""}:
        routine = moved(routine, site, PRACTICE_SITE)
    return routine


def suggest_name(history: list[Event], run: str, library: Library) -> str:
    """The first words of the request."""
    start = next(place for place, event in enumerate(history) if event.run == run)
    asked = [event.text for event in history[:start] if isinstance(event, PersonSaid) and not event.pressed]
    request = asked[-1] if asked else ""
    if any(isinstance(event, RunStarted) and event.run == run and event.tour for event in history):
        # A tour's request begins with a label.
        request = request.split(":", 1)[-1]
    request = re.sub(r"\S*@\S*[\w/]", " ", _SITE.sub(" ", request))
    request = re.sub(r"(?i)^(\W|(and|then|please)\b)+", "", request)
    words = re.findall(r"\w+(?:['’-]\w+)*", re.split(r"[,.:;!?]\s|\n", request)[0])[:_WORDS_IN_A_NAME]
    while words and words[-1] in _NO_LAST_WORDS:
        words.pop()
    # One word says little, and may be one that Windows forbids as a file's name.
    wanted = " ".join(words)[:_LONGEST_SUGGESTION].strip() if len(words) > 1 else "My routine"
    wanted = capitalized(wanted)
    name, number = wanted, 1
    while library.path(name).exists():
        name = f"{wanted} {(number := number + 1)}"
    return name


def read_routine(text: str) -> Routine:
    return parse_yaml(Routine, text, "The routine")


def offer_in(history: list[Event], run: str) -> RepairOffered:
    for event in reversed(history):
        if isinstance(event, RepairOffered) and event.run == run:
            return event
    raise FootworkError("That run repaired nothing, so there is nothing to update.")


def accept_repair(library: Library, offer: RepairOffered) -> None:
    """Only the repaired steps are written anew."""
    before, after = Routine.model_validate_json(offer.before), Routine.model_validate_json(offer.after)
    now = library.load(offer.routine)
    if now.steps == after.steps:
        return
    if now.steps != before.steps:
        raise FootworkError(f"{now.name} has been changed since that run, so it was left as it is; run it again.")
    path = library.path(offer.routine)
    text = read_text(path)
    document = yaml.compose(text, yaml.SafeLoader)
    assert document, "It has just been loaded."
    nodes = next(value.value for key, value in document.value if key.value == "steps")
    for node, old, new in reversed(list(zip(nodes, before.steps, after.steps, strict=True))):
        if old != new:
            fields = new.model_dump(exclude_defaults=True)
            line = yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, default_flow_style=True, width=10_000)
            end = (node if node.flow_style else node.value[-1][1]).end_mark.index
            text = text[: node.start_mark.index] + line.rstrip() + text[end:]
    if read_routine(text).steps != after.steps:
        raise FootworkError(f"{path} is laid out in a way that Footwork cannot update; edit the step yourself.")
    write_text(path, text)
