"""The surfer's tool for a chore that has been done before: one call replays a saved routine, with the same cards."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from footwork.actions.action import Outcome
from footwork.browser.observe.view_as_text import defused
from footwork.core.arguments import Arguments, MalformedCallError, ToolCall, ToolSpec
from footwork.core.errors import FootworkError
from footwork.core.events import ActionDone
from footwork.core.wording import shorten
from footwork.policy.hosts import endpoint_of
from footwork.policy.trust import typed_hosts
from footwork.routines.describe import describe_kept_picks
from footwork.routines.file_format import Input, Routine, Step
from footwork.routines.library import Library
from footwork.routines.practice import make_ready
from footwork.routines.relative_dates import readings_of, spelled
from footwork.routines.replay.replayer import Replayed
from footwork.routines.replay.work import given_values, replayer_for
from footwork.routines.templates import key_of
from footwork.runs.run import Run
from footwork.tools.call_tool import DECLINED

TOOL = "routine"
_MOST_OFFERED = 12


class UseRoutine(Arguments):
    """Do a saved chore in one step, from its first page. Use it only if it is just what was asked for."""

    name: str
    values: list[str] = []


class RoutineTool:
    def __init__(self, run: Run, library: Library) -> None:
        """Blocks."""
        self._run = run
        self._routines: dict[str, Routine] = {}
        for name in library.names():
            with suppress(FootworkError):
                self._routines[key_of(name)] = library.load(name)

    def specs(self, messages: Iterable[str]) -> list[ToolSpec]:
        asked = "\n".join(messages)
        hosts, words = typed_hosts(asked), set(asked.casefold().split())
        fitting = [each for each in self._routines.values() if _may_be_meant(each, asked, hosts)]
        fitting.sort(key=lambda each: -len(words.intersection(each.name.casefold().split())))
        if not fitting:
            return []
        spec, listed = UseRoutine.spec(TOOL), "\n".join(map(_offer, fitting[:_MOST_OFFERED]))
        return [replace(spec, description=f"{spec.description} Give each value as INPUT=VALUE.\n{listed}")]

    async def perform(self, call: ToolCall) -> Outcome:
        run, wanted = self._run, UseRoutine.parse(call.arguments)
        if not (routine := self._routines.get(key_of(wanted.name))):
            raise MalformedCallError(f"No routine is called {wanted.name!r}.")
        try:
            values = routine.checked(given_values(routine, wanted.values))
            replayer, values = replayer_for(run, routine, values)
        except FootworkError as error:
            raise MalformedCallError(str(error)) from None
        # Once the model has read a page, that may be why it chose this routine, whose sites then meet the usual guards.
        has_read = any(isinstance(each, ActionDone) for each in run.log.events)
        replayed = await replayer.replay(make_ready(routine), values, names_sites=not has_read)
        ok = replayed.status == "done"
        title = f"{'Finished' if ok else 'Did not finish'} the routine “{routine.name}”"
        run.journal.emit(ActionDone(tool=TOOL, title=title, detail=replayed.problem, ok=ok))
        result = run.log.secrets.hide(defused(" ".join([_told(replayed), *describe_kept_picks(routine)])))
        return Outcome(title, result, ok=ok, changed=True, ends_batch=not ok)


def _may_be_meant(routine: Routine, asked: str, hosts: set[tuple[str, int]]) -> bool:
    """Each that is offered adds to every request."""
    return not hosts or key_of(routine.name) in key_of(asked) or not hosts.isdisjoint(map(endpoint_of, routine.sites))


def _offer(routine: Routine) -> str:
    inputs = ", ".join(map(_input_offered, routine.inputs))
    presses = ", ".join(dict.fromkeys(filter(None, map(_step_offered, routine.steps))))
    outputs = ", ".join(each.name for each in routine.outputs)
    told = [f"on {', '.join(routine.sites)}", inputs and f"inputs: {inputs}", presses, outputs and f"gives: {outputs}"]
    return f"- {routine.name}: {shorten(defused('; '.join(filter(None, told))), 600)}"


def _input_offered(wanted: Input) -> str:
    """A date is typed as it is given, so the model must know how the site writes one."""
    written = wanted.written or " or ".join(map(spelled, readings_of(wanted.example)))
    told = [written or ("" if wanted.kind == "text" else wanted.kind), "" if wanted.default is None else "optional"]
    return wanted.name + (f" ({', '.join(filter(None, told))})" if any(told) else "")


def _step_offered(step: Step) -> str:
    """Its name alone does not tell whether a routine makes the pick that is asked for now."""
    if step.decide and not step.decided_input:
        return f"picks afresh for “{shorten(step.decide, 200)}”"
    return f"always the same: {step.describe()}" if step.one_of and not step.decide else step.describe() * step.writes


def _told(replayed: Replayed) -> str:
    outputs = "".join(f"\n{name}: {value}" for name, value in replayed.outputs.items())
    return {
        "done": f"Every step was done and checked. {replayed.reply}".strip() + outputs,
        "declined": DECLINED,
        "failed": f"{replayed.problem} Nothing was changed.",
        "unknown": f"{replayed.problem} It may have taken effect, so look before you do any of it again.",
    }[replayed.status]
