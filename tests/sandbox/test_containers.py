import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import pytest
import yaml

from footwork.sandbox.code import NoSandboxError
from tests.sandbox import checks
from tests.sandbox.harness import SandboxHarness
from tests.sandbox.image import publish, python_layer
from tests.support.site import Reply, serve

pytestmark = [pytest.mark.skipif(sys.platform != "linux", reason="It is for Linux."), pytest.mark.needs("podman")]


@pytest.fixture
def image(tmp_path, monkeypatch):
    """Not pulled yet, by a podman with a store of its own."""
    # Podman cannot clean up after a container if this folder's path is long.
    with serve() as registry, TemporaryDirectory(ignore_cleanup_errors=True) as state:
        for variable, text in {
            "STORAGE": f'[storage]\ndriver = "overlay"\ngraphroot = "{tmp_path}/store"\nrunroot = "{state}"\n'
            f'rootless_storage_path = "{tmp_path}/store"',
            "REGISTRIES": f'[[registry]]\nlocation = "{registry.url.removeprefix("http://")}"\ninsecure = true',
        }.items():
            (tmp_path / variable).write_text(text)
            monkeypatch.setenv(f"CONTAINERS_{variable}_CONF", str(tmp_path / variable))
        # Debian's crun does not run where both versions of cgroups are mounted.
        if shutil.which("runc"):
            (tmp_path / "engine").write_text('[engine]\nruntime = "runc"')
            monkeypatch.setenv("CONTAINERS_CONF", str(tmp_path / "engine"))
        monkeypatch.setenv("FOOTWORK_SANDBOX", "podman")
        yield publish(registry, python_layer())
        subprocess.run(["podman", "rmi", "--all", "--force"], capture_output=True)


async def test_podman_pulls_or_builds_an_image_and_keeps_every_limit(image, site, tmp_path, monkeypatch):
    harness = SandboxHarness(tmp_path / "home", monkeypatch)
    harness.person.oversight.journal = SimpleNamespace(emit=(shown := []).append)
    harness.new_run(image=f"{image}-missing")
    with pytest.raises(NoSandboxError, match="Pulling the image with Podman failed"):
        await harness.python("")

    shown.clear()
    harness.new_run(image=image)
    assert (await harness.python("open('made.txt', 'w').write('5')")).files == ["made.txt"]
    assert shown[0].text.startswith("Pulling the sandbox's image with Podman.")
    assert image in shown[1].title
    for check in checks.nothing_outlives_a_killed_footwork, *checks.ALL:
        with monkeypatch.context() as caps:
            await check(SandboxHarness(tmp_path / check.__name__, caps))

    shown.clear()
    (tmp_path / "own").mkdir()
    (dockerfile := tmp_path / "own" / "Dockerfile").write_text(f"FROM {image}\nENV TEAM=ours\n")
    harness.new_run(dockerfile=dockerfile)
    harness.person.types(site.add("/", Reply("titles")))
    result = await harness.python(f"""
        import os, urllib.request
        print(os.environ["TEAM"], open("made.txt").read(), urllib.request.urlopen({site.url!r}).read())
    """)
    assert result.output == "ours 5 b'titles'\n"
    assert shown[1].title.startswith("Building the sandbox's image: STEP 1/2")
    assert subprocess.check_output(["podman", "ps", "--all", "--quiet"]) == b""  # noqa: ASYNC221
    if shutil.which("bwrap"):
        the_compose_files_options_let_bubblewrap_run(image)


def the_compose_files_options_let_bubblewrap_run(image):
    root = Path(__file__).parents[2]
    options = yaml.safe_load((root / "compose.yaml").read_text())["services"]["app"]["security_opt"]
    podman = ["podman", "run", "--rm", "--network=none", "--user=10001", "--ulimit=nofile=1024", "--ulimit=nproc=64"]
    # The image has no programs but Python, so it borrows this machine's.
    podman += [f"--volume={folder}:{folder}:ro" for folder in ("/usr", "/lib")] + ["--tmpfs=/tmp"]
    bwrap = [shutil.which("bwrap"), "--unshare-all", "--hostname", "x", "--ro-bind", "/", "/", "--proc", "/proc"]

    def fails(*given):
        command = [*podman, *(f"--security-opt={each}" for each in given), image, *bwrap, "/usr/bin/true"]
        ran = subprocess.run(command, cwd=root, capture_output=True, text=True)
        return ran.returncode and ran.stderr

    assert not fails(*options)
    assert "bwrap:" in fails(*(each for each in options if not each.startswith("systempaths")))
