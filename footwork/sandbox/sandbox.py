"""A run's sandbox: it gathers the chat's files, runs a block of code, and keeps what that changed."""

import asyncio
import hashlib
import os
import re
import shutil
import sys
import tempfile
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from footwork.core.errors import FootworkError
from footwork.core.events import Notice
from footwork.core.private_files import make_private_folder
from footwork.core.settings import Settings, load_settings
from footwork.core.wording import MEBIBYTE
from footwork.network.filter import Filter
from footwork.policy.oversight import Oversight
from footwork.sandbox.backend import Backend, run_program, to_the_end
from footwork.sandbox.code import MOST_FILES, Code, CodeResult, NoSandboxError, SandboxSettings, ending
from footwork.sandbox.detect import find_backend, forget
from footwork.sandbox.kernels import ChatKernel
from footwork.sandbox.network_access import CodeNetworkAccess, trusted_certificates
from footwork.sandbox.no_sandbox import run_on_host
from footwork.sandbox.returned_files import executables, file_stats, keep_changes, private_folder
from footwork.sandbox.run_block import BlockInputs, BlockRun
from footwork.store.workspace import Workspace

# The largest page that a file in memory is rounded up to.
_PAGE = 16 * 1024
_NEEDS_IT = re.compile(r"pandas|matplotlib|openpyxl|seaborn|pip3? install")
_FONT_FOLDERS = ("/usr/share/fonts", "/usr/local/share/fonts")
# Importing leaves the bytecode, and drawing lists the fonts.
_FIRST_START = """
import io, ipykernel.kernelapp, openpyxl, pandas, pip._internal.commands.install
pandas.Series([1]).plot().figure.savefig(io.BytesIO())
"""
_AFRESH = "Each block starts afresh in the folder with the chat's files, so variables do not carry over"
_LASTING = (
    "Python blocks run in one Jupyter kernel, so variables and imports last, also to later messages, and a last "
    "expression's value is printed. Each block starts in the folder with the chat's files"
)
_LOST = "The Python kernel was lost, because {}. Its variables and imports are gone, and the chat's files are kept."
_LOAD_AGAIN = "Load again whatever the next block needs."
_NEW_KERNEL = "This block ran in a new kernel, with none of the earlier variables."
_NO_KERNEL_ON_HOST = "Variables do not last from one block of code to the next here, since that needs a sandbox."


class Sandbox:
    """Runs the code of one run, a block at a time."""

    def __init__(
        self,
        settings: Settings,
        workspace: Workspace,
        oversight: Oversight,
        network: Filter,
        kernel: ChatKernel | None = None,
    ) -> None:
        self._home = settings.home
        self._caps = load_settings(SandboxSettings)
        self._workspace = workspace
        self._oversight = oversight
        self._network_access = CodeNetworkAccess(oversight, network)
        self._one_at_a_time = asyncio.Lock()
        self._kernel = kernel if self._caps.sandbox not in ("host", "off") else None
        self._writer_knows_of_loss = False
        self._has_said_no_kernel = False

    @property
    def has_kernel(self) -> bool:
        return self._kernel is not None

    async def briefing(self, *, keep_variables: bool) -> str:
        """For the prompt of whoever writes the code."""
        if not (keep_variables and self._kernel):
            return self.describe()
        # Not while a block runs, whose kernel may be about to start.
        async with self._one_at_a_time:
            loss = await self._tell_of_loss(self._kernel)
        return f"{self.describe(keep_variables=True)} {loss}".rstrip()

    def describe(self, *, keep_variables: bool = False) -> str:
        caps = self._caps
        if caps.sandbox == "off":
            return "Running code is turned off on this computer."
        shared = (
            f"{_LASTING if keep_variables else _AFRESH}, and "
            "nobody can type into it. Files that it writes there are kept and offered to the person. "
            "Python has pandas, matplotlib and openpyxl; save charts as PNG. "
            f"A block may take {caps.sandbox_seconds:g} seconds, "
            f"and {caps.sandbox_output_characters:,} characters of what it prints are shown. "
        )
        if caps.sandbox == "host":
            return f"{shared}It runs on the person's own computer, and they must approve each block. Install nothing."
        passing = "Links" if keep_variables else "Hidden files, links, /tmp"
        return (
            f"{shared}It runs in a Linux sandbox with {caps.sandbox_memory_mb:,} MB of memory, "
            f"{caps.sandbox_processes} processes and {caps.sandbox_disk_mb:,} MB for files. "
            f"{passing} and background processes end with the block. "
            "Only HTTP and HTTPS lead out, through the proxy that is already set, and the person is asked about "
            "each host. For another package, run `pip install NAME` in a sh block; it stays for this chat."
        )

    async def run(self, code: Code, *, keep_variables: bool = False) -> CodeResult:
        """Raises NoSandboxError. Cancelling ends all that the code started, and leaves the files as they were."""
        async with self._one_at_a_time:
            if self._caps.sandbox == "host":
                if keep_variables and not self._has_said_no_kernel:
                    self._has_said_no_kernel = True
                    self._oversight.journal.emit(Notice(text=_NO_KERNEL_ON_HOST))
                return await run_on_host(code, self._workspace, self._oversight, self._caps)
            backend = await find_backend(self._caps, self._home, self._oversight.journal.emit)
            try:
                if keep_variables and self._kernel:
                    with self._kernel.in_use(self._caps.sandbox_idle_minutes * 60):
                        return await self._run_with_kernel(backend, code, self._kernel)
                return await self._run_within(backend, code)
            except NoSandboxError:
                forget(backend)
                raise
            except OSError as error:
                raise FootworkError(
                    f"The code's files could not be moved ({error.strerror}); check that the disk has room."
                ) from error

    async def _run_with_kernel(self, backend: Backend, code: Code, kernel: ChatKernel) -> CodeResult:
        knew = self._writer_knows_of_loss
        if (loss := await self._tell_of_loss(kernel)) and not knew:
            return CodeResult(False, f"The code was not run. {loss}", [])
        if code.language == "sh" and not kernel.is_alive:
            return await self._run_within(backend, code)
        self._writer_knows_of_loss = False
        result = await self._run_within(backend, code, kernel)
        lost_now = await self._tell_of_loss(kernel)
        if not (loss or lost_now):
            return result
        output = f"{result.output.rstrip()}\n{lost_now or _NEW_KERNEL}".lstrip("\n")
        # The blocks that follow in the same reply count on the variables.
        return CodeResult(result.ok and not lost_now, output, result.files)

    async def _tell_of_loss(self, kernel: ChatKernel) -> str:
        """Tells the person once, and returns the words for the code's writer. Empty if nothing is lost."""
        if not (loss := await kernel.loss()):
            return ""
        if loss.is_news:
            self._oversight.journal.emit(Notice(text=_LOST.format(loss.cause)))
        self._writer_knows_of_loss = True
        return f"{_LOST.format(loss.cause)} {_LOAD_AGAIN}"

    async def _run_within(self, backend: Backend, code: Code, kernel: ChatKernel | None = None) -> CodeResult:
        workspace, block = self._workspace, BlockRun(code, backend, self._caps, self._home)
        inputs, remarks = await asyncio.to_thread(gather_inputs, workspace, backend, self._caps)
        if backend.libraries:
            inputs.fonts = await font_list(self._home, code.source)
        self._network_access.begin(code.source)
        incoming = tempfile.TemporaryDirectory(prefix="arriving-", dir=make_private_folder(private_folder(workspace)))
        files: list[str] = []

        def keep_outputs(ok: bool) -> None:
            saved, said = keep_changes(block.changes, workspace, set(inputs.files), ok=ok)
            files.extend(saved)
            remarks.extend(said)
            if block.changes.packages:
                block.changes.packages.replace(packages_file(workspace, backend))

        try:
            if kernel:
                await kernel.run(block, inputs, Path(incoming.name), self._network_access)
            else:
                await block.run(inputs, Path(incoming.name), self._network_access)
            last = ending(block.status, block.limit, block.output.text(), self._caps)
            await to_the_end(asyncio.to_thread(keep_outputs, not last))
        finally:
            await to_the_end(asyncio.to_thread(incoming.cleanup))
        return CodeResult(
            not last, block.output.closed_with([*remarks, *self._network_access.remarks.values(), *last]), files
        )


def gather_inputs(workspace: Workspace, backend: Backend, caps: SandboxSettings) -> tuple[BlockInputs, list[str]]:
    """What goes into the sandbox, newest files first, and a sentence if some do not fit."""
    make_private_folder(workspace.folder)
    for left_by_a_crash in private_folder(workspace).glob("arriving-*"):
        shutil.rmtree(left_by_a_crash, ignore_errors=True)
    inputs = BlockInputs(folders=workspace.folders()[: MOST_FILES // 2], certificates=trusted_certificates())
    inputs.executables = executables(workspace)
    found = file_stats(workspace)
    room = caps.sandbox_disk_mb * MEBIBYTE
    for name in sorted(found, key=lambda name: -found[name].st_mtime):
        if (size := found[name].st_size + _PAGE) < room and len(inputs.files) + len(inputs.folders) < MOST_FILES:
            inputs.files[name] = workspace.folder / name
            room -= size
    unseen = [repr(name) for name in found if name not in inputs.files]
    if (packages := packages_file(workspace, backend)).exists():
        if packages.stat().st_size < caps.sandbox_disk_mb * MEBIBYTE:
            inputs.packages = packages
        else:
            unseen.insert(0, "the packages installed earlier")
    limit = f"{caps.sandbox_disk_mb:,} MB and {MOST_FILES:,} files"
    named = ", ".join(unseen[:5]) + (" and others" if unseen[5:] else "")
    return inputs, [f"The sandbox holds {limit}, so the code did not see {named}."] if unseen else []


def packages_file(workspace: Workspace, backend: Backend) -> Path:
    """An archive that only the sandbox ever opens."""
    return private_folder(workspace) / f"packages-{backend.name.lower()}.tar"


async def font_list(home: Path, source: str) -> Path | None:
    """matplotlib's list of fonts. Made on the host, so that no chat can pass anything to another through it."""
    if not _NEEDS_IT.search(source):
        return None
    folder = home / "sandbox" / await asyncio.to_thread(_fingerprint)
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=make_private_folder(folder.parent)) as scratch:
            made = Path(scratch, "made")
            # With another home, the person's own fonts are left out, as they are from the sandbox.
            variables = {"HOME": scratch, "MPLCONFIGDIR": str(made), "MPLBACKEND": "Agg", "PATH": os.defpath}
            await run_program(sys.executable, "-I", "-c", _FIRST_START, seconds=120, environment=variables)
            # Another chat may have been quicker.
            with suppress(OSError):
                await asyncio.to_thread(made.rename, folder)
    return next(folder.glob("fontlist*.json"), None)


def _fingerprint() -> str:
    fonts = sorted((folder, sorted(files)) for top in _FONT_FOLDERS for folder, _, files in os.walk(top))
    state = (sys.prefix, sys.version, version("matplotlib"), version("pandas"), version("ipykernel"), fonts)
    return hashlib.sha256(repr(state).encode()).hexdigest()[:16]
