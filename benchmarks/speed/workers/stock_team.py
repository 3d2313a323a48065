"""AutoGen's stock parts in the shape of Footwork's team: a surfer, a verifier, the person, and a selector."""

from typing import NoReturn

import tiktoken.load
from autogen_agentchat.agents import AssistantAgent, UserProxyAgent
from autogen_agentchat.conditions import TextMentionTermination
from autogen_agentchat.teams import SelectorGroupChat
from autogen_ext.agents.web_surfer import MultimodalWebSurfer
from autogen_ext.models.openai import OpenAIChatCompletionClient
from playwright.async_api import async_playwright

from benchmarks.speed.workers.orders import Order, take_orders

_VERIFIER_PROMPT = "Check the surfer's work. Say what is left to do, or give the answer and then say TERMINATE."


def _refuse(*_: object) -> NoReturn:
    raise RuntimeError("The benchmark downloads nothing and asks nobody.")


async def carry_out(order: Order) -> None:
    # The surfer keeps its history only for the model families that AutoGen knows.
    model = OpenAIChatCompletionClient(model="gpt-4o-2024-08-06", base_url=order.model_url, api_key="scripted")
    async with async_playwright() as playwright:
        # It has no option for the browser's path, so it is handed a context.
        browser = await playwright.chromium.launch(executable_path=order.browser)
        surfer = MultimodalWebSurfer(
            "web_surfer", model, start_page=order.address, playwright=playwright, context=await browser.new_context()
        )
        verifier = AssistantAgent("verifier", model, system_message=_VERIFIER_PROMPT)
        person = UserProxyAgent("user_proxy", input_func=_refuse)
        ending = TextMentionTermination("TERMINATE", sources=["verifier"])
        try:
            await SelectorGroupChat([surfer, verifier, person], model, termination_condition=ending, max_turns=60).run(
                task=order.task
            )
        finally:
            await browser.close()
            await model.close()


if __name__ == "__main__":
    # Only the tools that summarise a page count tokens, and the script calls none of them.
    tiktoken.load.read_file = _refuse
    take_orders("autogen-ext", carry_out)
