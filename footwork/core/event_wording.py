"""The words for an approval, a need or a block of code."""

import re

from footwork.core.events import ApprovalAsked, CodeRan, PageNeed, SentValue


def describe_need(need: PageNeed) -> str:
    what = {"sign_in": "a sign-in", "code": "a one-time code", "captcha": "proof of being human"}[need.kind]
    return f"{need.origin} asks for {what}"


def approval_question(request: ApprovalAsked) -> str:
    site = request.origin.partition("://")[2]
    if request.only_packages:
        return f"Let the code install Python packages from {site}? That site is sent only the names that it asks for."
    return {
        "write": f"Send this to {site}?",
        "address": f"Open {site}? It is on your own computer or private network, and you did not ask for it.",
        "share": f"Give this to {site}? It may be private, and you did not ask for it to go there.",
        "tool": f"Use the tool {request.origin}? It may change something.",
        "network": f"Let the code connect to {site}? It could send that site the files of this chat.",
        "host_code": "Run this code on your computer? It is not in a sandbox, and can do all that you can.",
        "remember": "Forget this?" if request.action == "Forget" else "Remember this for later chats?",
        "schedule": "Schedule this? It runs while Footwork is open, and reports in a chat of its own.",
        "standing": "Send this form in every run of the schedule, without asking? Anything else is still asked about.",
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


def is_code(request: ApprovalAsked, value: SentValue) -> bool:
    return request.kind in ("host_code", "network", "address") and value.label == "Code"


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


def describe_approval(request: ApprovalAsked) -> str:
    values = [
        f"- {each.label}:\n{with_margin(readable_code(each.value))}"
        if is_code(request, each)
        else " ".join(f"- {each.label}: {each.value}".split())
        for each in request.values
    ]
    question = f"This needs your approval: {approval_question(request)} {repeat_warning(request)}".strip()
    return "\n".join([question, f"Step: {request.action}", *values])
