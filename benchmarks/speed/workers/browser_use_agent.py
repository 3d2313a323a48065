"""browser-use at its defaults. The benchmark turns its calls home off through the environment."""

import os

from browser_use import Agent, Browser, ChatOpenAI

from benchmarks.speed.workers.orders import Order, take_orders


async def carry_out(order: Order) -> None:
    # Chromium's sandbox cannot run as root.
    browser = Browser(executable_path=order.browser, headless=True, chromium_sandbox=os.geteuid() != 0)
    model = ChatOpenAI(model="scripted", base_url=order.model_url, api_key="scripted")
    try:
        await Agent(order.task, model, browser=browser, flash_mode=order.flash).run()
    finally:
        await browser.kill()


if __name__ == "__main__":
    take_orders("browser-use", carry_out)
