"""The real scripts, on a pretend machine whose installers are stand-ins that note how they were called."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="The stand-ins are Unix scripts.")

ROOT = Path(__file__).parents[2]
BASIC_TOOLS = ("bash", "sh", "cat", "cksum", "cp", "dirname", "env", "grep", "mkdir", "rm")

# Every stand-in is in $SPARE. It is "installed" by being copied to $PATH, or to where its installer would put it.
STAND_INS = {
    "uv": """case "$1" in
        venv) mkdir -p .venv/bin && cp "$SPARE/venv-python" .venv/bin/python ;;
        pip) [ -z "$OFFLINE" ] && cp "$SPARE/footwork" .venv/bin ;;
    esac""",
    "venv-python": """case "$*" in
        *find_browser*) command -v chromium || true ;;
        *"playwright --version") [ -z "$BARE" ] || grep -q libatomic1 "$CALLS" || ! echo "libatomic.so.1: not found" ;;
        *"playwright install "*) [ -n "$CAN_DOWNLOAD" ] && cp "$SPARE/chromium" "$PATH" ;;
    esac""",
    "python3": """[ -z "$OFFLINE" ] && mkdir -p .tools/pip/bin && cp "$SPARE/uv" .tools/pip/bin""",
    "curl": """echo 'cp "$SPARE/uv" "$UV_UNMANAGED_INSTALL"'""",
    "footwork": """printf '%s\\n' "$PWD" "$@" """,
    "id": 'echo "${USER_ID:-1000}"',
    "sudo": '[ -z "$NEEDS_PASSWORD" ] && shift && { [ "$1" = true ] || "$@"; }',
    "chromium": "",
    "bwrap": "",
    **dict.fromkeys(("apt-get", "dnf", "zypper", "pacman"), '[ -z "$NO_PACKAGES" ] && cp "$SPARE/chromium" "$PATH"'),
}


class Machine:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.project, self.path, self.spare = folder / "my project", folder / "path", folder / "spare"
        shutil.copytree(ROOT / "scripts", self.project / "scripts")
        for name in ("pyproject.toml", "requirements.txt", "requirements-dev.txt"):
            (self.project / name).touch()
        self.path.mkdir()
        self.spare.mkdir()
        for name in BASIC_TOOLS:
            (self.path / name).symlink_to(str(shutil.which(name)))
        for name, body in STAND_INS.items():
            (self.spare / name).write_text(f'#!/bin/sh\necho "{name} $*" >>"$CALLS"\n{body}\n')
            (self.spare / name).chmod(0o755)
        self.install("id")

    def install(self, *names: str) -> None:
        for name in names:
            shutil.copy(self.spare / name, self.path)

    def run(self, script: str, *arguments: str, **variables: str) -> subprocess.CompletedProcess[str]:
        calls = self.folder / "calls"
        calls.write_text("")
        env = {"PATH": str(self.path), "SPARE": str(self.spare), "CALLS": str(calls), "OSTYPE": "linux-gnu"}
        command = [str(self.project / "scripts" / script), *arguments]
        result = subprocess.run(command, env=env | variables, cwd=self.folder, capture_output=True, text=True)
        self.calls = calls.read_text()
        return result


@pytest.fixture
def machine(tmp_path: Path) -> Machine:
    return Machine(tmp_path.resolve())


def test_run_keeps_the_folder_the_arguments_and_standard_output_for_footwork(machine: Machine) -> None:
    machine.install("uv", "chromium")
    result = machine.run("run", "run", "two words")
    assert result.stdout.splitlines() == [str(machine.folder), "run", "two words"]


def test_packages_are_installed_again_only_when_something_changed(machine: Machine) -> None:
    machine.install("uv", "chromium")

    def installs(*options: str) -> bool:
        assert machine.run("setup", *options).returncode == 0
        return "uv pip install" in machine.calls

    assert [installs(), installs(), installs("--dev"), installs(), installs("--dev")] == [1, 0, 1, 0, 0]
    (machine.project / "requirements.txt").write_text("changed")
    assert [installs(), installs()] == [1, 0]
    machine.project = machine.project.rename(machine.folder / "moved")
    assert installs()
    assert "uv venv" in machine.calls


def test_the_web_surfer_is_added_only_on_request(machine: Machine) -> None:
    machine.install("uv", "chromium")
    for options in ([], ["--web-surfer"], []):
        assert machine.run("setup", *options).returncode == 0
        assert ("--editable .[web-surfer]" in machine.calls) == bool(options)
    assert "web surfer could not be installed" in machine.run("setup", "--web-surfer", OFFLINE="1").stderr


def test_a_failed_install_is_tried_again(machine: Machine) -> None:
    machine.install("uv", "chromium")
    assert "could not be installed" in machine.run("setup", OFFLINE="1").stderr
    assert machine.run("setup").returncode == 0
    assert "uv pip install" in machine.calls


@pytest.mark.parametrize("has_python", [True, False])
def test_uv_comes_from_pip_unless_there_is_no_python(machine: Machine, has_python: bool) -> None:
    machine.install("chromium", "curl", *["python3"] * has_python)
    assert machine.run("setup").returncode == 0
    assert ("curl" in machine.calls) is not has_python


def test_having_no_way_to_uv_is_explained(machine: Machine) -> None:
    machine.install("python3")
    result = machine.run("setup", OFFLINE="1")
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].startswith("Could not fetch uv")


def test_the_download_is_preferred_to_a_system_package(machine: Machine) -> None:
    machine.install("uv", "apt-get", "bwrap")
    assert machine.run("setup", CAN_DOWNLOAD="1", USER_ID="0").returncode == 0
    assert "apt-get" not in machine.calls


@pytest.mark.parametrize("user_id", ["0", "1000"])
@pytest.mark.parametrize("manager", ["apt-get", "dnf", "zypper", "pacman"])
def test_the_system_package_follows_a_failed_download(machine: Machine, manager: str, user_id: str) -> None:
    machine.install("uv", "sudo", manager)
    assert machine.run("setup", USER_ID=user_id).returncode == 0
    assert (machine.path / "chromium").exists()
    assert ("sudo" in machine.calls) is (user_id != "0")


@pytest.mark.parametrize("variables", [{"NEEDS_PASSWORD": "1"}, {"OSTYPE": "darwin24"}])
def test_where_nothing_may_be_installed_a_sentence_says_what_to_get(
    machine: Machine, variables: dict[str, str]
) -> None:
    machine.install("uv", "sudo", "apt-get")
    result = machine.run("setup", **variables)
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].startswith("Footwork needs a browser: install Google Chrome")
    assert "apt-get" not in machine.calls


def test_a_chosen_browser_is_left_alone(machine: Machine) -> None:
    machine.install("uv")
    assert machine.run("setup", FOOTWORK_BROWSER="my-browser").returncode == 0
    assert "playwright install" not in machine.calls


def test_the_library_that_playwright_needs_is_installed_or_named(machine: Machine) -> None:
    machine.install("uv", "chromium", "apt-get")
    assert "install the package libatomic1" in machine.run("setup", BARE="1").stderr
    assert machine.run("setup", BARE="1", USER_ID="0").returncode == 0


@pytest.mark.parametrize(
    ("variables", "tries", "advises"),
    [
        ({}, True, False),
        ({"NO_PACKAGES": "1"}, True, True),
        ({"NEEDS_PASSWORD": "1"}, False, True),
        ({"OSTYPE": "darwin24"}, False, False),
        ({"FOOTWORK_SANDBOX": "docker"}, False, False),
    ],
)
def test_bubblewrap_is_tried_once_and_set_up_succeeds_without_it(
    machine: Machine, variables: dict[str, str], tries: bool, advises: bool
) -> None:
    machine.install("uv", "chromium", "sudo", "apt-get")
    result = machine.run("setup", **variables)
    assert result.returncode == 0
    assert ("bubblewrap" in machine.calls) is tries
    assert ("install the package bubblewrap" in result.stderr) is advises
    assert machine.run("setup", **variables).returncode == 0
    assert "bubblewrap" not in machine.calls
