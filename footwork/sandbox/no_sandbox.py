"""Running code with no sandbox, for those who chose that. The person approves each block."""

import asyncio
import os
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from footwork.core.event_wording import code_value
from footwork.core.events import ApprovalAsked
from footwork.core.private_files import make_private_folder
from footwork.policy.oversight import Oversight
from footwork.sandbox.backend import INSIDE, hang_up, to_the_end
from footwork.sandbox.code import BoundedOutput, Code, CodeResult, NoSandboxError, SandboxSettings, ending
from footwork.sandbox.inside.wire import CHUNK
from footwork.sandbox.process_guard import guarded
from footwork.sandbox.returned_files import changed_since, file_stats
from footwork.store.kept_files import KeptFiles
from footwork.store.workspace import Workspace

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
        values=[code_value(code.source)],
    )
    if not await oversight.approver.approves(request):
        return CodeResult(False, "The person declined to run this code; do not try again unless they ask.", [])
    # The card may have waited for days.
    await _require_admin(oversight)
    await asyncio.to_thread(KeptFiles(workspace).set_apart)
    before = await asyncio.to_thread(file_stats, workspace)
    output = BoundedOutput(caps.sandbox_output_characters)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        process = await asyncio.create_subprocess_exec(
            *guarded("script", program, str(await asyncio.to_thread(_write_script, code, Path(scratch)))),
            cwd=make_private_folder(workspace.folder),
            env=_environment(scratch),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            start_new_session=True,
        )
        try:
            limit = await _read_output(process, output, caps.sandbox_seconds)
        finally:
            await to_the_end(hang_up(process))
    changed = await asyncio.to_thread(changed_since, before, workspace)
    last = ending(process.returncode, limit, "", caps)
    return CodeResult(not last, output.closed_with(last), changed)


async def _require_admin(oversight: Oversight) -> None:
    await oversight.account.refresh()
    if not oversight.account.is_admin:
        raise NoSandboxError("Only an admin may run code outside a sandbox; ask an admin to set a sandbox up.")


async def _read_output(process: asyncio.subprocess.Process, output: BoundedOutput, seconds: float) -> str | None:
    """Returns the limit that was reached, if any."""
    assert process.stdout
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while not output.is_flood and (data := await process.stdout.read(CHUNK)):
                output.add(data)
            return "output" if output.is_flood else None
    return "time"


def _write_script(code: Code, scratch: Path) -> Path:
    (scratch / "sitecustomize.py").write_text((INSIDE / "charts.py").read_text("utf-8") + "\ninstall()\n", "utf-8")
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
