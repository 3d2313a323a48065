"""The folders, the Python and the environment that the code finds."""

from __future__ import annotations

import os
import shutil
import site
import sys
from pathlib import Path

from .wire import PACKAGE_HOST

WORKSPACE = Path("/workspace")
PACKAGES = Path("/packages")
HOME = Path("/tmp/home")
CERTIFICATES = HOME / "certificates.pem"
MATPLOTLIB = HOME / "matplotlib"
_PYTHON = PACKAGES / "bin" / "python"


def make_home() -> None:
    MATPLOTLIB.mkdir(parents=True)
    (HOME / "hosts").write_text("127.0.0.1 localhost sandbox\n")
    (HOME / "passwd").write_text(f"sandbox:x:{os.getuid()}:{os.getgid()}::{HOME}:/bin/sh\n")
    # An image can bring matplotlib's list of fonts, which is slow to make.
    if "MPLCONFIGDIR" in os.environ:
        for ready_made in Path(os.environ["MPLCONFIGDIR"]).glob("fontlist*.json"):
            shutil.copyfile(ready_made, MATPLOTLIB / ready_made.name)


def make_python(libraries: list[str], charts: str) -> None:
    """A virtual environment for pip to install into, which also sees the libraries that are provided."""
    version = "{}.{}".format(*sys.version_info)
    real = Path(sys.executable).resolve()
    installed = PACKAGES / "lib" / f"python{version}" / "site-packages"
    paths = [*(libraries or site.getsitepackages()), str(WORKSPACE)]
    pip = f'#!/bin/sh\nexec {_PYTHON} -m pip "$@"\n'
    for path, text in {
        PACKAGES / "pyvenv.cfg": f"home = {real.parent}\ninclude-system-site-packages = false\n",
        installed / "footwork_charts.py": charts,
        installed / "footwork.pth": "\n".join([*paths, "import footwork_charts; footwork_charts.install()\n"]),
        _PYTHON.with_name("pip"): pip,
        _PYTHON.with_name("pip3"): pip,
    }.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.write_text(text, "utf-8")
        path.chmod(0o755)
    for name in ("python", "python3", f"python{version}"):
        _PYTHON.with_name(name).unlink(missing_ok=True)
        _PYTHON.with_name(name).symlink_to(real)


def command_for(language: str, source: str) -> list[str]:
    script = HOME / ("script.py" if language == "python" else "script.sh")
    script.write_text(source, "utf-8", "replace")
    return [str(_PYTHON) if language == "python" else shutil.which("bash") or "/bin/sh", str(script)]


def command_for_kernel(program: str, channel: int) -> list[str]:
    """It reads each block from where `command_for` has put it."""
    (path := HOME / "footwork_kernel.py").write_text(program, "utf-8")
    return [str(_PYTHON), str(path), str(channel), str(HOME / "script.py")]


def environment(proxy_port: int) -> dict[str, str]:
    # What is here came from the image, but for the proxies that Docker adds from the person's own settings.
    inherited = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    proxies = ("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY")
    return {
        **inherited,
        **dict.fromkeys(proxies, f"http://127.0.0.1:{proxy_port}"),
        **dict.fromkeys(("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"), str(CERTIFICATES)),
        # A thread for each core would use up the limits on a large machine.
        **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "POLARS_MAX_THREADS"), "1"),
        **dict.fromkeys(("PYTHONUNBUFFERED", "PYTHONUTF8", "PYTHONDONTWRITEBYTECODE", "NO_COLOR"), "1"),
        **dict.fromkeys(("PIP_NO_CACHE_DIR", "PIP_DISABLE_PIP_VERSION_CHECK", "PIP_NO_INPUT"), "1"),
        "PIP_INDEX_URL": f"http://{PACKAGE_HOST}/simple/",
        "PIP_TRUSTED_HOST": PACKAGE_HOST,
        "PIP_PROGRESS_BAR": "off",
        "PIP_RETRIES": "0",
        # It must outlast the person's deciding. The block's own clock still runs.
        "PIP_TIMEOUT": "604800",
        "PATH": f"{_PYTHON.parent}:{os.environ.get('PATH', os.defpath)}",
        "HOME": str(HOME),
        "USER": "sandbox",
        "LANG": "C.UTF-8",
        "MPLBACKEND": "Agg",
        "MPLCONFIGDIR": str(MATPLOTLIB),
    }
