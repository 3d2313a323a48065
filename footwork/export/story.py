"""From a chat's log to the story of one run, or of each."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from footwork.core import events as e
from footwork.core.errors import FootworkError
from footwork.core.event_wording import (
    TEAM_SAYS,
    approval_question,
    describe_code,
    ends_on_a_card,
    is_declined_by_button,
    readable_code,
    value_rows,
)
from footwork.core.secret_patterns import MASK, is_secret_name
from footwork.core.turn_heading import RAN_CODE, TurnHeading
from footwork.core.wording import count, describe_totals, with_steps
from footwork.demo.old_tours import OldTours
from footwork.evidence.links import mark_unseen
from footwork.evidence.receipt_and_sources import describe_outcome, is_in_doubt
from footwork.export.safe_markdown import without_code

_OUTCOMES: dict[e.Status, str] = {
    "done": "Done",
    "incomplete": "Not all done",
    "needs_user": "Needs the person",
    "stopped": "Stopped",
    "limit": "Reached a limit",
    "failed": "Failed",
    "interrupted": "Interrupted",
}
_DECISIONS = {"approved": "Approved", "site": "Allowed for the task", "harmless": "Marked as changing nothing"}
_CAUSES = {
    "stop": "Not approved: the run was stopped",
    "take_over": "Not approved: the person took over",
    "message": "Not approved: the person wrote instead",
}
_MOST_EARLIER = 5
_LONGEST_DETAIL = 600
_LONGEST_TEXT = 4_000


@dataclass
class StoryEntry:
    kind: Literal["person", "turn", "said", "step", "code", "file", "question", "approval", "note"]
    title: str = ""
    text: str = ""
    """Markdown for `said` and `question`. Like all else, plain text for the other kinds."""
    url: str = ""
    code: str = ""
    rows: list[list[str]] = field(default_factory=list)
    """A file's header and first rows, or the labels and values of an approval or a change."""
    picture: str | None = None
    ok: bool = True
    number: int = 0
    outcome: str = ""
    """What came of a change."""
    saved: str = ""
    """The id of the event that saved a file."""


@dataclass
class Story:
    task: str
    at: datetime
    outcome: str
    answer: str
    is_markdown: bool
    totals: str
    earlier: list[tuple[str, str]]
    """The requests and answers that this one follows up."""
    entries: list[StoryEntry]
    sources: list[StoryEntry]
    files: list[StoryEntry]
    replies: list[StoryEntry]
    """What was changed. The text of each is the site's reply."""


@dataclass
class _Chapter:
    """A run, with the message that started it and what a page still did after it."""

    events: list[e.Event] = field(default_factory=list)
    started: e.RunStarted | None = None
    ended: e.RunEnded | None = None

    @property
    def request(self) -> str:
        if self.started and self.started.job:
            return self.started.job.title
        said = next((each for each in self.events if isinstance(each, e.PersonSaid | e.RunStarted)), None)
        return _said(said) if isinstance(said, e.PersonSaid) else ""

    def takes_up(self, before: "_Chapter") -> bool:
        if not (self.started and before.started and before.ended):
            return False
        by_team = not (self.started.job or before.started.job)
        return self.started.continued or (by_team and (before.ended.status != "done" or not self.request))


def tell(history: list[e.Event], run: str) -> Story:
    """A run that was stopped and taken up again is told from its first beginning."""
    chores: list[list[_Chapter]] = []
    for chapter in (each for each in _chapters(history) if each.started and each.ended):
        if chores and chapter.takes_up(chores[-1][-1]):
            chores[-1].append(chapter)
        else:
            chores.append([chapter])
        if chapter.ended and chapter.ended.run == run:
            break
    else:
        raise FootworkError("That run has not ended yet; export it when it has.")
    *before, chore = chores
    story = _story(chore)
    story.task = story.task or "A run"
    if chore[0].started and not chore[0].started.job:
        story.earlier = [(each[0].request, each[-1].ended.answer) for each in before[-_MOST_EARLIER:] if each[-1].ended]
    return story


def tell_each(history: list[e.Event]) -> list[Story]:
    """A whole chat. A run that has not ended has no outcome."""
    return [_story([chapter]) for chapter in _chapters(history) if chapter.events]


def _story(chore: list[_Chapter]) -> Story:
    events = [event for chapter in chore for event in chapter.events]
    endings = [chapter.ended for chapter in chore if chapter.ended]
    first, last = chore[0].started, chore[-1].ended
    job = first.job if first else None
    opening = events[0] if isinstance(events[0], e.PersonSaid) and not job else None
    entries = list(_entries([each for each in events if each not in (opening, last)]))
    for number, entry in enumerate((each for each in entries if each.kind in ("step", "code")), 1):
        entry.number = number
    is_plain = last and (last.status == "failed" or ends_on_a_card(last, events) or (job and job.answers_in_plain_text))
    scripted = " · scripted" if first and first.tour else ""
    return Story(
        task=chore[0].request,
        at=(first or events[0]).at,
        outcome=_OUTCOMES[last.status] if last else "",
        answer=mark_unseen(last.answer, last.unseen_links) if last else "",
        is_markdown=not is_plain,
        totals=describe_totals(_added([each.totals for each in endings])) + scripted,
        earlier=[],
        entries=[each for each in entries if each.kind != "file"],
        sources=[
            StoryEntry("note", each.caption, each.text, each.url, picture=each.picture, ok=each.found)
            for each in (last.sources if last else ())
        ],
        files=list({each.title: each for each in entries if each.kind == "file"}.values()),
        replies=[_change(each) for ending in endings for each in ending.replies],
    )


def shorten_long_texts(story: Story) -> None:
    """Only once secrets are hidden: a cut one would no longer be recognised."""
    for entry in (*story.entries, *story.replies):
        longest = _LONGEST_DETAIL if entry.kind == "step" else _LONGEST_TEXT
        entry.text, entry.code = _cut(entry.text, longest), _cut(entry.code, 3 * _LONGEST_TEXT)
        entry.rows = [[_cut(cell, _LONGEST_TEXT) for cell in row] for row in entry.rows]


def _cut(text: str, longest: int) -> str:
    over = len(text) - longest
    return f"{text[:longest]}… ({count(over, 'more character')})" if over > 0 else text


def _chapters(history: list[e.Event]) -> list[_Chapter]:
    chapters = [_Chapter()]
    for event in map(OldTours().named, history):
        if isinstance(event, e.Announced | e.SiteOpenedByPerson | e.PrivateSeen):
            continue
        if chapters[-1].ended and isinstance(event, e.PersonSaid | e.RunStarted):
            chapters.append(_Chapter())
        chapters[-1].events.append(event)
        if isinstance(event, e.RunStarted):
            chapters[-1].started = event
        elif isinstance(event, e.RunEnded):
            chapters[-1].ended = event
    return chapters


def _said(message: e.PersonSaid) -> str:
    attached = f"\nAttached: {', '.join(message.files)}" if message.files else ""
    return (with_steps(message.text, message.plan) + attached).strip()


def _lane_by_lane(events: list[e.Event]) -> list[e.Event]:
    """The steps of surfers side by side are mingled in the log."""
    starts = {event.lane: place for place, event in reversed(list(enumerate(events))) if event.lane}
    placed = sorted(enumerate(events), key=lambda each: starts.get(each[1].lane or "", each[0]))
    return [event for _, event in placed]


def _entries(events: list[e.Event]) -> Iterator[StoryEntry]:
    answers = {each.approval: each for each in events if isinstance(each, e.ApprovalAnswered)}
    ran = {each.code.strip() for each in events if isinstance(each, e.CodeRan)}
    events = _lane_by_lane(events)
    headings = _headings(events)
    turn: StoryEntry | None = None
    for event in events:
        if isinstance(event, e.TurnStarted):
            turn = StoryEntry("turn", headings[event.id].title)
        elif entry := _entry(event, answers):
            if entry.kind == "said":
                entry.text = without_code(entry.text, ran)
            if turn and entry.kind in ("said", "step", "code"):
                yield turn
                turn = None
            yield entry


def _headings(events: list[e.Event]) -> dict[str, TurnHeading]:
    headings: dict[str, TurnHeading] = {}
    heading = TurnHeading(None)
    is_recording = False
    for event in events:
        match event:
            case e.RunStarted():
                is_recording = bool(event.job and event.job.is_recording)
            case e.TurnStarted():
                heading = headings[event.id] = TurnHeading(event, is_recording, is_over=True)
            case e.ActionDone():
                heading.note_action(event)
            case e.CodeRan():
                heading.deeds.add(RAN_CODE)
    return headings


def _entry(event: e.Event, answers: dict[str, e.ApprovalAnswered]) -> StoryEntry | None:
    entry = None
    match event:
        case e.PersonSaid(pressed=True):
            entry = StoryEntry("note", text=f"The person pressed a button, which means: {_said(event)}")
        case e.PersonSaid():
            entry = StoryEntry("person", "The person", _said(event))
        case e.RunStarted(continued=True):
            entry = StoryEntry("note", text="The person pressed Continue.")
        case e.RunEnded():
            entry = StoryEntry("note", text=f"{_OUTCOMES[event.status]} here.")
            if event.status != "stopped":
                entry.text += f" {event.answer}"
        case e.AgentSaid():
            entry = StoryEntry("said", text=event.text)
        case e.ActionDone():
            entry = StoryEntry("step", event.title, event.detail, event.url, picture=event.screenshot, ok=event.ok)
        case e.CodeRan():
            entry = StoryEntry("code", describe_code(event), event.output, code=readable_code(event.code), ok=event.ok)
        case e.FileSaved(table=table):
            rows, size = ([table.header, *table.rows], count(table.total_rows, "row")) if table else ([], "")
            entry = StoryEntry("file", event.name, size, rows=rows, picture=event.picture, saved=event.id)
        case e.QuestionAsked():
            entry = StoryEntry("question", "Footwork asked", with_steps(event.text, event.plan))
        case e.ApprovalAsked():
            entry = _approval(event, answers.get(event.id))
        case e.ControlChanged(holder="person"):
            entry = StoryEntry("note", text="The person took over the browser.")
        case e.Notice():
            entry = StoryEntry("note", text=event.text)
    return entry


def _approval(request: e.ApprovalAsked, answer: e.ApprovalAnswered | None) -> StoryEntry:
    question = [["Question", approval_question(request)]] if request.headline else []
    team_says = [[TEAM_SAYS, request.team_says]] if request.team_says else []
    return StoryEntry(
        "approval",
        request.headline or approval_question(request),
        _decision(answer) if answer else "Not answered",
        request.origin,
        rows=[*question, ["Step", request.action], *_rows(request.values), *team_says],
        picture=request.screenshot,
        ok=answer is not None and answer.decision != "declined",
    )


def _decision(answer: e.ApprovalAnswered) -> str:
    if answer.decision != "declined":
        return _DECISIONS[answer.decision] + (" by the person" if answer.by_person else " automatically")
    if answer.cause:
        return _CAUSES[answer.cause]
    return "Declined by the person" if is_declined_by_button(answer) else "Not approved"


def _change(change: e.SiteReply) -> StoryEntry:
    what = change.headline or change.action, change.text, change.url
    return StoryEntry(
        "note", *what, rows=_rows(change.values), ok=not is_in_doubt(change), outcome=describe_outcome(change)
    )


def _rows(values: list[e.SentValue]) -> list[list[str]]:
    masked = {"value": MASK, "old": None}
    shown = (each.model_copy(update=masked) if is_secret_name(each.label) else each for each in values)
    return [[*row] for row in value_rows(shown)]


def _added(totals: list[e.Totals]) -> e.Totals:
    sums = {name: [getattr(each, name) for each in totals] for name in e.Totals.model_fields}
    known = {name: [each for each in values if each is not None] for name, values in sums.items()}
    return e.Totals.model_validate({name: sum(values) for name, values in known.items() if values})
