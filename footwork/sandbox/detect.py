"""Finding a sandbox that works on this machine, by trying it."""

import asyncio
import shutil
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from footwork.sandbox.backend import Backend, brief, run_program
from footwork.sandbox.code import Code, NoSandboxError, SandboxSettings
from footwork.sandbox.container_advice import container_advice, is_in_container
from footwork.sandbox.containers import Container, Emit, ready_image
from footwork.sandbox.run_block import BlockInputs, BlockRun

_PROGRAMS = {"bubblewrap": "bwrap", "docker": "docker", "podman": "podman"}
# Chats share what was found, and wait for one another's build. A failure is not kept: the person may mend it.
_found: dict[object, Backend] = {}
_looking = asyncio.Lock()


async def find_backend(caps: SandboxSettings, home: Path, emit: Emit) -> Backend:
    if caps.sandbox == "off":
        raise NoSandboxError("Running code is turned off; to turn it on, unset FOOTWORK_SANDBOX.")
    installed = {kind: program for kind in _kinds(caps) if (program := shutil.which(_PROGRAMS[kind]))}
    key = (*installed.values(), caps.sandbox_image, caps.sandbox_dockerfile)
    troubles = []
    async with _looking:
        for kind, program in installed.items():
            try:
                if key not in _found:
                    _found[key] = await _working(kind, program, caps, home, emit)
                return _found[key]
            except NoSandboxError as error:
                troubles.append(str(error))
    missing = [kind for kind in _kinds(caps) if kind not in installed]
    # No engine can be installed in a container.
    if troubles and "bubblewrap" in installed and is_in_container():
        missing = []
    advice = [_what_to_install(missing, instead=bool(troubles))] if missing else []
    raise NoSandboxError(" ".join(["Code cannot run, because no sandbox works here.", *troubles, *advice]))


def forget(backend: Backend) -> None:
    """Drops a backend that was found. It has stopped working, as when Docker was quit or its image removed."""
    for key in [key for key, each in _found.items() if each is backend]:
        del _found[key]


def _kinds(caps: SandboxSettings) -> list[str]:
    if caps.sandbox not in ("auto", "bubblewrap"):
        return [caps.sandbox]
    if caps.sandbox == "bubblewrap" and sys.platform == "linux":
        return ["bubblewrap"]
    wants_image = caps.sandbox_image or caps.sandbox_dockerfile
    return ["bubblewrap"] * (sys.platform == "linux" and not wants_image) + ["docker", "podman"]


def _what_to_install(missing: list[str], *, instead: bool) -> str:
    if "bubblewrap" in missing:
        what = "the package bubblewrap (on Debian and Ubuntu: sudo apt install bubblewrap)"
    elif sys.platform == "linux":
        what = " or ".join(map(str.title, missing))
    else:
        what = " or ".join(f"{each.title()} Desktop" for each in missing) + ", and start it"
    return f"{'Or install' if instead else 'Install'} {what}."


async def _working(kind: str, program: str, caps: SandboxSettings, home: Path, emit: Emit) -> Backend:
    if kind == "bubblewrap":
        return await _working_bubblewrap(program, caps, home)
    container = Container(kind.title(), program, await ready_image(kind.title(), program, caps, emit))
    try:
        return await _tried(container, caps, home)
    except NoSandboxError:
        with suppress(NoSandboxError):
            return await _tried(replace(container, uses_cgroups=False), caps, home)
        raise


async def _working_bubblewrap(program: str, caps: SandboxSettings, home: Path) -> Backend:
    from footwork.sandbox.bubblewrap import Bubblewrap

    usage: list[str] = []
    await run_program(program, "--help", seconds=10, on_line=usage.append)
    try:
        return await _tried(Bubblewrap(program, sizes_folders="--size" in " ".join(usage)), caps, home)
    except NoSandboxError as error:
        if is_in_container():
            raise NoSandboxError(f"{error} {container_advice()}") from None
        if not any(sign in str(error) for sign in ("namespace", "uid map", "RTM_NEW", "not permitted")):
            raise
        raise NoSandboxError(
            f"{error} It needs user namespaces, which this system forbids it; on Ubuntu, load the AppArmor profile "
            "bwrap-userns-restrict from the package apparmor-profiles."
        ) from None


async def _tried(backend: Backend, caps: SandboxSettings, home: Path) -> Backend:
    trial = Code("python", f"import os\nfor folder in {list(backend.libraries)!r}: os.listdir(folder)")
    block = BlockRun(trial, backend, caps.model_copy(update={"sandbox_seconds": 30}), home)
    await block.run(BlockInputs())
    if block.status != 0:
        raise NoSandboxError(f"Python did not run in {backend.name} ({brief(block.output.text())}).")
    return backend
