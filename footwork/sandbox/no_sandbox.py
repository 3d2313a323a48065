"""Running code with no sandbox, for those who chose that. The person approves each block."""

import asyncio
import os
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from footwork.core.event_wording import readable_code
from footwork.core.events import ApprovalAsked, SentValue
from footwork.core.private_files import make_private_folder
from footwork.policy.oversight import Oversight
from footwork.sandbox.backend import GUEST
from footwork.sandbox.code import Code, CodeResult, NoSandboxError
from footwork.sandbox.guest.wire import CHUNK
from footwork.sandbox.output import BoundedOutput, ending
from footwork.sandbox.programs import to_the_end
from footwork.sandbox.settings import SandboxSettings
from footwork.store.workspace import Workspace

_KEEPER = Path(__file__).with_name("host_keeper.py")
# What programs need in order to start. Keys and passwords are not among them.
_PASSED_ON = ("HOME", "USER", "LANG", "TMPDIR", "TEMP", "TMP", "SYSTEMROOT", "COMSPEC", "PATHEXT", "USERPROFILE")


async def run_on_host(code: Code, workspace: Workspace, oversight: Oversight, caps: SandboxSettings) -> CodeResult:
    await _require_admin(oversight)
    program = sys.executable if code.language == "python" else shutil.which("bash") or shutil.which("sh")
    if not program:
        return CodeResult(False, "This computer has no shell, so only Python can run.", [])
    request = ApprovalAsked(
        kind="host_code",
        origin="this computer",
        action="Run Python code" if code.language == "python" else "Run shell commands",
        values=[SentValue(label="Code", value=readable_code(code.source))],
    )
    if not await oversight.approver.approves(request):
        return CodeResult(False, "The person declined to run this code; do not try again unless they ask.", [])
    # The card may have waited for days.
    await _require_admin(oversight)
    before = await asyncio.to_thread(_stamps, workspace)
    output = BoundedOutput(caps.sandbox_output_characters)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-I", _KEEPER, program, await asyncio.to_thread(_lay_out, code, Path(scratch))),
            cwd=make_private_folder(workspace.folder),
            env=_environment(scratch),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            start_new_session=True,
        )
        try:
            limit = await _attend(process, output, caps.sandbox_seconds)
        finally:
            await to_the_end(_end(process))
    after = await asyncio.to_thread(_stamps, workspace)
    last = ending(process.returncode, limit, "", caps)
    return CodeResult(not last, output.closed_with(last), [name for name in after if after[name] != before.get(name)])


async def _require_admin(oversight: Oversight) -> None:
    await oversight.account.refresh()
    if not oversight.account.is_admin:
        raise NoSandboxError("Only an admin may run code outside a sandbox; ask an admin to set a sandbox up.")


async def _attend(process: asyncio.subprocess.Process, output: BoundedOutput, seconds: float) -> str | None:
    assert process.stdout
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while not output.is_flood and (data := await process.stdout.read(CHUNK)):
                output.add(data)
            return "output" if output.is_flood else None
    return "time"


async def _end(process: asyncio.subprocess.Process) -> None:
    assert process.stdin
    assert process.stdout
    process.stdin.close()
    while await process.stdout.read(CHUNK):
        pass
    await process.wait()


def _lay_out(code: Code, scratch: Path) -> Path:
    (scratch / "sitecustomize.py").write_text((GUEST / "charts.py").read_text("utf-8") + "\ninstall()\n", "utf-8")
    script = scratch / ("script.py" if code.language == "python" else "script.sh")
    script.write_text(code.source, "utf-8", "replace", newline="\n")
    return script


def _environment(scratch: str) -> dict[str, str]:
    return {
        **{name: os.environ[name] for name in _PASSED_ON if name in os.environ},
        **dict.fromkeys(("PYTHONUNBUFFERED", "PYTHONUTF8", "NO_COLOR"), "1"),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)]),
        "PYTHONPATH": os.pathsep.join([scratch, "."]),
        "MPLBACKEND": "Agg",
    }


def _stamps(workspace: Workspace) -> dict[str, tuple[int, int]]:
    stamps = {}
    for name in workspace.names():
        with suppress(FileNotFoundError):
            found = (workspace.folder / name).lstat()
            stamps[name] = found.st_mtime_ns, found.st_size
    return stamps
