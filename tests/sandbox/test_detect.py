import asyncio
import re
import sys
from pathlib import Path
from uuid import uuid4

import pytest

from footwork.sandbox.code import NoSandboxError
from tests.sandbox import checks
from tests.sandbox.harness import SandboxHarness, running, stubborn
from tests.support.moves import until

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The advice and the stand-ins are for Linux.")


@pytest.fixture
def bare(tmp_path, monkeypatch):
    """A machine on which nothing is installed."""
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("KUBERNETES_SERVICE_HOST", raising=False)
    monkeypatch.setattr("footwork.sandbox.container_advice._MARKS", [tmp_path / "in-container"])
    return SandboxHarness(tmp_path / "home", monkeypatch)


@pytest.fixture
def host(tmp_path, monkeypatch):
    monkeypatch.setenv("FOOTWORK_SANDBOX", "host")
    return SandboxHarness(tmp_path / "home", monkeypatch)


@pytest.mark.parametrize(
    ("choice", "advice"),
    [("auto", "sudo apt install bubblewrap"), ("docker", "Install Docker."), ("off", "turned off")],
)
async def test_with_no_sandbox_nothing_runs(bare, tmp_path, monkeypatch, choice, advice):
    monkeypatch.setenv("FOOTWORK_SANDBOX", choice)
    bare.new_run()
    with pytest.raises(NoSandboxError, match=advice):
        await bare.python(f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert not (tmp_path / "ran").exists()


async def test_each_sandbox_that_is_there_but_broken_is_tried_and_explained(bare, tmp_path):
    for name, complaint in ("bwrap", "bwrap: setting up uid map: Permission denied"), ("docker", "No daemon."):
        (tmp_path / name).write_text(f"#!/bin/sh\necho '{complaint}' >&2\nexit 1\n")
        (tmp_path / name).chmod(0o755)
    with pytest.raises(NoSandboxError, match=r"uid map.*AppArmor.*Docker .*\(No daemon\); start it. Or install Podman"):
        await bare.python("")


async def test_in_a_container_the_advice_names_what_compose_has(bare, tmp_path, monkeypatch):
    (tmp_path / "in-container").touch()
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'bwrap: Failed to make / slave: Permission denied' >&2\nexit 1\n")
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setattr("footwork.sandbox.container_advice._PROFILE", profile := tmp_path / "profile")
    for confinement, last in ("", "systempaths=unconfined."), ("docker-default (enforce)\n", "and start it again."):
        profile.write_text(confinement)
        with pytest.raises(NoSandboxError) as raised:
            await bare.python("")
        assert str(raised.value).endswith(last)
    options = re.findall(r"--security-opt (\S+\w)", str(raised.value))
    assert options == re.findall(r"- (\w+=\S+)", (ROOT / "compose.yaml").read_text())
    assert all((ROOT / name).exists() for name in re.findall(r"deploy/\S+", str(raised.value)))


async def test_on_the_host_every_block_is_shown_whole_and_asked_about(host, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    source = "import os\n" + "# filler\n" * 5000 + "open('a.txt', 'w').write(os.environ.get('OPENAI_API_KEY', 'none'))"
    host.person.decide = lambda request: "declined"
    assert "declined" in (await host.python(source)).output
    assert host.workspace.names() == []
    host.person.decide = lambda request: "site"
    assert ((await host.python(source)).files, host.read("a.txt")) == (["a.txt"], "none")
    failed = await host.sh("echo 'a\u202eb'; exit 4")
    assert failed.output.endswith("The code ended with exit status 4.")
    shown = [(each.kind, each.values[0].value) for each in host.person.asked]
    assert shown == [("host_code", source), ("host_code", source), ("host_code", r"echo 'a\u202eb'; exit 4")]


async def test_on_the_host_stop_and_the_time_limit_end_the_children_too(host):
    mark = uuid4().hex
    source = f"trap '' TERM; python -c 'import time; time.sleep(60)' {mark} & wait"
    task = asyncio.create_task(host.sh(source))
    await until(lambda: running(mark))
    task.cancel()
    await asyncio.wait([task])
    assert not running(mark)
    host.new_run(seconds=0.3)
    assert (await host.sh(source)).output == "The code was stopped at the limit of 0.3 seconds."
    assert not running(mark)


async def test_on_the_host_code_ends_with_footwork_unless_it_left_its_group(host):
    await checks.nothing_outlives_a_killed_footwork(host, lambda mark: stubborn(mark).replace("os.setsid()", "pass"))
