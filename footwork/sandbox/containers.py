"""The sandbox on any system: a Docker or Podman container, with nothing of the host mounted in it."""

import asyncio
import hashlib
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from footwork.core.events import ActionStarted, Event, Notice
from footwork.sandbox.backend import BOOT, brief, folder_sizes, run_program
from footwork.sandbox.code import NoSandboxError, SandboxSettings

Emit = Callable[[Event], None]

DOCKERFILE = Path(__file__).with_name("Dockerfile")
_SECONDS_TO_ANSWER = 30
_SECONDS_TO_MAKE_AN_IMAGE = 1800
_SECONDS_BETWEEN_REPORTS = 0.5


@dataclass
class Container:
    name: str
    program: str
    image: str
    uses_cgroups: bool = True
    """They are a second line behind the supervisor's own limits, and not every machine lets a user have them."""
    libraries: Sequence[str] = ()
    environment: dict[str, str] | None = None

    def command(self, caps: SandboxSettings, home: Path, user: int, label: str) -> list[str]:
        options = ["--rm", "--interactive", f"--name={label}", "--pull=never", "--log-driver=none", "--init=false"]
        options += ["--network=none", "--read-only", "--cap-drop=ALL", "--security-opt=no-new-privileges"]
        options += [f"--user={user}:{user}", "--hostname=sandbox", "--workdir=/", "--no-healthcheck"]
        # An engine's own defaults can be higher than the machine lets it set.
        options += ["--ulimit=nofile=1024", f"--ulimit=nproc={caps.sandbox_processes + 16}"]
        sizes = folder_sizes(caps)
        options.append(f"--shm-size={sizes.pop('/dev/shm')}")
        options += [f"--tmpfs={folder}:rw,exec,nosuid,nodev,mode=1777,size={size}" for folder, size in sizes.items()]
        if self.name == "Podman":
            options += ["--http-proxy=false", "--read-only-tmpfs=false", "--image-volume=ignore"]
        if self.uses_cgroups:
            # Files count too, since they are in memory: the workspace, the packages, and their archive.
            memory = f"{caps.sandbox_memory_mb + 3 * caps.sandbox_disk_mb + 128}m"
            options += [f"--memory={memory}", f"--memory-swap={memory}", f"--pids-limit={caps.sandbox_processes + 16}"]
        elif self.name == "Podman":
            options.append("--cgroups=disabled")
        return [self.program, "run", *options, "--entrypoint=python3", self.image, "-I", "-X", "utf8", "-c", BOOT]

    async def tear_down(self, process: asyncio.subprocess.Process, label: str) -> None:
        for arguments in ["kill"], ["rm", "--force"]:
            await run_program(self.program, *arguments, label, seconds=_SECONDS_TO_ANSWER)
        with suppress(ProcessLookupError):
            process.kill()


async def ready_image(name: str, program: str, caps: SandboxSettings, emit: Emit) -> str:
    """The name of the sandbox's image. Pulls or builds it if it is not there yet."""
    engine = await run_program(program, "ps", "--quiet", seconds=_SECONDS_TO_ANSWER)
    if not engine.ok:
        raise NoSandboxError(f"{name} is installed but does not answer ({brief(engine.last_line)}); start it.")
    if caps.sandbox_image and not caps.sandbox_dockerfile:
        image, verb, arguments = caps.sandbox_image, "Pulling", ["pull", caps.sandbox_image]
    else:
        dockerfile, image = await asyncio.to_thread(_named_by_content, caps.sandbox_dockerfile or DOCKERFILE)
        verb, arguments = "Building", ["build", f"--tag={image}", f"--file={dockerfile}", str(dockerfile.parent)]
    if (await run_program(program, "image", "inspect", image, seconds=_SECONDS_TO_ANSWER)).ok:
        return image
    emit(Notice(text=f"{verb} the sandbox's image with {name}. This is done once, and can take some minutes."))
    reported = 0.0

    def report(line: str) -> None:
        nonlocal reported
        if time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
            reported = time.monotonic()
            emit(ActionStarted(title=f"{verb} the sandbox's image: {line[:100]}"))

    made = await run_program(program, *arguments, seconds=_SECONDS_TO_MAKE_AN_IMAGE, on_line=report)
    if not made.ok:
        raise NoSandboxError(
            f"{verb} the image with {name} failed ({brief(made.last_line)}); "
            "check the internet connection, and FOOTWORK_SANDBOX_IMAGE or FOOTWORK_SANDBOX_DOCKERFILE if you set one."
        )
    return image


def _named_by_content(dockerfile: Path) -> tuple[Path, str]:
    dockerfile = dockerfile.expanduser().resolve()
    try:
        return dockerfile, f"localhost/footwork-sandbox:{hashlib.sha256(dockerfile.read_bytes()).hexdigest()[:12]}"
    except OSError as error:
        raise NoSandboxError(
            f"{dockerfile} cannot be read ({error.strerror}); mend FOOTWORK_SANDBOX_DOCKERFILE."
        ) from None
