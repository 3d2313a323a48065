"""What to add to the container that Footwork itself runs in, so that bubblewrap works there."""

import os
from contextlib import suppress
from pathlib import Path

_MARKS = (Path("/.dockerenv"), Path("/run/.containerenv"))
_PROFILE = Path("/proc/self/attr/current")
_OPTIONS = (
    "Footwork is in a container that does not allow it. Start that with the compose.yaml that comes with Footwork, "
    "or with the options --security-opt seccomp=deploy/seccomp.json --security-opt systempaths=unconfined."
)
_APPARMOR = (
    "AppArmor also confines this container. On its host, run: sudo cp deploy/apparmor /etc/apparmor.d/footwork && "
    "sudo apparmor_parser -r /etc/apparmor.d/footwork. Then remove the # before apparmor=footwork in compose.yaml, "
    "or add --security-opt apparmor=footwork, and start it again."
)
_SELINUX = (
    "SELinux also confines this container. Add label=type:container_engine_t to security_opt in compose.yaml, "
    "or as a --security-opt, and start it again."
)


def is_in_container() -> bool:
    return "KUBERNETES_SERVICE_HOST" in os.environ or any(mark.exists() for mark in _MARKS)


def container_advice() -> str:
    profile = ""
    with suppress(OSError):
        profile = _PROFILE.read_text("latin-1")
    if "(enforce)" in profile and not profile.startswith("footwork "):
        return f"{_OPTIONS} {_APPARMOR}"
    return f"{_OPTIONS} {_SELINUX}" if ":container_t:" in profile else _OPTIONS
