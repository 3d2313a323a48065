"""Telling the person what a team cannot do, where they would otherwise take it as done."""

import re
from collections.abc import Iterable, Iterator

from footwork.teams.catalog import TeamFolder
from footwork.teams.names import tool_in_words

NO_MEMORY_PROMPT = "You cannot remember anything for later chats. If asked to, say so."
"""This covers the wordings and languages that the pattern misses."""
_ASKS_TO_REMEMBER = re.compile(
    r"(?:^|[.!?,:;]|\b(?:please|and|also|always|(?:can|could|will|would) you))\s*"
    r"(?:remember|memori[sz]e|(?:do not|don['’]t|never) forget)\b(?! (?:to|when|what)\b)",
    re.IGNORECASE | re.MULTILINE,
)
_NO_MEMORY = (
    "This team has no memory, so it keeps nothing for later chats. Tell the Web team instead, "
    "or tick “Remembers what you ask it to” when you change this team under Teams."
)


def lost_tools(team: TeamFolder) -> str:
    """Empty when it has lost none."""
    if not (tools := list(dict.fromkeys(map(tool_in_words, team.lost_tools)))):
        return ""
    which, them = ("the tool", "it") if len(tools) == 1 else ("the tools", "them")
    return f"This team has lost {which} {', '.join(tools)}, as the owner no longer shares {them}. The rest still works."


def lacks(team: TeamFolder, messages: Iterable[str]) -> Iterator[str]:
    """What to say as a run starts on these messages."""
    if lost := lost_tools(team):
        yield lost
    if not team.spec.remembers and any(map(_ASKS_TO_REMEMBER.search, messages)):
        yield _NO_MEMORY
