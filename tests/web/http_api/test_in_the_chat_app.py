import asyncio
import json
import os
import re
import socket
import sys
from pathlib import Path

import httpx
import pytest
from playwright.async_api import expect
from typer.testing import CliRunner

from footwork.cli.main import app as commands
from footwork.models.scripted import act, call, say
from footwork.web.launcher import _listen
from tests.support.axe import serious_faults
from tests.support.manual import reference_page
from tests.support.moves import click, conclude

EXAMPLES = dict(re.findall(r"^```(\w+)\n(.*?)^```", reference_page("http-api"), re.DOTALL | re.MULTILINE))


async def run_example(app, program, text, folder, **env):
    env = app.env | env | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", "no_proxy": "*"}
    text = text.replace("http://127.0.0.1:8642", app.url)
    return await asyncio.create_subprocess_exec(*program, "-c", text, env=env, cwd=folder, stdout=-1)


@pytest.mark.needs("curl", "sh")
async def test_the_manuals_examples_and_the_apis_page(app, model, visit, register, tmp_path):
    (tmp_path / "guests.csv").write_text("Name\nAda\n")
    model.answer_with(*conclude("Ada is."))
    shell = await run_example(app, ["sh"], EXAMPLES["sh"], tmp_path)
    *events, result = (await shell.communicate())[0].decode().splitlines()
    assert (events[0], events[-1], json.loads(result)["answer"]) == (
        "event: run_started",
        "event: run_ended",
        "Ada is.",
    )
    assert "guests.csv" in model.requests[0].text

    def add_bo(shown):
        shown = yield act(call("type", ref=shown.ref("textbox", "Name"), text="Bo"))
        yield click(shown, "button", "Save")
        yield say("Saved.")
        yield act(call("finish", answer="Bo is number 1.", data={"number": 1}))

    model.play(add_bo)
    made = await asyncio.to_thread(CliRunner().invoke, commands, ["token", "add", "Guest list"], env=app.env)
    example = EXAMPLES["python"].replace("https://guests.example/form", f"{register.url}/")
    python = await run_example(app, [sys.executable, "-u"], example, tmp_path, TOKEN=made.stdout.splitlines()[-1])
    link = (await python.stdout.readline()).decode().split()[-1]
    chat = await visit(app, link.removeprefix(app.url))
    await expect(chat.page.get_by_text("Sent by the program “Guest list”")).to_be_visible()
    assert register.guests == []
    await chat.page.get_by_role("button", name="Approve", exact=True).click()
    assert (await python.communicate())[0].decode().splitlines()[-1] == "done {'number': 1}"
    assert register.names == ["Bo"]

    async with httpx.AsyncClient(base_url=f"{app.url}/api/v1", trust_env=False) as stranger:
        assert (await stranger.get("/teams", headers=app.bearer)).status_code == 401
        assert "FOOTWORK_PUBLIC_URL" in (await stranger.get("/teams", headers={"host": "a.example"})).json()["error"]
        document = await stranger.get("/openapi.json")
    assert set(re.findall(r'"\$ref":"#/components/schemas/(.*?)"', document.text)) == set(
        document.json()["components"]["schemas"]
    )
    chat.requested.clear()
    await chat.page.goto(f"{app.url}/api/v1/docs")
    await expect(chat.page.get_by_role("heading", name="/api/v1/")).to_have_count(10)
    assert all(each.startswith(app.url) for each in chat.requested)
    assert not await serious_faults(chat.page)


def test_an_answers_body_does_not_wait_for_its_head_to_be_acknowledged():
    with (
        _listen("127.0.0.1", 0) as listener,
        socket.create_connection(listener.getsockname()),
        listener.accept()[0] as connection,
    ):
        assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
