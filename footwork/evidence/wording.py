"""What was checked of an answer, as lines of plain text."""

from footwork.core.events import RunEnded
from footwork.core.wording import shorten

_LONGEST = 2000


def describe_checks(ended: RunEnded) -> list[str]:
    """Each piece is kept to one line, so that no page can write a line that passes for a verdict."""
    lines = []
    for reply in ended.replies:
        said = f"replied: “{shorten(reply.text, _LONGEST)}”" if reply.text else "showed nothing new."
        lines.append(f"{shorten(reply.action, 200)}: the site {said}")
    if ended.sources:
        lines.append("Sources (a match shows that the page said so, not that it is true):")
    for number, source in enumerate(ended.sources, 1):
        verdict = "The page said" if source.found else "Not found on the page"
        lines += [f"[{number}] {verdict}: “{shorten(source.text, _LONGEST)}”", f"    {shorten(source.url, _LONGEST)}"]
    return lines + [f"This link was never seen, and may not exist: {link}" for link in ended.unseen_links]
