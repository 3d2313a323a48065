"""The words for an approval card and its answer, a page's need for the person, and a block of code."""

import re
from collections.abc import Iterable

from footwork.core.events import (
    ApprovalAnswered,
    ApprovalAsked,
    ApprovalKind,
    CodeRan,
    Event,
    PageNeed,
    RunEnded,
    SentValue,
)
from footwork.core.wording import shorten

HARMLESS = "This changes nothing; don't ask again here"
NOT_SHOWN = "not shown on the page"
TEAM_SAYS = "The team's own words, which nothing has checked"
_LONGEST_DETAILS = 200
_CODE_LABEL = "Code"
_INSTEAD_OF_ANSWERING = {
    "stop": "The task was stopped before you answered",
    "take_over": "You took over the browser instead of answering",
    "message": "You wrote a message instead of approving",
}
_LEFT_UNDONE: dict[ApprovalKind, str] = {
    "tool": "the tool was not used",
    "network": "this connection was not made",
    "host_code": "the code was not run",
    "shared_code": "the routine was not run",
    "remember": "the memory was left as it was",
    "schedule": "it was not scheduled",
    "standing": "each run will still ask",
    "certificate": "the certificate is not trusted",
}


def describe_need(need: PageNeed) -> str:
    if need.turned_away:
        return f"{need.origin} turned Footwork's browser away"
    what = {"sign_in": "a sign-in", "code": "a one-time code", "captcha": "proof of being human"}[need.kind]
    return f"{need.origin} asks for {what}"


def approval_question(request: ApprovalAsked) -> str:
    site = request.origin.partition("://")[2]
    if request.only_packages:
        return f"Let the code install Python packages from {site}? That site is sent only the names that it asks for."
    write = {
        "press": f"Go ahead with this on {site}? Nothing has been pressed yet.",
        "request": f"Send this to {site}? The page is trying to send it.",
        "drafts": f"Let this page save drafts of this one document to {site}? That never publishes or sends it.",
    }
    return {
        "write": write[request.subject],
        "address": f"Open {site}? It is on your own computer or private network, and you did not ask for it.",
        "share": f"Give this to {site}? It may be private, and you did not ask for it to go there.",
        "tool": f"Use the tool {request.origin}? It may change something.",
        "network": f"Let the code connect to {site}? It could send that site the files of this chat.",
        "host_code": "Run this code on your computer? It is not in a sandbox, and can do all that you can.",
        "shared_code": f"Run the code in {request.origin}? Someone else wrote it, and it sees the files of this run.",
        "remember": f"{request.action} this for later chats?",
        "schedule": "Schedule this? It runs while Footwork is open, and reports in a chat of its own.",
        "standing": "Send this form in every run of the schedule, without asking? Anything else is still asked about.",
        "certificate": f"Trust the certificate of {site}? Nobody that this computer knows vouches for it, so it may "
        "not be the site that you mean. If it is your own, or its owner gave you this fingerprint, approve. Footwork "
        "then accepts this one certificate at this one address, until you forget it in Settings, under Logins.",
    }[request.kind]


def repeat_warning(request: ApprovalAsked) -> str:
    if not request.may_repeat:
        return ""
    what = "use of this tool" if request.kind == "tool" else f"step ({request.may_repeat})"
    return f"This may have arrived already: an earlier {what} was cut off on its way. Check before you send it again."


def allowance(request: ApprovalAsked) -> str | None:
    """What may be allowed for the whole task, if anything."""
    if request.only_packages:
        # A yes holds for the task already, and allowing the site would let the code itself connect there.
        return None
    return {"write": "site", "share": "site", "network": "site", "tool": "tool"}.get(request.kind)


def code_value(source: str) -> SentValue:
    """The code that a card is about, as one of its values."""
    return SentValue(label=_CODE_LABEL, value=readable_code(source))


def is_code(request: ApprovalAsked, value: SentValue) -> bool:
    return request.kind in ("host_code", "shared_code", "network", "address") and value.label == _CODE_LABEL


def readable_code(code: str) -> str:
    """With every line break as one, and with nothing unseen that could make it read as other code."""
    lines = re.sub(r"\r\n?", "\n", code).rstrip("\n")
    return "".join(each if each.isprintable() or each in "\n\t" else ascii(each)[1:-1] for each in lines)


def with_margin(text: str) -> str:
    """So that none of its lines can pass for one of Footwork's own."""
    return "\n".join(f"  | {line}" for line in text.splitlines())


def describe_code(ran: CodeRan) -> str:
    what = "Python code" if ran.language == "python" else "shell commands"
    if not ran.ok:
        return f"The {what} failed"
    return f"Ran {what}" + ("" if ran.output.strip() else ", which printed nothing")


def on_one_line(text: str) -> str:
    return readable_code(" ".join(text.split()))


def hidden_first(values: Iterable[SentValue]) -> list[SentValue]:
    return sorted(values, key=lambda each: not each.is_hidden)


def sides(value: SentValue) -> list[tuple[str, str]]:
    """Its texts, each with the word that goes before it. An empty side may be a long text's lack of changed lines."""
    if value.old is None or value.old == value.value:
        return [("", value.value)]
    if value.old and value.value:
        return [("was", value.old), ("now", value.value)]
    return [("added", value.value)] if value.value else [("removed", value.old)]


def has_lines(value: SentValue) -> bool:
    return any(len(text.splitlines()) > 1 for _, text in sides(value))


def remark_on(value: SentValue) -> str:
    is_excerpt = has_lines(value) and value.old not in (None, value.value)
    return ", ".join([NOT_SHOWN] * value.is_hidden + ["changed lines only"] * is_excerpt)


def value_rows(values: Iterable[SentValue]) -> list[tuple[str, str]]:
    """Labels and texts, for a table of two columns."""
    return [
        (_with_remarks(each.label, word, remark_on(each)), text)
        for each in hidden_first(values)
        for word, text in sides(each)
    ]


def _with_remarks(label: str, *remarks: str) -> str:
    return f"{label} ({', '.join(filter(None, remarks))})" if any(remarks) else label


def describe_value(value: SentValue) -> str:
    """Every line starts with Footwork's own mark or word, so that a page can write no line of its own."""
    label, parts = f"- {_with_remarks(on_one_line(value.label), remark_on(value))}:", sides(value)
    if has_lines(value):
        blocks = (f"  {word}:\n" * bool(word) + with_margin(readable_code(text)) for word, text in parts)
        return "\n".join([label, *blocks])
    if not parts[0][0]:
        return f"{label} {on_one_line(value.value)}".rstrip()
    return "\n".join([label, *(f"  {word}: {on_one_line(text)}" for word, text in parts)])


def describe_approval(request: ApprovalAsked) -> str:
    question = on_one_line(f"{approval_question(request)} {repeat_warning(request)}")
    lines = [f"This needs your approval: {on_one_line(request.headline) or question}"]
    lines += [question] if request.headline.strip() else []
    lines.append(f"Step: {on_one_line(request.action)}")
    lines += [
        f"- {each.label}:\n{with_margin(readable_code(each.value))}" if is_code(request, each) else describe_value(each)
        for each in hidden_first(request.values)
    ]
    if request.team_says:
        lines.append(f"{TEAM_SAYS}: “{on_one_line(request.team_says)}”")
    if details := "; ".join(f"{label}: {text}" for label, text in value_rows(request.details)):
        lines.append(f"Details: {on_one_line(shorten(details, _LONGEST_DETAILS))}")
    return "\n".join(lines)


def describe_answer(request: ApprovalAsked, answer: ApprovalAnswered) -> str:
    """Only what is known: the page may have sent something else, by another way."""
    if answer.decision == "declined":
        undone = _LEFT_UNDONE.get(request.kind, "this request was not sent")
        return f"{_why_not(answer)}, so {'it was not pressed' if request.subject == 'press' else undone}."
    if answer.by_program:
        return f"The program “{answer.by_program}” approved this."
    if not answer.by_person:
        return "This was approved in advance, with --yes."
    if answer.decision == "harmless":
        return "You said that this changes nothing, and not to ask about it again here."
    if answer.decision == "site" and (what := allowance(request)):
        return f"You allowed this {what} for this task."
    if request.subject == "drafts":
        return "You approved this, and later drafts of this one document."
    return "You approved this."


def _why_not(answer: ApprovalAnswered) -> str:
    if answer.cause:
        return _INSTEAD_OF_ANSWERING[answer.cause]
    if answer.by_program:
        return f"The program “{answer.by_program}” declined this"
    return "You declined this" if is_declined_by_button(answer) else "This was not approved"


def is_declined_by_button(answer: ApprovalAnswered) -> bool:
    """An answer that was stored before there were causes may as well have been a Stop."""
    has_no_cause = "cause" in answer.model_fields_set and answer.cause is None
    return answer.decision == "declined" and answer.by_person and has_no_cause


def ends_on_a_card(ended: RunEnded, earlier: Iterable[Event]) -> bool:
    """Nobody was there to approve, so the run's answer is that card in words, which are a page's and no Markdown."""
    return ended.status == "needs_user" and any(
        isinstance(each, ApprovalAnswered)
        and (each.run, each.decision, each.by_person, each.by_program) == (ended.run, "declined", False, "")
        for each in earlier
    )
