"""Work that pandas and matplotlib do on their first start, and that a read-only sandbox would repeat for each block."""

import asyncio
import hashlib
import os
import re
import sys
import tempfile
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from footwork.core.private_files import make_private_folder
from footwork.sandbox.programs import call

_NEEDS_IT = re.compile(r"pandas|matplotlib|openpyxl|seaborn|pip3? install")
_FONT_FOLDERS = ("/usr/share/fonts", "/usr/local/share/fonts")
# Importing leaves the bytecode, and drawing lists the fonts.
_FIRST_START = """
import io, openpyxl, pandas, pip._internal.commands.install
pandas.Series([1]).plot().figure.savefig(io.BytesIO())
"""


async def font_list(home: Path, source: str) -> Path | None:
    """Made on the host and never by a block, so that no chat can pass anything to another through it."""
    if not _NEEDS_IT.search(source):
        return None
    folder = home / "sandbox" / await asyncio.to_thread(_fingerprint)
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=make_private_folder(folder.parent)) as scratch:
            made = Path(scratch, "made")
            # With another home, the person's own fonts are left out, as they are from the sandbox.
            variables = {"HOME": scratch, "MPLCONFIGDIR": str(made), "MPLBACKEND": "Agg", "PATH": os.defpath}
            await call(sys.executable, "-I", "-c", _FIRST_START, seconds=120, environment=variables)
            # Another chat may have been quicker.
            with suppress(OSError):
                await asyncio.to_thread(made.rename, folder)
    return next(folder.glob("fontlist*.json"), None)


def _fingerprint() -> str:
    fonts = sorted((folder, sorted(files)) for top in _FONT_FOLDERS for folder, _, files in os.walk(top))
    state = (sys.prefix, sys.version, version("matplotlib"), version("pandas"), fonts)
    return hashlib.sha256(repr(state).encode()).hexdigest()[:16]
