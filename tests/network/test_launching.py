"""How Chromium is started: its sandbox, its window, and its own look-ups."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from footwork.browser.chromium.find import find_browser
from footwork.browser.chromium.pool import BrowserPool
from footwork.browser.errors import DriverError
from footwork.core.errors import FootworkError
from footwork.core.settings import Settings

only_on_linux = pytest.mark.skipif(sys.platform != "linux", reason="It rests on how Linux does this")
AS_NOBODY = ["setpriv", "--reuid", "65534", "--regid", "65534", "--clear-groups"]


def program(folder, script):
    path = folder / "browser"
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o700)
    return str(path)


async def test_the_browser_looks_up_no_name_itself(filtered_pool, inside):
    """Prefetches and STUN use the same resolver as a page load that has no proxy."""
    page = await (await filtered_pool._running_browser()).new_page()
    await page.goto(inside.url)
    with pytest.raises(DriverError, match="NAME_NOT_RESOLVED"):
        await page.goto(inside.url.replace("127.0.0.1", "localhost"))
    await page.close()


@pytest.fixture
def not_as_root(tmp_path, monkeypatch):
    """Settings whose browser runs as an ordinary user, since root cannot have the sandbox."""
    if os.geteuid() != 0:
        yield Settings()
        return
    if not shutil.which("setpriv"):
        pytest.skip("There is no way here to stop being root")
    monkeypatch.setattr("footwork.browser.chromium.launch._is_root", lambda: False)
    browser = find_browser(Settings()).resolve()
    # Only root can enter tmp_path.
    with tempfile.TemporaryDirectory() as folder:
        if subprocess.run([*AS_NOBODY, "test", "-x", browser], check=False).returncode:
            # As for Playwright's download, which lies in root's home.
            browser = shutil.copytree(browser.parent, Path(folder, "browser")) / browser.name
            subprocess.run(["chmod", "-R", "a+rX", folder], check=True)
        script = f"""for each; do case $each in --user-data-dir=*) profile=${{each#*=}};; esac; done
            chown -R 65534 "$profile"; export HOME="$profile"; unset XDG_CONFIG_HOME XDG_CACHE_HOME
            exec {shlex.join([*AS_NOBODY, str(browser)])} "$@" """
        yield Settings(browser=program(tmp_path, script))


@only_on_linux
async def test_chromiums_sandbox_is_on(not_as_root, caplog):
    pool = BrowserPool(not_as_root)
    try:
        page = await (await pool._running_browser()).new_page()
        if "sandbox cannot run" in caplog.text:
            pytest.skip("This system denies Chromium its sandbox")
        await page.goto("chrome://sandbox")
        assert await page.get_by_text("adequately sandboxed").inner_text() == "You are adequately sandboxed."
    finally:
        await pool.close()


@only_on_linux
@pytest.mark.parametrize(("complaint", "starts"), [("No usable sandbox!", [True, False]), ("Out of memory", [True])])
async def test_the_sandbox_is_given_up_only_when_the_system_denies_it(tmp_path, monkeypatch, complaint, starts):
    monkeypatch.setattr("footwork.browser.chromium.launch._is_root", lambda: False)
    script = f"echo \"$@\" >> '{tmp_path}/starts'; echo '{complaint}' >&2; exit 1"
    pool = BrowserPool(Settings(browser=program(tmp_path, script)))
    with pytest.raises(FootworkError, match="would not start"):
        await pool.warm()
    await pool.close()
    assert ["--no-sandbox" not in line for line in (tmp_path / "starts").read_text().splitlines()] == starts


@only_on_linux
async def test_a_window_needs_a_display(tmp_path, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(FootworkError, match="no display"):
        BrowserPool(Settings(headed=True))

    monkeypatch.setenv("DISPLAY", "not a display")
    pool = BrowserPool(Settings(headed=True))
    with pytest.raises(FootworkError, match="no display"):
        await pool.warm()
    await pool.close()


@pytest.mark.skipif(os.name != "posix", reason="the stand-in browser is a shell script")
async def test_no_feature_that_playwright_turns_off_is_turned_back_on(tmp_path):
    browser = program(tmp_path, f'echo "$@" > "{tmp_path}/flags"')
    pool = BrowserPool(Settings(browser=str(browser)))
    with pytest.raises(FootworkError):
        await pool.warm()
    await pool.close()
    flags = (tmp_path / "flags").read_text().split()
    theirs, ours = (set(flag.partition("=")[2].split(",")) for flag in flags if flag.startswith("--disable-features="))
    assert theirs < ours
