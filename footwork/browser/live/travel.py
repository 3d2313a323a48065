"""What the person does with the browser around the page: its address, tabs and dialogs."""

from urllib.parse import urlsplit

from footwork.browser.live.inputs import AnswerDialog, BrowserInput, Open, Travel, UseTab
from footwork.browser.live.state import name_of
from footwork.browser.navigation import go_back, go_to
from footwork.browser.recovery import restore
from footwork.browser.session import BrowserSession
from footwork.core.events import SiteOpenedByPerson
from footwork.policy.addresses import web_address


async def travel(session: BrowserSession, message: BrowserInput) -> None:
    tab = session.current
    match message:
        case Open():
            await _open(session, web_address(message.address))
        case UseTab():
            if chosen := next((each for each in session.tabs if name_of(each) == message.tab), None):
                await (session.switch_to(chosen) if message.type == "switch_tab" else session.close_tab(chosen))
        case AnswerDialog():
            # A double click must not answer the next dialog too.
            if tab and tab.dialog and name_of(tab.dialog) == message.dialog:
                await tab.answer_dialog(message.accept, message.text)
        case Travel() if tab is None:
            await restore(session)
        case Travel(type="back"):
            await go_back(session)
        case Travel():
            await session.tab.send("Page.reload")


async def _open(session: BrowserSession, address: str) -> None:
    parts = urlsplit(address)
    # Without the path, the query and any password, which are the person's keys like any others.
    origin = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
    session.oversight.journal.emit(SiteOpenedByPerson(origin=origin))
    if session.current and session.tab.dialog:
        # The only way out of a page that raises one alert after another.
        await session.replace_tab()
    await go_to(session, address)
