"""One chore by browser-use, at its defaults but for time limits. It runs in browser-use's own environment."""

import asyncio
import json
import os
import sys
from collections.abc import Awaitable
from typing import Any
from urllib.parse import urlsplit

from browser_use import Agent, Browser, ChatOpenAI

_wait_for = asyncio.wait_for


async def _wait_for_model(work: Awaitable[Any], timeout: float | None) -> Any:  # noqa: ASYNC109
    """Its `extract` gives the model 120 s, and no setting changes that."""
    return await _wait_for(work, None if getattr(work, "__name__", "").endswith("ainvoke") else timeout)


async def carry_out(order: dict[str, Any]) -> dict[str, object]:
    seconds = order["seconds"]
    browser = Browser(
        executable_path=order["browser"],
        headless=True,
        # Chromium's sandbox cannot run as root.
        chromium_sandbox=os.geteuid() != 0,
        allowed_domains=[urlsplit(order["site_url"]).hostname],
    )
    agent = Agent(
        order["task"],
        ChatOpenAI(model=order["model"], base_url=order["model_url"], api_key="added-by-the-proxy", timeout=seconds),
        browser=browser,
        sensitive_data=order["login"] and dict(zip(("username", "password"), order["login"], strict=True)),
        available_file_paths=order["attachments"],
        llm_timeout=seconds,
        step_timeout=seconds,
    )
    try:
        history = await agent.run()
        # It names attachments among its downloads too, which does no harm.
        files = [*(agent.available_file_paths or ()), *browser.downloaded_files, *agent.file_system.get_dir().iterdir()]
    finally:
        await browser.kill()
    status = {True: "done", False: "incomplete", None: "failed"}[history.is_successful()]
    return {"status": status, "answer": history.final_result() or "", "files": sorted(set(map(str, files)))}


if __name__ == "__main__":
    asyncio.wait_for = _wait_for_model  # type: ignore[assignment]
    print("ended", json.dumps(asyncio.run(carry_out(json.loads(sys.stdin.readline())))), flush=True)
