"""Opening addresses, going back, switching tabs and scrolling."""

from typing import Literal
from urllib.parse import urlsplit

from footwork.actions.action import ActionContext, called, named, said
from footwork.browser.approvals.ask_person import DeclinedError
from footwork.browser.errors import ActionError, connection_error
from footwork.browser.input import mouse
from footwork.browser.input.navigation import go_back, go_to
from footwork.browser.session import MOST_TABS, TOO_MANY_TABS, BrowserSession
from footwork.browser.tab import SCREEN
from footwork.core.arguments import Arguments
from footwork.core.events import ApprovalAsked, SentValue
from footwork.policy.addresses import site_and_port, site_name, web_address
from footwork.policy.hosts import endpoint_of

_WHEEL = {
    "down": (0, 600),
    "up": (0, -600),
    "right": (600, 0),
    "left": (-600, 0),
    "top": (0, -9000),
    "bottom": (0, 9000),
}


class Navigate(Arguments):
    """Open an address."""

    url: str
    new_tab: bool = False


async def navigate(call: Navigate, context: ActionContext) -> None:
    address = web_address(call.url)
    context.announce("Opened", "open", site_and_port(address))
    await _approve_address(context.session, address)
    if call.new_tab and context.session.current:
        if len(context.session.tabs) >= MOST_TABS:
            raise ActionError(TOO_MANY_TABS)
        await context.session.open_tab()
    await go_to(context.session, address)


class Back(Arguments):
    """Go back."""


async def back(_: Back, context: ActionContext) -> None:
    context.announce("Went back", "go back")
    tab = context.session.tab
    if await go_back(context.session):
        return
    if tab.opener not in context.session.tabs:
        raise ActionError("There is no earlier page.", "Use navigate.")
    await context.session.close_tab(tab)
    await context.session.switch_to(context.session.tab)
    context.result = "This tab had no earlier page, so it was closed and you are back in the tab that opened it."


class SwitchTab(Arguments):
    """Switch to a tab, or close it."""

    number: int
    close: bool = False


async def switch_tab(call: SwitchTab, context: ActionContext) -> None:
    session = context.session
    if not 1 <= call.number <= len(session.tabs):
        raise ActionError("There is no such tab.", f"The tabs are numbered 1 to {len(session.tabs)}.")
    tab = session.tabs[call.number - 1]
    name = said(tab.title or site_name(tab.url))
    if not call.close:
        context.announce("Switched to the tab", "switch to the tab", name)
        await session.switch_to(tab)
    elif len(session.tabs) == 1:
        raise ActionError("The only tab cannot be closed.", "Use navigate to leave the page.")
    else:
        context.announce("Closed the tab", "close the tab", name)
        await session.close_tab(tab)
        await session.switch_to(session.tab)


class Scroll(Arguments):
    """Scroll the page, or the pane that holds ref. "to" brings ref into view."""

    direction: Literal["down", "up", "left", "right", "top", "bottom", "to"]
    ref: str | None = None


async def scroll(call: Scroll, context: ActionContext) -> None:
    target = await context.find(call.ref) if call.ref else None
    if call.direction == "to":
        if target is None:
            raise ActionError("Nothing was named to scroll to.", "Give a ref.")
        context.announce("Scrolled to", "scroll to", called(target.control), named(target.control))
        await target.call("reveal")
        return
    where = f"to the {call.direction}" if call.direction in ("top", "bottom") else call.direction
    context.announce("Scrolled", "scroll", where)
    context.target = None
    moved = await (target.call if target else context.session.call)("scroll", direction=call.direction)
    if moved is None:
        # Frames, maps and home-made scrollers answer only to the wheel.
        point = await target.aim(enabled=False) if target else _middle_of_largest_frame(context)
        await mouse.wheel(context.session.tab, point, _WHEEL[call.direction])
    elif moved:
        context.changed = True
    else:
        context.result = "It is already scrolled as far as it goes that way."


def _middle_of_largest_frame(context: ActionContext) -> tuple[float, float]:
    items = context.session.latest.page.items if context.session.latest else []
    boxes = [item.box for item in items if item.kind == "frame" and item.flags and item.box]
    left, top, right, bottom = max(
        boxes, key=lambda box: (box[2] - box[0]) * (box[3] - box[1]), default=(0, 0, *SCREEN)
    )
    return (left + right) / 2, (top + bottom) / 2


async def _approve_address(session: BrowserSession, address: str) -> None:
    """Raises when the address may not be opened, which leaves the open page as it is. The filter still has its say."""
    endpoint = endpoint_of(address)
    await session.writes.private_data.before_looking_up(address)
    obstacle = await session.network.obstacle(address)
    if endpoint is None or obstacle is None:
        return
    if obstacle != "private":
        raise connection_error(obstacle, endpoint)
    request = ApprovalAsked(
        kind="address",
        origin=f"{urlsplit(address).scheme}://{endpoint}",
        action=f"Open {endpoint}",
        values=[SentValue(label="Address", value=address)],
    )
    if not await session.oversight.approver.approves(request):
        session.writes.record.declined = True
        session.news.append(f"Opening {endpoint} was declined.")
        raise DeclinedError
    session.writes.private_data.clear(address)
