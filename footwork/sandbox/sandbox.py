"""Where a run's code is run."""

import asyncio
import tempfile
from pathlib import Path

from footwork.core.errors import FootworkError
from footwork.core.private_files import make_private_folder
from footwork.core.settings import Settings, load_settings
from footwork.network.filter import Filter
from footwork.policy.oversight import Oversight
from footwork.sandbox.block import Block
from footwork.sandbox.choosing import find_walls, forget
from footwork.sandbox.code import Code, NoSandboxError, Result
from footwork.sandbox.host import run_on_host
from footwork.sandbox.keeping import keep, private_folder
from footwork.sandbox.output import ending
from footwork.sandbox.packing import pack, packages_file
from footwork.sandbox.programs import to_the_end
from footwork.sandbox.settings import SandboxSettings
from footwork.sandbox.walls import Walls
from footwork.sandbox.warming import font_list
from footwork.sandbox.way_out import WayOut
from footwork.store.workspace import Workspace


class Sandbox:
    """One for each run."""

    def __init__(self, settings: Settings, workspace: Workspace, oversight: Oversight, network: Filter) -> None:
        self._home = settings.home
        self._caps = load_settings(SandboxSettings)
        self._workspace = workspace
        self._oversight = oversight
        self._way_out = WayOut(oversight, network)
        self._one_at_a_time = asyncio.Lock()

    def describe(self) -> str:
        """For the prompt of whoever writes the code."""
        caps = self._caps
        if caps.sandbox == "off":
            return "Running code is turned off on this computer."
        shared = (
            "Each block starts afresh in the folder with the chat's files, so variables do not carry over, and "
            "nobody can type into it. Files that it writes there are kept and offered to the person. "
            "Python has pandas, matplotlib and openpyxl; save charts as PNG. "
            f"A block may take {caps.sandbox_seconds:g} seconds, "
            f"and {caps.sandbox_output_characters:,} characters of what it prints are shown. "
        )
        if caps.sandbox == "host":
            return f"{shared}It runs on the person's own computer, and they must approve each block. Install nothing."
        return (
            f"{shared}It runs in a Linux sandbox with {caps.sandbox_memory_mb:,} MB of memory, "
            f"{caps.sandbox_processes} processes and {caps.sandbox_disk_mb:,} MB for files. "
            "Hidden files, links, /tmp and background processes end with the block. "
            "Only HTTP and HTTPS lead out, through the proxy that is already set, and the person is asked about "
            "each host. For another package, run `pip install NAME` in a sh block; it stays for this chat."
        )

    async def run(self, code: Code) -> Result:
        """Raises NoSandboxError. Cancelling ends all that the code started, and leaves the files as they were."""
        async with self._one_at_a_time:
            if self._caps.sandbox == "host":
                return await run_on_host(code, self._workspace, self._oversight, self._caps)
            walls = await find_walls(self._caps, self._home, self._oversight.journal.emit)
            try:
                return await self._run_within(walls, code)
            except NoSandboxError:
                forget(walls)
                raise
            except OSError as error:
                raise FootworkError(
                    f"The code's files could not be moved ({error.strerror}); check that the disk has room."
                ) from error

    async def _run_within(self, walls: Walls, code: Code) -> Result:
        workspace, block = self._workspace, Block(code, walls, self._caps, self._home)
        luggage, remarks = await asyncio.to_thread(pack, workspace, walls, self._caps)
        if walls.libraries:
            luggage.fonts = await font_list(self._home, code.source)
        self._way_out.begin(code.source)
        arrivals = tempfile.TemporaryDirectory(prefix="arriving-", dir=make_private_folder(private_folder(workspace)))
        files: list[str] = []

        def unpack(ok: bool) -> None:
            saved, said = keep(block.changes, workspace, set(luggage.files), ok=ok)
            files.extend(saved)
            remarks.extend(said)
            if block.changes.packages:
                block.changes.packages.replace(packages_file(workspace, walls))

        try:
            await block.run(luggage, Path(arrivals.name), self._way_out)
            last = ending(block.status, block.limit, block.output.text(), self._caps)
            await to_the_end(asyncio.to_thread(unpack, not last))
        finally:
            await to_the_end(asyncio.to_thread(arrivals.cleanup))
        return Result(not last, block.output.closed_with([*remarks, *self._way_out.remarks.values(), *last]), files)
