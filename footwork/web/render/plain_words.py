"""What the chat says in place of the names, data and code that the team works with."""

import re
from collections.abc import Iterable, Sequence

from footwork.core.events import ActionDone, CodeRan
from footwork.core.wording import capitalized, listed, spoken
from footwork.web.render.markdown import as_block, as_plain_text, is_data

_BUILT_IN = {
    "web_surfer": "the browser",
    "user_proxy": "you",
    "footwork_orchestrator": "the team's leader",
    "footwork_checker": "the checker",
}
_LONGEST_OPEN_RESULT = 80
_MOST_FILES_NAMED = 2
_EXCEPTION = re.compile(r"\w(?:Error|Exception)\b")


def with_spoken_names(text: str, agents: Iterable[str] = ()) -> str:
    """Agents call each other by the names in their team's file. Code, paths and addresses keep them."""
    names = {name: spoken(name) for name in agents if "_" in name} | _BUILT_IN
    either = "|".join(map(re.escape, names))
    pattern = rf"(?s:```.*?(?:```|$))|(?<![\w/.=-])([Tt]he )?(`?)({either})\2(?![\w/]|\.\w)"

    def say(found: re.Match[str]) -> str:
        if not found[3]:
            return found[0]
        words = names[found[3]] if found[3] in _BUILT_IN else (found[1] or "") + names[found[3]]
        starts_sentence = re.search(r"(?:^|[.!?] |\n)[-* ]*\Z", text[max(0, found.start() - 8) : found.start()])
        return capitalized(words) if starts_sentence else words

    return re.sub(pattern, say, text)


def describe_action(done: ActionDone) -> tuple[str, str]:
    """Its title, and the Markdown beneath. What a tool was given, and data that came back, go in a block that folds."""
    is_on_a_page = done.url or done.trace
    call = None if is_on_a_page else re.fullmatch(rf"(.*?) {re.escape(done.tool)}(?: \((.*)\))?", done.title)
    is_long = done.ok and len(done.detail) > _LONGEST_OPEN_RESULT
    is_raw = is_data(done.detail) or bool(call and (is_long or _EXCEPTION.search(done.detail)))
    folded = "\n\n".join(filter(None, [call and call[2], done.detail if is_raw else ""]))
    parts = ["" if is_raw else as_plain_text(done.detail), folded and as_block(folded, "details")]
    title = f"{call[1]} “{capitalized(spoken(done.tool))}”" if call else done.title
    return title, "\n\n".join(filter(None, parts))


def describe_deed(ran: CodeRan, files: Sequence[str] = ()) -> str:
    """The line that stands for code while it is folded."""
    if not ran.ok:
        return "The code did not work"
    if files:
        return f"The code made {listed(files, _MOST_FILES_NAMED)}"
    return "The code gave a result" if ran.output.strip() else "The code ran to its end"
