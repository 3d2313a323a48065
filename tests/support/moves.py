"""Short ways to write what a model does in a test."""

import asyncio
import inspect
import time

from footwork.models.scripted import act, call, say


def go(url):
    return act(call("navigate", url=url))


def click(shown, role, name):
    return act(call("click", ref=shown.ref(role, name)))


def finish(answer):
    return act(call("finish", answer=answer))


def ask(question):
    return act(call("ask_user", question=question))


def conclude(answer):
    """The surfer reports, and the verifier agrees."""
    yield say("Here is my report.")
    yield finish(answer)


async def until(condition, seconds=120):
    """For what happens on another thread or in another process."""
    give_up_at = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > give_up_at:
            raise AssertionError(f"After {seconds} s this is still not so: {inspect.getsource(condition).strip()}")
        await asyncio.sleep(0.01)


def python(source, saying="Here is the code."):
    return say(f"{saying}\n\n```python\n{source}\n```")


def hand_over(agent, todo):
    return act(call(f"transfer_to_{agent}", todo=todo))
