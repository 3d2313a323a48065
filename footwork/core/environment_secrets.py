"""The keys and passwords among the environment's variables, for whatever must leave them out."""

import os
import re
from urllib.parse import unquote

from footwork.core.settings import database_url

_SECRET_VARIABLE = re.compile(r"(?:^|_)(?:KEY|TOKEN|SECRET|PASSWORD)$|^PGPASSWORD$")
_PASSWORD_IN_ADDRESS = re.compile(r"//[^:/]*:(.+)@|[?&]password=([^&]+)")
# Shorter ones are placeholders and preferences, such as "none" and "en-GB".
SHORTEST_KEY = 12


def environment_secrets() -> list[str]:
    """Longest first, since one may hold another."""
    secrets = {value for name, value in os.environ.items() if _SECRET_VARIABLE.search(name)}
    for found in _PASSWORD_IN_ADDRESS.finditer(database_url() or ""):
        password = found[1] or found[2]
        # With what stands around it, even a short one is long enough to be told from a word.
        secrets |= {found.string[: found.end()], password, unquote(password)}
    return sorted((each for each in secrets if len(each) >= SHORTEST_KEY), key=len, reverse=True)
