"""What starting a run through the HTTP API adds: `.venv/bin/python -m benchmarks.api`.

Each time runs from sending the request to its answer, by when the run's start is stored. The model answers at once.
"""

import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

import httpx

from footwork.core.events import new_id
from footwork.models.scripted import act, call, say
from footwork.store.chats import Store
from tests.support.app import App
from tests.support.model_server import ModelServer

RUNS = 20
SECONDS_TO_WARM_UP = 8
SCHEMA = {"type": "object", "properties": {"greeting": {"type": "string"}}}


def report(api: httpx.Client, situation: str, fields: dict[str, object], *, with_key: bool = False) -> None:
    times = []
    for _ in range(RUNS + 1):
        began = time.perf_counter()
        started = api.post("/runs", json=fields, headers={"idempotency-key": new_id()} if with_key else {})
        times.append((time.perf_counter() - began) * 1000)
        state = api.get(started.raise_for_status().headers["location"], params={"wait": 60}).json()
        assert state["status"] == "done", state
    first, *later = times
    print(f"{situation}: first {first:.0f} ms, then median {statistics.median(later):.0f} ms, most {max(later):.0f} ms")


def main() -> None:
    with tempfile.TemporaryDirectory() as home, ModelServer() as model:
        with closing(Store(Path(home))) as store:
            headers = {"authorization": f"Bearer {store.api_tokens().add('Benchmark')}"}
        with (
            App(Path(home), model.env) as app,
            httpx.Client(base_url=f"{app.url}/api/v1", headers=headers, trust_env=False, timeout=90) as api,
        ):
            time.sleep(SECONDS_TO_WARM_UP)
            ending = act(call("finish", answer="Hello."))
            model.respond_with(lambda shown: ending if "finish" in shown.tool_names else say("Hello."))
            report(api, "a task", {"task": "Say hello"})
            report(api, "with an idempotency key", {"task": "Say hello"}, with_key=True)
            ending = act(call("finish", answer="Hello.", data={"greeting": "Hello"}))
            report(api, "with a schema", {"task": "Say hello", "schema": SCHEMA})


if __name__ == "__main__":
    main()
