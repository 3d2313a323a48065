"""How much is read, and how a file is refused."""

MEGABYTE = 1_000_000
LARGEST_FILE = 25 * MEGABYTE
LARGEST_UNPACKED = 60 * MEGABYTE
# As the upload in the chat counts 100 MB.
LARGEST_ATTACHMENT = 100 * 2**20
LARGEST_UNPACKED_WORKBOOK = 1000 * MEGABYTE
MOST_PIXELS = 64_000_000
MOST_PAGES = 500
MOST_MEMORY = 1000 * MEGABYTE
LONGEST_SECONDS = 90

DAMAGED = "The file is damaged or incomplete, so it cannot be read."
LOCKED = "The file is locked with a password; a copy saved without one can be read."
EMPTY = "The file is empty."
TOO_LARGE = f"The file is larger than the {LARGEST_FILE // MEGABYTE} MB that can be read."


class UnreadableError(Exception):
    """The text is one sentence that names the cause, for the person and the model alike."""
