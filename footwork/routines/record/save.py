"""Making a routine from a finished run, from the editor's text, or after a repair."""

import re

import yaml

from footwork.core.errors import FootworkError
from footwork.core.events import ActionDone, Event, PersonSaid, RepairOffered, RunEnded, RunStarted
from footwork.core.secret_patterns import has_key
from footwork.core.wording import capitalized, shorten
from footwork.core.yaml_files import parse_yaml, read_text
from footwork.policy.addresses import origin_of
from footwork.routines.file_format import Routine
from footwork.routines.library import Library, write_text
from footwork.routines.practice import off_old_ports
from footwork.routines.record import prune
from footwork.routines.record.afresh import worked_out_afresh
from footwork.routines.record.draft_steps import Draft
from footwork.routines.record.moves import Move, all_moves, cannot, check_needs_only_a_browser, runs_of_chore
from footwork.routines.record.outputs import values_read
from footwork.routines.record.taught_outcome import language_of
from footwork.routines.templates import key_of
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


def record(history: list[Event], run: str, name: str) -> Routine:
    """Raises FootworkError when the run cannot be one."""
    runs = runs_of_chore(history, run)
    events = [event for event in history if event.run in runs]
    check_needs_only_a_browser(events)
    everything = all_moves(history)
    own = [move for move in everything if move.run in runs]
    moves = prune.working([*_left_unsent(everything, own), *own])
    if not moves:
        raise cannot("it did nothing on a site")
    moves = prune.without_refusals(prune.with_sign_ins(moves))
    is_shown = any(isinstance(event, RunStarted) and event.job for event in events)
    asked = "" if is_shown else _asked(history, runs)
    read = values_read(moves, _told(events, has_answer=not is_shown), asked)
    kept = prune.without_retyping(prune.without_wrong_turns(moves, read))

    draft = Draft(kept, [move for move in moves if move not in kept], asked)
    steps = []
    origins: list[Move] = []
    for place, move in enumerate(kept):
        step = draft.step_for(move)
        if step.do == "open" and place + 1 < len(kept) and kept[place + 1].tool == "sign_in":
            step = step.model_copy(update={"leads_to": ""})
        steps += [step] * (int(move.given("count") or 1) - 1 if move.tool == "press" else 0)
        steps += [step, *map(draft.step_to_read, read.get(move, ()))]
        origins += [move] * (len(steps) - len(origins))
    used = {key_of(each) for step in steps for each in step.inputs}
    inputs = [each for each in draft.inputs if key_of(each.name) in used]
    inputs = [each.model_copy(update={"example": ""}) if has_key(each.example) else each for each in inputs]
    outputs = [each.model_copy(update={"example": ""}) if has_key(each.example) else each for each in draft.outputs]
    routine = Routine(
        name=name.strip() or "Routine", language=language_of(kept), inputs=inputs, outputs=outputs, steps=steps
    )
    routine = worked_out_afresh(routine, origins, everything, history, runs, asked)
    if not routine.outputs and not any(each.trace.wrote or each.trace.saved_file or each.enters for each in kept):
        if is_shown:
            raise FootworkError(
                "This recording changes nothing and reads nothing; record it again, and point at a value to read."
            )
        raise cannot("it entered nothing, and its answer holds no labelled value that could be read with no model")
    return routine


def _left_unsent(everything: list[Move], own: list[Move]) -> list[Move]:
    """What an earlier run did on the page that this one began on, such as filling in its form."""
    if not own or own[0].tool in ("navigate", "search"):
        return []
    earlier = everything[: everything.index(own[0])]
    start = len(earlier)
    while start and not (earlier[start - 1].leaves or earlier[start - 1].trace.wrote):
        start -= 1
    # A page of results is reached by its search, whose words are then an input.
    while start and earlier[start - 1].tool in ("click", "press", "type") and _is_search(earlier, start - 1):
        start -= 1
    return [move for move in earlier[start:] if origin_of(move.page) == origin_of(own[0].page)]


def _is_search(moves: list[Move], place: int) -> bool:
    move = moves[place]
    if move.tool == "type":
        return not move.trace.given.get("secret") and place + 1 < len(moves) and moves[place + 1].leaves
    return not move.trace.wrote and move.role != "link" and place > 0 and moves[place - 1].tool == "type"


def _asked(history: list[Event], runs: list[str]) -> str:
    start = next(at for at, event in enumerate(history) if isinstance(event, RunStarted) and event.run == runs[0])
    while start and isinstance(history[start - 1], PersonSaid):
        start -= 1
    end = max(at for at, event in enumerate(history) if event.run == runs[-1])
    return "\n".join(event.text for event in history[start:end] if isinstance(event, PersonSaid))


def _told(events: list[Event], *, has_answer: bool) -> str:
    """A model's notes are left out, since they hold whatever it passed on its way, such as a whole list."""
    told = [each.detail for each in events if isinstance(each, ActionDone) and each.tool == "note" and each.by_person]
    ended = next(event for event in reversed(events) if isinstance(event, RunEnded))
    told += [ended.answer, *(each.text for each in ended.sources if each.found)] if has_answer else []
    return "\n".join(told).replace("*", "")


def history_around(store: Store, run: str) -> list[Event]:
    if chat := store.chat_of(run.strip()):
        return store.events(chat)
    runs = "".join(f"\n  {each}  {shorten(title, 60)}" for each, title in store.finished_runs(_RUNS_LISTED))
    way_on = f"the latest that finished are:{runs}" if runs else "none has finished yet."
    raise FootworkError(f"There is no run {shorten(run, 60)!r}; {way_on}")


def routine_from(history: list[Event], run: str, name: str) -> Routine:
    return off_old_ports(record(history, run, name), history)


def suggest_name(history: list[Event], run: str, library: Library) -> str:
    """The first words of the request."""
    start = next(place for place, event in enumerate(history) if event.run == run)
    asked = [event.text for event in history[:start] if isinstance(event, PersonSaid) and not event.pressed]
    request = asked[-1] if asked else ""
    if any(isinstance(event, RunStarted) and event.run == run and event.tour for event in history):
        # A tour's request begins with a label.
        request = request.split(":", 1)[-1]
    if any(isinstance(event, RunStarted) and event.run == run and event.job for event in history):
        request = _last_change(history, run)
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


def _last_change(history: list[Event], run: str) -> str:
    """A recording has no request, so it is named after the button that ends it, or else not at all."""
    return next((move.label for move in reversed(all_moves(history)) if move.run == run and move.trace.wrote), "")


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
