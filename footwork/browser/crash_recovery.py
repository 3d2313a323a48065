"""Getting a lost or frozen page back."""

import logging
from contextlib import suppress

from footwork.browser.errors import ActionError, DialogOpenedError, FrozenError, PageMovedError, network_error
from footwork.browser.input.navigation import go_to
from footwork.browser.observe.capture import observe
from footwork.browser.observe.settle import settle
from footwork.browser.observe.snapshot import Observation
from footwork.browser.session import BrowserSession
from footwork.core.errors import FootworkError

logger = logging.getLogger(__name__)

_PROBE_SECONDS = 3


async def restore(session: BrowserSession) -> bool:
    """Open the page again that a crash or a restart took away. Returns whether there was one."""
    if session.current or not (address := session.lost_address):
        return False
    session.writes.private_data.clear(address)
    with suppress(ActionError, DialogOpenedError):
        await go_to(session, address)
    session.news.append("The page had been closed and was reloaded; anything typed and not saved is gone.")
    return True


async def observe_safely(session: BrowserSession) -> tuple[Observation | None, ActionError | None]:
    """What can be seen after any repair, and what had to be repaired. A page that fails twice is given up."""
    problem = None
    address = session.url or ""
    for _ in range(2):
        try:
            await restore(session)
            if session.take_was_halted() and session.current and not await _answers(session):
                raise FrozenError
            return (await observe(session) if session.current else None), problem
        except FootworkError:
            raise
        except Exception as error:
            problem = await explain(session, error)
    await session.abandon()
    session.lost_address = None
    return Observation(address, 0, [], problem="The page could not be shown, and was closed. Open another."), problem


async def settle_safely(session: BrowserSession) -> ActionError | None:
    """Let the page settle in a hurry, with no look at it. Returns what had to be repaired."""
    try:
        with suppress(DialogOpenedError):
            await settle(session, hurried=True)
    except FootworkError:
        raise
    except Exception as error:
        return await explain(session, error)
    return None


async def explain(session: BrowserSession, error: Exception) -> ActionError:
    """Put the browser in working order after any failure, and say what happened."""
    if isinstance(error, ActionError) and (session.current or not session.lost_address):
        error.may_have_acted = isinstance(error, PageMovedError)
        return error
    session.writes.writes_in_flight.lose()
    problem = await (_unfreeze(session) if isinstance(error, FrozenError) else _check_alive(session, error))
    problem.may_have_acted = True
    return problem


async def _check_alive(session: BrowserSession, error: Exception) -> ActionError:
    if await _answers(session):
        # The error's own text can quote what was typed.
        logger.warning("A browser call failed with %s", type(error).__name__)
        return ActionError("The page did not allow that.", "Check the view, and try another way.")
    await session.abandon()
    return ActionError("The browser stopped unexpectedly.", "Check whether the step took effect before repeating it.")


async def _unfreeze(session: BrowserSession) -> ActionError:
    tab = session.current
    if tab and session.traffic.is_navigating(tab.page):
        await tab.stop_loading()
        if await _answers(session):
            return network_error("net::ERR_TIMED_OUT")
    if tab and await tab.stop_script():
        return ActionError("The page froze, and its script was stopped.", "Check the view; reload it if it is broken.")
    await session.abandon()
    return ActionError("The page froze and had to be closed.", "If it freezes again, use another way.")


async def _answers(session: BrowserSession) -> bool:
    try:
        await session.tab.guard(session.tab.page.evaluate("0"), seconds=_PROBE_SECONDS)
    except DialogOpenedError:
        return True
    except Exception:  # A dead driver raises a bare Exception.
        return False
    return True
