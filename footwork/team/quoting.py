"""Checking an answer before the person gets it."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import suppress

from footwork.actions.documents.converting import convert
from footwork.actions.documents.limits import LARGEST_FILE, UnreadableError
from footwork.actions.witness import Witness
from footwork.browser.lines import one_line, without_cards
from footwork.core.events import Notice, Source
from footwork.core.wording import count
from footwork.evidence.checking import Checker, Found, Missing
from footwork.evidence.picturing import picture_each
from footwork.team.briefing import untrusted
from footwork.team.decisions import Quote
from footwork.team.memory import PERSON, Memory, Said, Step
from footwork.team.stage import Stage

_MEND = (
    "Your answer was not sent, because these quotes are not on their pages. Give each in the page's exact words, "
    "and correct the answer where the page says otherwise. One that still fails is shown to the person as not found."
)


def with_quotes(answer: str, quotes: Sequence[Quote]) -> str:
    """For those who go on from a nested team's answer."""
    return "\n".join([answer, *(f"[{number}] {each.url}: “{each.text}”" for number, each in enumerate(quotes, 1))])


async def objection(stage: Stage, quotes: Sequence[Quote] | None) -> str:
    """What to tell the agent whose quotes failed, once in a run. Empty if the answer may go."""
    if not quotes or stage.progress.quotes_sent_back:
        return ""
    failed = [
        f"{one_line(quote.url, 300)}: “{one_line(quote.text, 300)}”\n{result.why} {result.nearby}".rstrip()
        for quote, result in zip(quotes, await _check(stage, quotes), strict=True)
        if isinstance(result, Missing)
    ]
    if not failed or not stage.has_room_to_think():
        return ""
    stage.progress.quotes_sent_back = True
    stage.journal.emit(Notice(text=f"Sent the answer back, because {count(len(failed), 'quote')} could not be found."))
    return f"{_MEND}\n" + untrusted(stage.browser.oversight.secrets.hide("\n\n".join(failed)))


async def sources_for(stage: Stage, quotes: Sequence[Quote]) -> list[Source]:
    results = await _check(stage, quotes) if quotes else []
    found = [result for result in results if isinstance(result, Found)]
    pictures = iter(await picture_each(found, stage.evidence, stage.browser))
    sources = []
    for quote, result in zip(quotes, results, strict=True):
        source = Source(url=quote.url, text=without_cards(quote.text), found=isinstance(result, Found))
        if isinstance(result, Found):
            jpeg, source.caption = next(pictures)
            source.picture = stage.journal.keep_screenshot(jpeg) if jpeg else None
            source.url, source.title, source.read_at = result.reading.url, result.reading.title, result.reading.at
        sources.append(source)
    return sources


async def unseen_links(stage: Stage, answer: str) -> list[str]:
    told = list(_told(stage.memory, {"finish", "ask_user", *(tool.name for tool in stage.gate.tools)}))
    unseen = await asyncio.to_thread(lambda: Checker(stage.evidence).unseen_links(answer, told))
    return [stage.browser.oversight.secrets.hide(link) for link in unseen]


async def _check(stage: Stage, quotes: Sequence[Quote]) -> list[Found | Missing]:
    requests = [said.text for said in stage.memory.said() if said.source == PERSON]

    def check() -> list[Found | Missing]:
        checker = Checker(stage.evidence, requests)
        return [checker.check(quote.url, quote.text) for quote in quotes]

    results = await asyncio.to_thread(check)
    if not (missing := {q.url for q, result in zip(quotes, results, strict=True) if isinstance(result, Missing)}):
        return results
    async with stage.human.team_at_work():
        await stage.gate.see_the_rest()
    checker = await asyncio.to_thread(Checker, stage.evidence)
    for name in missing.intersection(stage.workspace.names()):
        if not checker.has_read(name):
            await _read_file(stage, name)
    return await asyncio.to_thread(check)


async def _read_file(stage: Stage, name: str) -> None:
    """An agent with no browser knows a file from its preview, or through code."""
    path = stage.workspace.folder / name
    with suppress(OSError, UnreadableError):
        if path.stat().st_size <= LARGEST_FILE:
            text = await convert(await asyncio.to_thread(path.read_bytes), path.suffix.lower())
            await Witness(stage.browser, stage.evidence).read(name, "", text)


def _told(memory: Memory, built_in: set[str]) -> Iterator[str]:
    """What the person, code and the team's own tools have said."""
    for entry in memory.entries:
        if isinstance(entry, Said) and (entry.source == PERSON or entry.output_for):
            yield entry.text
        elif isinstance(entry, Step):
            yield from (each.result for each in entry.attempts if each.ok and each.call.name not in built_in)
    for inner in memory.teams.values():
        yield from _told(inner, built_in)
