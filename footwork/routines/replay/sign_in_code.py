"""Getting a replay past the code that a site asks for after the password."""

from footwork.actions.sign_in_detection import code_field, page_need
from footwork.core.events import PageNeed
from footwork.routines.replay.driver import DeclinedStepError, ReplayDriver
from footwork.routines.replay.step_checks import StepError

# The first may have been used a moment ago, by the person or by another process.
_MOST_CODES = 2


def has_authenticator(driver: ReplayDriver, need: PageNeed) -> bool:
    login = driver.session.oversight.keychain.login_for(need.origin)
    return bool(need.kind == "code" and login and login.authenticator)


async def give_code(driver: ReplayDriver, need: PageNeed, button: str) -> None:
    """`button` is the label of the one that the routine pressed last, if any."""
    session = driver.session
    for _ in range(_MOST_CODES):
        if not (session.latest and (field := code_field(session.latest.page))):
            return
        try:
            await driver.perform("type", seen=True, ref=field.ref, text="{{code}}")
            # A page may send it by itself.
            if not session.writes.record.wrote and page_need(session) == need:
                await _send(driver, button)
        except StepError as error:
            if isinstance(error, DeclinedStepError) or page_need(session) != need:
                raise
        if page_need(session) != need:
            return
    raise StepError(f"{need.origin} did not take the code; check the clock, and the authenticator's key in Settings.")


async def _send(driver: ReplayDriver, button: str) -> None:
    items = driver.session.latest.page.items if driver.session.latest else []
    if named := next((each for each in items if each.role == "button" and button and each.name == button), None):
        await driver.perform("click", seen=True, ref=named.ref)
    else:
        await driver.perform("press", seen=True, key="Enter")
