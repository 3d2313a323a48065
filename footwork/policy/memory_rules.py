"""What may be remembered for later chats, and when the person must confirm it. It is all worked out from the log."""

import re
from collections.abc import Iterator, Sequence

from footwork.core import events
from footwork.core.events import ActionDone, Event, PersonSaid, QuestionAsked, TurnStarted
from footwork.core.secret_mentions import asks_for_secret, gives_secret
from footwork.policy.known_passwords import HIDDEN, Secrets
from footwork.policy.trust import LONGEST_UNPASTED

MEMORY_TOOLS = ("remember", "forget")
LONGEST_FACT = 300

# Any other kind of event, also one that is added later, counts as bringing in something from outside.
_BRING_NOTHING_IN = (
    events.RunStarted,
    events.RunEnded,
    events.AgentSaid,
    events.ModelCalled,
    events.QuestionAsked,
    events.PlanUpdated,
    events.ApprovalAsked,
    events.ApprovalAnswered,
    events.Notice,
)
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
# Chinese, Japanese and Thai put no spaces between words.
_SPACED_LETTER = r"[^\W\u0e00-\u0eff\u3040-\u9fff]"


class NotRememberedError(Exception):
    """The text says why, in words for the person."""


def own_words(fact: str, history: Sequence[Event], known: Secrets) -> str:
    """The fact as the person typed it in this chat."""
    wanted = _tidy(fact).strip("\"'.!。 ").translate(_STRAIGHT_QUOTES)
    if len(wanted) > LONGEST_FACT:
        raise NotRememberedError(f"A memory can have {LONGEST_FACT} characters.")
    start = f"(?<!{_SPACED_LETTER})" if re.match(_SPACED_LETTER, wanted[:1]) else ""
    end = f"(?!{_SPACED_LETTER})" if re.match(_SPACED_LETTER, wanted[-1:]) else ""
    pattern = re.compile(start + re.escape(wanted) + end, re.IGNORECASE)
    for question, message in reversed(list(_typed(history))) if wanted else ():
        if found := pattern.search(message.translate(_STRAIGHT_QUOTES)):
            # The whole message counts, or "hunter2" could be picked out of "my password is hunter2".
            if asks_for_secret(question) or gives_secret(message) or HIDDEN in known.hide(message):
                raise NotRememberedError("Nothing is remembered from a message that may hold a password, key or card.")
            return message[found.start() : found.end()]
    raise NotRememberedError("Only words that were typed in this chat can be remembered, exactly as they were typed.")


def has_seen_outside(history: Sequence[Event], agent: str, *, trusts_teammates: bool) -> bool:
    """Whether a page, a file or a tool's result may have been in a model's view at any time in this chat."""

    def is_from_inside(event: Event) -> bool:
        match event:
            case PersonSaid():
                return not event.files and len(event.text) <= LONGEST_UNPASTED
            case events.RunStarted() if event.called_by:
                # A program's words are not the person's.
                return False
            case ActionDone():
                return event.tool in MEMORY_TOOLS
            case TurnStarted():
                return trusts_teammates or event.agent == agent
        return isinstance(event, _BRING_NOTHING_IN)

    return not all(map(is_from_inside, history))


def _typed(history: Sequence[Event]) -> Iterator[tuple[str, str]]:
    """Each message that the person typed, after the question that it answered."""
    question = ""
    for event in history:
        if isinstance(event, QuestionAsked):
            question = event.text
        elif isinstance(event, PersonSaid):
            if not event.pressed:
                yield question, _tidy(event.text)
            question = ""


def _tidy(text: str) -> str:
    """A memory is one line, with nothing in it that a terminal would obey."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).split())
