"""Which of one user's chats are at work, and what waits for them, whichever process has the run."""

import threading
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Literal

from footwork.core.events import (
    ApprovalAnswered,
    ApprovalAsked,
    ControlChanged,
    PersonSaid,
    QuestionAsked,
    RunEnded,
    RunStarted,
)
from footwork.core.private_files import write_private
from footwork.schedules.manage import Schedules
from footwork.schedules.schedule import Schedule
from footwork.store.chat_tails import LONGEST_TAIL, ChatMark, Turning
from footwork.store.chats import Store
from footwork.store.errors import reporting_full_disk

Reason = Literal["approval", "question", "paused", "browser", "needs_user", "limit", "interrupted", "failed", "news"]
_ENDS: tuple[Reason, ...] = ("needs_user", "limit", "interrupted", "failed")
_WORDS: dict[Reason, str] = {
    "approval": "Asks for your approval",
    "question": "Has a question for you",
    "paused": "Paused until you go on",
    "browser": "You have the browser",
    "needs_user": "Cannot go on without you",
    "limit": "Paused at a limit",
    "interrupted": "Cut off when Footwork closed",
    "failed": "Something went wrong",
}
OLDEST_END = timedelta(days=30)


@dataclass(frozen=True)
class Need:
    """One line of the list."""

    key: str
    """Stays the same for as long as the same thing waits."""
    chat: str | None
    title: str
    reason: Reason
    words: str
    since: datetime | None = None
    can_dismiss: bool = False
    schedule: int | None = None
    """The one whose news goes when this is dismissed."""

    @property
    def is_only_news(self) -> bool:
        """Having seen its chat is enough."""
        return self.reason in ("failed", "news")


@dataclass(frozen=True)
class Overview:
    needs: list[Need]
    working: dict[str, str]
    """By chat, an id that is that of the work, or at least of its latest turn."""
    scheduled: list[str] = field(default_factory=list)
    """The schedules' chats."""


@dataclass
class _Followed:
    position: int = 0
    tail: list[Turning] = field(default_factory=list)
    dismissed: str | None = None
    """The key of what the person has put away. None until that has been read."""


def waits_at(tail: Sequence[Turning], *, is_running: bool, has_card: bool) -> tuple[Reason, Turning] | None:
    """Why a chat waits, and since which event. `has_card` is for one that is open with no run."""
    card: ApprovalAsked | None = None
    question: QuestionAsked | None = None
    control: ControlChanged | None = None
    ended: RunEnded | None = None
    for event in tail:
        match event:
            case RunStarted():
                question = ended = control = None
                # One from before a crash was never answered.
                card = card if has_card else None
            case RunEnded():
                ended, question = event, question if event.keeps_question else None
            case QuestionAsked():
                question = event
            case PersonSaid():
                question = None
            case ApprovalAsked():
                card = event
            case ApprovalAnswered() if card and card.id == event.approval:
                card = None
            case ControlChanged():
                control = None if event.holder == "team" else event
    if card and (is_running or has_card):
        return "approval", card
    if question and (is_running or ended):
        return "question", question
    if control and is_running:
        return "browser" if control.holder == "person" else "paused", control
    if ended and not is_running and datetime.now(UTC) - ended.at < OLDEST_END:
        return next(((each, ended) for each in _ENDS if each == ended.status), None)
    return None


class Waiting:
    """Reads only the events that have come since it last looked. Its methods block."""

    def __init__(self, store: Store, schedules: Schedules) -> None:
        self._store, self._schedules, self._tails = store, schedules, store.tails()
        self._followed: dict[str, _Followed] = {}
        self._lock = threading.Lock()

    def look(
        self, with_cards: Collection[str] = (), seen: str | None = None, dismiss: Collection[str] = ()
    ) -> Overview:
        """`with_cards` has this process's chats with an open card, and `seen` is the one being looked at."""
        with self._lock:
            overview, schedules = self._of_chats(with_cards), self._schedules.all()
            needs = []
            for need in self._with_schedules(overview.needs, schedules):
                is_seen = seen is not None and need.chat == seen
                goes = need.can_dismiss and (need.key in dismiss or (is_seen and need.is_only_news))
                if need.schedule and (goes or is_seen):
                    self._schedules.rows.change(need.schedule, news="")
                if not goes:
                    needs.append(need)
                elif need.chat and need.reason != "news":
                    self._put_away(need.chat, need.key)
            return replace(overview, needs=needs, scheduled=[each.chat_id for each in schedules if each.chat_id])

    def _of_chats(self, with_cards: Collection[str]) -> Overview:
        under_way = self._tails.under_way()
        alive = set(filter(self._store.is_alive, set(under_way.values())))
        marks = self._tails.marks({*under_way, *with_cards, *self._tails.cut_short()})
        self._followed = {mark.id: self._caught_up(mark) for mark in marks}
        needs, working = [], {}
        for mark in marks:
            tail, is_running = self._followed[mark.id].tail, under_way.get(mark.id) in alive
            # A run may have ended between the two queries.
            is_running &= not (tail and isinstance(tail[-1], RunEnded))
            if found := waits_at(tail, is_running=is_running, has_card=mark.id in with_cards):
                reason, event = found
                is_over = not is_running and reason != "approval"
                if not (is_over and self._dismissed_in(mark.id) == event.id):
                    needs.append(Need(event.id, mark.id, mark.title, reason, _WORDS[reason], event.at, is_over))
            elif is_running and tail:
                working[mark.id] = tail[-1].run or tail[-1].id
        needs.sort(key=lambda each: (each.can_dismiss, -each.since.timestamp() if each.since else 0))
        return Overview(needs, working)

    def _caught_up(self, mark: ChatMark) -> _Followed:
        followed = self._followed.get(mark.id) or _Followed()
        if followed.position != mark.position:
            followed.tail = [*followed.tail, *self._tails.tail(mark, followed.position)][-LONGEST_TAIL:]
            followed.position = mark.position
        return followed

    def _with_schedules(self, needs: list[Need], schedules: list[Schedule]) -> list[Need]:
        """A chat has one line, so a schedule's news adds one only if nothing else waits there."""
        by_chat: dict[object, Need] = {each.chat: each for each in needs}
        for schedule in (each for each in schedules if each.news):
            if need := by_chat.get(schedule.chat_id):
                by_chat[need.chat] = replace(need, schedule=schedule.id)
            else:
                key, words = f"{schedule.id} {schedule.news}", f"This schedule {schedule.news}"
                by_chat[key] = Need(key, schedule.chat_id, schedule.plan.title, "news", words, None, True, schedule.id)
        return list(by_chat.values())

    def _dismissed_in(self, chat_id: str) -> str:
        followed = self._followed[chat_id]
        if followed.dismissed is None:
            path = self._store.files(chat_id).dismissed
            followed.dismissed = path.read_text(encoding="utf-8") if path.exists() else ""
        return followed.dismissed

    def _put_away(self, chat_id: str, key: str) -> None:
        self._followed[chat_id].dismissed = key
        with reporting_full_disk():
            write_private(self._store.files(chat_id).dismissed, key)
