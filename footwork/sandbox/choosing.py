"""Finding a sandbox that works on this machine."""

import shutil
from pathlib import Path

from footwork.core.events import Journal
from footwork.sandbox.bubblewrap import Bubblewrap
from footwork.sandbox.code import NoSandboxError
from footwork.sandbox.settings import SandboxSettings
from footwork.sandbox.walls import Walls


async def find_walls(caps: SandboxSettings, home: Path, journal: Journal) -> Walls:
    if caps.sandbox != "off" and (program := shutil.which("bwrap")):
        return Bubblewrap(program)
    raise NoSandboxError("Code cannot run, because there is no sandbox; install bubblewrap.")
