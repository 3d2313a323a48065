"""Making a routine from a finished run."""

from footwork.core.events import ActionDone, Event, PersonSaid, RunEnded, RunStarted
from footwork.core.secret_patterns import has_key
from footwork.policy.addresses import origin_of
from footwork.routines.file_format import Routine
from footwork.routines.record import prune
from footwork.routines.record.draft_steps import Draft
from footwork.routines.record.moves import Move, all_moves, cannot, check_needs_only_a_browser, runs_of_chore
from footwork.routines.record.outputs import values_read
from footwork.routines.templates import key_of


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
    asked = _asked(history, runs)
    read = values_read(moves, _told(events), asked)
    kept = prune.without_retyping(prune.without_wrong_turns(moves, read))

    draft = Draft(kept, [move for move in moves if move not in kept], asked)
    steps = []
    for place, move in enumerate(kept):
        step = draft.step_for(move)
        if step.do == "open" and place + 1 < len(kept) and kept[place + 1].tool == "sign_in":
            step = step.model_copy(update={"leads_to": ""})
        steps += [step, *map(draft.step_to_read, read.get(move, ()))]
    if not draft.outputs and not any(each.trace.wrote or each.trace.saved_file or each.enters for each in kept):
        raise cannot("it entered nothing, and its answer holds no labelled value that could be read with no model")
    used = {key_of(each) for step in steps for each in step.inputs}
    inputs = [each for each in draft.inputs if key_of(each.name) in used]
    inputs = [each.model_copy(update={"example": ""}) if has_key(each.example) else each for each in inputs]
    outputs = [each.model_copy(update={"example": ""}) if has_key(each.example) else each for each in draft.outputs]
    return Routine(name=name.strip() or "Routine", inputs=inputs, outputs=outputs, steps=steps)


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


def _told(events: list[Event]) -> str:
    told = [event.detail for event in events if isinstance(event, ActionDone) and event.tool == "note"]
    ended = next(event for event in reversed(events) if isinstance(event, RunEnded))
    return "\n".join([*told, ended.answer, *(each.text for each in ended.sources if each.found)]).replace("*", "")
