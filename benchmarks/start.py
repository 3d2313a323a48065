"""Times the start: from the command to a page that can be used.

python -m benchmarks.start [--runs N]
"""

import argparse
import asyncio
import os
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.async_api import Browser, async_playwright

from footwork.browser.chromium.launch import launch
from footwork.core.settings import Settings

# A model is set, since its SDK is loaded at the start. Nothing listens there.
_MODEL = {"FOOTWORK_MODEL": "openai-chat:any", "OPENAI_BASE_URL": "http://127.0.0.1:9/v1", "OPENAI_API_KEY": "none"}


async def one_start(browser: Browser, home: Path) -> tuple[float, float]:
    """The seconds until the link is printed, and until the page is connected and takes text. Its cache is empty."""
    context = await browser.new_context()
    page = await context.new_page()
    env = os.environ | _MODEL | {"FOOTWORK_HOME": str(home), "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}
    command = (sys.executable, "-m", "footwork", "--port", "0", "--no-open")
    began = time.perf_counter()
    process = await asyncio.create_subprocess_exec(*command, env=env, stdout=subprocess.PIPE)
    try:
        link = re.search(r"http\S+", (await process.stdout.readline()).decode())[0]
        printed = time.perf_counter() - began
        await page.goto(link, wait_until="commit")
        await page.wait_for_function("document.querySelector('#footwork-status')?.checkVisibility()")
        await page.locator("#chat-input").fill("Hello")
        return printed, time.perf_counter() - began
    finally:
        await context.close()
        process.terminate()
        await process.wait()


async def main(runs: int) -> None:
    async with async_playwright() as playwright:
        browser = await launch(playwright, Settings())
        times: dict[str, list[tuple[float, float]]] = {"A new data folder": [], "A used one": []}
        for _ in range(runs):
            with TemporaryDirectory() as home:
                for each in times.values():
                    each.append(await one_start(browser, Path(home)))
        await browser.close()
    for name, each in times.items():
        printed, usable = (statistics.median(column) for column in zip(*each, strict=True))
        print(
            f"{name}: the link after {printed:.2f} s, a usable page after {usable:.2f} s (first run {each[0][1]:.2f})"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    asyncio.run(main(parser.parse_args().runs))
