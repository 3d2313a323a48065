"""Checking an answer before the person gets it."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import suppress

from footwork.actions.evidence_and_traces import EvidenceRecorder
from footwork.browser.observe.view_as_text import one_line, without_cards
from footwork.core.events import Notice, Source
from footwork.core.wording import count
from footwork.evidence.answer_check import AnswerChecker, Found, Missing
from footwork.evidence.data_check import check_data
from footwork.evidence.quote_picture import picture_each
from footwork.files.file_kind import LARGEST_FILE, UnreadableError
from footwork.files.worker_client import convert
from footwork.teams.agents.decision_tools import Finish, Quote
from footwork.teams.conversation import PERSON, Conversation, RememberedStep, Said
from footwork.teams.fences import untrusted
from footwork.teams.run_context import RunContext

_MEND = (
    "Your answer was not sent, because these quotes failed their check. Give each in the page's own exact words, "
    "and correct the answer where the page says otherwise. One that still fails is shown to the person as not found."
)


def with_quotes(answer: str, quotes: Sequence[Quote]) -> str:
    """For those who go on from a nested team's answer."""
    return "\n".join([answer, *(f"[{number}] {each.url}: “{each.text}”" for number, each in enumerate(quotes, 1))])


async def objection(context: RunContext, decision: Finish) -> str:
    """What to tell the agent whose quotes or data failed, each once in a run. Empty if the answer may go."""
    told = await _to_quotes(context, decision.quotes), await _to_data(context, decision)
    return "\n\n".join(filter(None, told))


def data_objection(problem: str) -> str:
    return f"Your answer was not sent, because its `data` does not fit the schema. Mend this:\n{untrusted(problem)}"


async def _to_data(context: RunContext, decision: Finish) -> str:
    if not context.output_schema:
        return ""
    progress = context.progress
    progress.data = await check_data(decision.data, context.output_schema)
    # To insist on data for work that was not done would be to ask for an invention.
    if not progress.data.problem or progress.data_sent_back or not decision.complete or not context.has_room_to_think():
        return ""
    problem, progress.data, progress.data_sent_back = progress.data.problem, None, True
    context.journal.emit(Notice(text="Sent the answer back, because its data does not fit the schema."))
    return data_objection(context.browser.oversight.secrets.hide(problem))


async def _to_quotes(context: RunContext, quotes: Sequence[Quote] | None) -> str:
    if not quotes or context.progress.quotes_sent_back:
        return ""
    failed = [
        f"{one_line(quote.url, 300)}: “{one_line(quote.text, 300)}”\n{result.why} {result.nearby}".rstrip()
        for quote, result in zip(quotes, await _check(context, quotes), strict=True)
        if isinstance(result, Missing)
    ]
    if not failed or not context.has_room_to_think():
        return ""
    context.progress.quotes_sent_back = True
    context.journal.emit(
        Notice(text=f"Sent the answer back, because {count(len(failed), 'quote')} could not be found.")
    )
    return f"{_MEND}\n" + untrusted(context.browser.oversight.secrets.hide("\n\n".join(failed)))


async def sources_for(context: RunContext, quotes: Sequence[Quote]) -> list[Source]:
    """Each quote as a source: whether it was found, with a picture if so."""
    results = await _check(context, quotes) if quotes else []
    found = [result for result in results if isinstance(result, Found)]
    pictures = iter(await picture_each(found, context.evidence, context.browser))
    sources = []
    for quote, result in zip(quotes, results, strict=True):
        source = Source(url=quote.url, text=without_cards(quote.text), found=isinstance(result, Found))
        if isinstance(result, Found):
            jpeg, source.caption = next(pictures)
            source.picture = context.journal.keep_screenshot(jpeg) if jpeg else None
            source.url, source.title, source.read_at = result.reading.url, result.reading.title, result.reading.at
        sources.append(source)
    return sources


async def unseen_links(context: RunContext, answer: str) -> list[str]:
    told = list(_told(context.conversation, {"finish", "ask_user", *(tool.name for tool in context.gate.tools)}))
    await context.gate.evidence_kept()
    unseen = await asyncio.to_thread(lambda: AnswerChecker(context.evidence).unseen_links(answer, told))
    return [context.browser.oversight.secrets.hide(link) for link in unseen]


async def _check(context: RunContext, quotes: Sequence[Quote]) -> list[Found | Missing]:
    requests = [said.text for said in context.conversation.said() if said.source == PERSON]

    def check() -> list[Found | Missing]:
        checker = AnswerChecker(context.evidence, requests)
        return [checker.check(quote.url, quote.text) for quote in quotes]

    await context.gate.evidence_kept()
    results = await asyncio.to_thread(check)
    if not (missing := {q.url for q, result in zip(quotes, results, strict=True) if isinstance(result, Missing)}):
        return results
    async with context.human.team_at_work():
        await context.gate.record_whole_page()
    checker = await asyncio.to_thread(AnswerChecker, context.evidence)
    for name in missing.intersection(context.workspace.names()):
        if not checker.has_read(name):
            await _read_file(context, name)
    return await asyncio.to_thread(check)


async def _read_file(context: RunContext, name: str) -> None:
    """An agent with no browser knows a file from its preview, or through code."""
    path = context.workspace.folder / name
    with suppress(OSError, UnreadableError):
        if path.stat().st_size <= LARGEST_FILE:
            text = await convert(await asyncio.to_thread(path.read_bytes), path.suffix.lower())
            await EvidenceRecorder(context.browser, context.evidence).record_document(name, "", text)


def _told(conversation: Conversation, built_in: set[str]) -> Iterator[str]:
    """What the person, code and the team's own tools have said."""
    for entry in conversation.entries:
        if isinstance(entry, Said) and (entry.source == PERSON or entry.output_for):
            yield entry.text
        elif isinstance(entry, RememberedStep):
            yield from (each.result for each in entry.attempts if each.ok and each.call.name not in built_in)
    for inner in conversation.teams.values():
        yield from _told(inner, built_in)
