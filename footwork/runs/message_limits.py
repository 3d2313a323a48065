"""How much one message may hold."""

from footwork.core.errors import FootworkError

LONGEST_MESSAGE = 100_000
MOST_ATTACHMENTS = 20


def check_message_size(characters: int, attachments: int) -> None:
    if characters > LONGEST_MESSAGE:
        raise FootworkError(f"A message can have {LONGEST_MESSAGE:,} characters; attach longer text as a file.")
    if attachments > MOST_ATTACHMENTS:
        raise FootworkError(f"A message can have {MOST_ATTACHMENTS} files; send the others with the next one.")
