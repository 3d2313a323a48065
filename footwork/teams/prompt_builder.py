"""Turning the team's conversation and the open page into the messages that a model is sent."""

from collections.abc import Mapping

from autogen_core import FunctionCall, Image
from autogen_core.models import (
    AssistantMessage,
    FunctionExecutionResult,
    FunctionExecutionResultMessage,
    LLMMessage,
    UserMessage,
)

from footwork.models.protocol import Picture
from footwork.teams.conversation import FOOTWORK, PERSON, Attempt, Conversation, Outline, RememberedStep, Said
from footwork.teams.fences import disarm, untrusted
from footwork.teams.model_client import FLEETING, EncodedImage


def _said(entry: Said) -> str:
    if entry.source == PERSON:
        attached = f"\nAttached files: {disarm(', '.join(entry.files))}" if entry.files else ""
        return f"<person>\n{disarm(entry.text)}\n</person>{attached}"
    if entry.output_for:
        return f"The code's output:\n{untrusted(entry.text)}"
    if entry.source == FOOTWORK:
        return f"({entry.text})"
    return f'<teammate name="{entry.source}">\n{disarm(entry.text)}\n</teammate>'


def _outline(entry: Outline) -> str:
    changes = ["Changes made so far:", *entry.changes] if entry.changes else []
    return "Earlier steps, shortened:\n" + untrusted("\n".join([*entry.lines, *changes]))


def _recorded(step: RememberedStep) -> str:
    def line(attempt: Attempt) -> str:
        title = attempt.title or attempt.call.name
        return attempt.result if title in attempt.result else f"{title}: {attempt.result}"

    return untrusted("\n".join(filter(None, [step.text, *map(line, step.attempts)])))


def as_own_history(conversation: Conversation, agent: str, attachments: Mapping[str, Picture]) -> list[LLMMessage]:
    """The chat as the agent lived it, with its own calls and their results."""
    messages: list[LLMMessage] = []
    for entry in conversation.entries:
        match entry:
            case Said() if entry.source == agent:
                messages.append(AssistantMessage(content=entry.text, source=agent))
            case Said():
                images = [EncodedImage(attachments[name]) for name in entry.files if name in attachments]
                messages.append(UserMessage(content=[_said(entry), *images], source=entry.source))
            case Outline():
                messages.append(UserMessage(content=_outline(entry), source=FOOTWORK))
            case RememberedStep() if entry.agent != agent:
                messages.append(UserMessage(content=f"{entry.agent} did this:\n{_recorded(entry)}", source=FOOTWORK))
            case RememberedStep(attempts=attempts):
                calls = [FunctionCall(each.call.id, each.call.arguments, each.call.name) for each in attempts]
                results = [
                    FunctionExecutionResult(call_id=each.call.id, name=each.call.name, content=disarm(each.result))
                    for each in attempts
                ]
                messages.append(AssistantMessage(content=calls, thought=entry.text or None, source=agent))
                messages.append(FunctionExecutionResultMessage(content=results))
    return messages


def as_record(conversation: Conversation, attachments: Mapping[str, Picture]) -> UserMessage:
    """The chat as an onlooker reads it."""
    parts: list[str] = []
    for entry in conversation.entries:
        match entry:
            case Said():
                parts.append(_said(entry))
            case Outline():
                parts.append(_outline(entry))
            case RememberedStep():
                parts.append(_recorded(entry))
    record = "\n".join(parts).replace("</untrusted>\n<untrusted>\n", "")
    return UserMessage(content=[record, *map(EncodedImage, attachments.values())], source=FOOTWORK)


def latest_messages(conversation: Conversation, latest: int) -> str:
    return "\n".join(map(_said, conversation.said()[-latest:]))


def standing_facts(briefing: str) -> list[LLMMessage]:
    """What the person had remembered goes first. Beside the page it would be in a tool's result, and not trusted."""
    return [UserMessage(content=disarm(briefing), source=FOOTWORK)] if briefing else []


def present_moment(conversation: Conversation, *parts: str, picture: bytes | None = None) -> UserMessage:
    """What comes last: plan, notes and page. It is never remembered, so only the newest page is paid for."""
    notes = (
        "Notes so far:\n" + untrusted("\n".join(f"- {note}" for note in conversation.notes))
        if conversation.notes
        else ""
    )
    plan = f"The plan that the person approved:\n{disarm(conversation.plan.as_text())}" if conversation.plan else ""
    content: list[str | Image] = ["\n\n".join(filter(None, [plan, notes, *parts]))]
    if picture:
        content.append(EncodedImage(Picture(picture)))
    return UserMessage(content=content, source=FLEETING)
