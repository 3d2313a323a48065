"""A run that replays a routine once."""

from footwork.core.events import Event, Job, RunStarted, SendBegun, TurnStarted
from footwork.routines.describe import make_ready
from footwork.routines.file_format import Routine
from footwork.routines.library import Library
from footwork.routines.replay.repair import offer_repair, repairer
from footwork.routines.replay.replayer import Replayed, Replayer
from footwork.routines.standing_approval import Permit
from footwork.runs.run import Result, Run

_AGAIN = (
    "The last try may already have sent this to the site, and going on does the whole routine again. "
    "Look at the site first. Should I do it again? Answer yes or no."
)


def may_have_sent(history: list[Event]) -> bool:
    """Whether the last run, or one that it continued, came as far as sending."""
    called_off = {event.run for event in history if isinstance(event, SendBegun) and event.called_off}
    for event in reversed(history):
        if isinstance(event, SendBegun) and event.run not in called_off:
            return True
        if isinstance(event, RunStarted) and not event.continued:
            break
    return False


class RoutineWork:
    can_be_steered = False

    def __init__(self, job: Job, library: Library, permit: Permit | None = None) -> None:
        self._library = library
        self.permit = permit
        """Afterwards, with whatever more this run was allowed to send."""
        inputs = job.given["inputs"]
        assert isinstance(inputs, dict)
        self._name = str(job.given["routine"])
        self._shared = job.given.get("shared")
        self._inputs = {name: str(value) for name, value in inputs.items()}

    def prepare(self, run: Run) -> None:
        pass

    async def do(self, run: Run) -> Result:
        settings = run.services.settings
        kept = Routine.model_validate(self._shared) if self._shared else self._library.load(self._name)
        values = kept.complete(self._inputs)
        if may_have_sent(run.log.events) and (refusal := await _ask_to_repeat(run)):
            return refusal

        async def before_write() -> None:
            run.journal.emit(SendBegun())
            await run.log.stored()

        run.journal.emit(TurnStarted(agent="routine", title=kept.name))
        parts = (run.browser, run.log.files.workspace, run.journal, settings)
        replayer = Replayer(*parts, repair=repairer(run), turn=run.inbox.team_at_work)
        replayed = await replayer.replay(make_ready(run, kept), values, before_write=before_write, permit=self.permit)
        self.permit = replayed.permit
        if not replayed.sent and replayed.status != "unknown":
            run.journal.emit(SendBegun(called_off=True))
        if replayed.mended and not self._shared:
            offer_repair(run, kept, replayed.mended)
        for last in run.browser.oversight.receipt[-1:]:
            last.text = replayed.reply or last.text
        return _result(kept, replayed)


async def _ask_to_repeat(run: Run) -> Result | None:
    """None if the person said yes."""
    if not run.inbox.present:
        return Result("needs_user", _AGAIN)
    await run.inbox.ask(_AGAIN)
    if run.inbox.take_messages()[-1].text.strip(" .!\n").casefold() in ("yes", "y"):
        return None
    return Result("stopped", "I did not do it again, because the answer was not yes.")


def _result(routine: Routine, replayed: Replayed) -> Result:
    if replayed.status != "done":
        return Result("stopped" if replayed.status == "declined" else "failed", replayed.problem)
    outputs = "".join(f"\n- {name}: {value}" for name, value in replayed.outputs.items())
    answer = f"{routine.name} is done." + (f"\n{outputs}" if outputs else "")
    return Result("done", answer, outputs=replayed.outputs)
