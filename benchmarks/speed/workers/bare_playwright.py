"""The floor: the least that a loop can do. It acts, waits for requests, lists the screen and takes a picture."""

import asyncio
import base64
import json
from typing import Any

import httpx
from playwright.async_api import Page, Request, async_playwright

from benchmarks.speed.workers.orders import Order, take_orders

_LIST_SCREEN = """() => {
  const lines = [];
  window.controls = [];
  const visit = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data.trim() && lines.push(node.data.trim());
    const box = node.getBoundingClientRect?.();
    if (!box?.height || box.bottom < 0 || box.top > innerHeight) return;
    if (!node.matches("a[href], button, input")) return node.childNodes.forEach(visit);
    lines.push(`${node.localName} "${node.ariaLabel ?? node.textContent}" [ref=${controls.push(node) - 1}]`);
  };
  document.body.childNodes.forEach(visit);
  return lines.join("\\n");
}"""
_ARGUMENTS = {"click": ["ref"], "type": ["ref", "text"], "scroll": ["direction"], "wait": []}
_TOOLS = [
    {
        "type": "function",
        "function": {
            "name": name,
            "parameters": {"type": "object", "properties": {each: {"type": "string"} for each in arguments}},
        },
    }
    for name, arguments in _ARGUMENTS.items()
]


async def carry_out(order: Order) -> None:
    async with async_playwright() as playwright, httpx.AsyncClient(timeout=60) as http:
        browser = await playwright.chromium.launch(executable_path=order.browser)
        page = await browser.new_page(viewport={"width": 1280, "height": 800})
        requests: list[Request] = []
        page.on("request", lambda request: requests.append(request))
        await page.goto(order.address)
        history: list[dict[str, Any]] = [{"role": "user", "content": order.task}]
        while True:
            body = {"model": "scripted", "tools": _TOOLS, "messages": [*history, await _look(page, requests)]}
            response = await http.post(f"{order.model_url}/chat/completions", json=body)
            history.append(response.raise_for_status().json()["choices"][0]["message"])
            if "tool_calls" not in history[-1]:
                break
            for call in history[-1]["tool_calls"]:
                await _act(page, call["function"]["name"], json.loads(call["function"]["arguments"]))
                history.append({"role": "tool", "tool_call_id": call["id"], "content": "Done."})
        await browser.close()


async def _act(page: Page, tool: str, arguments: dict[str, Any]) -> None:
    if tool == "scroll":
        await page.evaluate("scrollBy(0, innerHeight)")
    elif tool == "wait":
        await asyncio.sleep(1)
    else:
        control = (await page.evaluate_handle("(ref) => controls[ref]", arguments["ref"])).as_element()
        assert control is not None
        await (control.click() if tool == "click" else control.fill(arguments["text"]))


async def _look(page: Page, requests: list[Request]) -> dict[str, Any]:
    while requests:
        await requests.pop().response()
    await page.wait_for_load_state()
    picture = base64.b64encode(await page.screenshot(type="jpeg", quality=80)).decode()
    text = {"type": "text", "text": await page.evaluate(_LIST_SCREEN)}
    image = {"type": "image_url", "image_url": {"url": f"data:image/jpeg;base64,{picture}"}}
    return {"role": "user", "content": [text, image]}


if __name__ == "__main__":
    take_orders("playwright", carry_out)
