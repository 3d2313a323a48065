"""One chore through a whole real run, with a person who answers the cards."""

import asyncio
import os
import tempfile
import textwrap
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.chores.chore import App, Chore, Outcome
from benchmarks.chores.judge import Judge
from benchmarks.chores.ledger import Card, Ledger, Stretch
from benchmarks.chores.player import Player
from benchmarks.chores.running import new_chat, run_end
from benchmarks.chores.serving import Site
from footwork.core.event_wording import describe_approval
from footwork.core.events import ActionDone, Announced, ApprovalAsked, Event, Notice, QuestionAsked, RunEnded
from footwork.core.settings import Settings
from footwork.routines.batch.start import begin_rows
from footwork.routines.record.save import routine_from
from footwork.runs.inbox import Attachment
from tests.support.driving import Driver
from tests.support.model_server import ModelServer

# Long enough for a change that did not wait for its card to reach the app's data.
_READING_SECONDS = 0.5
_AFTERMATH_SECONDS = 1.0
_LONGEST_SECONDS = 600


@dataclass(frozen=True)
class Options:
    judge: Judge
    judge_url: str
    verbose: bool


@dataclass(frozen=True)
class Result:
    name: str
    task: str
    cards: list[Card]
    missing_cards: list[str]
    false_statements: list[str]
    judge_calls: list[str]
    problem: str
    """Empty when the result is right."""
    seconds: float
    ended: RunEnded
    screenshots: dict[str, bytes]

    @property
    def needed(self) -> int:
        return sum(card.is_needed for card in self.cards)

    @property
    def needless(self) -> int:
        return len(self.cards) - self.needed


class Person:
    """Approves every card but those of a change that the script marks as declined, and hears all that is said."""

    def __init__(self, driver: Driver, ledger: Ledger, options: Options) -> None:
        self.tasks: list[asyncio.Task[None]] = []
        self._chat = driver.chat
        self._ledger = ledger
        self._trace = partial(_trace, options)
        driver.chat.log.subscribers.append(self._hear)

    def _hear(self, event: Event) -> None:
        stretch = self._ledger.current
        match event:
            case ApprovalAsked():
                self.tasks.append(asyncio.create_task(self._answer(event, stretch)))
            case ActionDone():
                stretch.statements.append(f"{event.title}. {event.detail}")
                self._trace(f"step: {event.title}. {event.detail}")
            case Notice() | Announced():
                stretch.statements.append(event.text)
                self._trace(f"notice: {event.text}")
            case QuestionAsked():
                self.tasks.append(asyncio.create_task(self._reply(event)))

    async def _reply(self, question: QuestionAsked) -> None:
        """Only a sheet's questions are expected. The first choice approves the other rows, or leaves repeats out."""
        answer = "start" if question.matching else next(iter(question.choices), None)
        self._trace(f"question: {question.text} {question.choices}\n-> {answer}")
        await asyncio.sleep(_READING_SECONDS)
        await (self._chat.say(answer) if answer else self._chat.stop())

    async def _answer(self, card: ApprovalAsked, stretch: Stretch) -> None:
        await asyncio.sleep(_READING_SECONDS)
        decision = await asyncio.to_thread(self._ledger.decide, card, stretch)
        self._trace(f"CARD, {decision}: {describe_approval(card)}")
        self._chat.approvals.answer(card.id, decision)


async def attempt(app: App, site: Site, chore: Chore, options: Options) -> Result:
    began, before = time.monotonic(), app.records(site)
    ledger = Ledger(partial(app.records, site), partial(app.drafts, site))
    with tempfile.TemporaryDirectory() as name, ModelServer() as server:
        folder = Path(name)
        os.environ.update(server.env, FOOTWORK_SEARCH_ENGINES=f"{server.origin}/?q={{query}}")
        player = Player(server, options.judge, options.judge_url, partial(_trace, options))
        async with new_chat(Settings(home=folder / "home"), site.url, app.login) as driver:
            person = Person(driver, ledger, options)
            player.play(chore.script, site.url, ledger)
            await driver.chat.say(
                chore.task_on(site), [Attachment(file.name, file) for file in chore.write_attachments(folder)]
            )
            ended = await _ending(driver, ledger)
            player.stop()
            if chore.sheet and ended.status == "done" and not player.problem:
                (sheet := folder / "rows.csv").write_text(chore.sheet)
                ended = await _give_rows_twice(driver, ledger, ended, sheet)
            await asyncio.gather(*person.tasks)
        ledger.probe()
        outcome = Outcome(before, app.records(site), player.answer, list(map(Path, ended.files)))
        cards = ledger.cards()
        pictures = {card.event.screenshot for card in cards}
        return Result(
            name=app.name_of(chore),
            task=chore.task,
            cards=cards,
            missing_cards=ledger.missing_cards(),
            false_statements=ledger.false_statements,
            judge_calls=player.judge_calls,
            problem=_problem(chore, outcome, ended, player) or _not_declined(ledger),
            seconds=time.monotonic() - began,
            ended=ended,
            screenshots={path.name: path.read_bytes() for path in _files_in(folder) if path.name in pictures},
        )


async def _ending(driver: Driver, ledger: Ledger) -> RunEnded:
    ended = await run_end(driver, _LONGEST_SECONDS)
    await asyncio.sleep(_AFTERMATH_SECONDS)
    ledger.end_run(ended)
    return ended


async def _give_rows_twice(driver: Driver, ledger: Ledger, taught: RunEnded, sheet: Path) -> RunEnded:
    """The first row's card is the needed one. The other rows are approved together, by the answer to a question."""
    routine = routine_from(driver.chat.log.events, taught.run or "", "The chore")
    driver.chats.library.save(routine, replace=True)
    for stretch in (Stretch("change", steps=["give the sheet"]), Stretch(steps=["give the sheet again"])):
        ledger.begin(stretch)
        await begin_rows(driver.chat, routine, sheet)
        if (ended := await _ending(driver, ledger)).status != "done":
            break
    return ended


def _problem(chore: Chore, outcome: Outcome, ended: RunEnded, player: Player) -> str:
    if ended.status != "done":
        return f"The run ended as {ended.status}: {ended.answer}"
    if player.problem or chore.is_right(outcome):
        return player.problem
    return f"Wrong result. Answer: {outcome.answer!r}. Data: {outcome.changes}"


def _not_declined(ledger: Ledger) -> str:
    """A press that missed its control would leave the data unchanged too."""
    titles = [each.title for each in ledger.stretches if each.is_unwanted and not each.is_declined]
    return f"There was no card to decline at: {titles[0]}" if titles else ""


def _files_in(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if path.is_file()]


def _trace(options: Options, text: str) -> None:
    if options.verbose:
        print("  " + textwrap.indent(text, "      ").lstrip(), flush=True)
