"""Signing in during a replay, with the saved login."""

from collections.abc import Mapping

from footwork.actions.sign_in_detection import asks_new_password, page_need
from footwork.browser.observe.locators import page_state
from footwork.core.event_wording import describe_need
from footwork.routines.file_format import Step
from footwork.routines.replay.driver import ReplayDriver
from footwork.routines.replay.sign_in_code import give_code, has_authenticator
from footwork.routines.replay.step_checks import SignInError, StepError
from footwork.routines.replay.write_tracker import WriteTracker

_MOST_PAGES = 2


async def sign_in(driver: ReplayDriver, write_tracker: WriteTracker, step: Step, values: Mapping[str, str]) -> bool:
    """Returns whether there was a form to sign in with. It may ask for the user name first, on a page of its own."""
    session = driver.session
    await driver.look()
    if not (need := page_need(session)) or need.has_no_form:
        return False
    with write_tracker.signing_in():
        for _ in range(_MOST_PAGES):
            if need.kind != "sign_in":
                break
            if not session.oversight.keychain.login_for(need.origin):
                raise SignInError(
                    f"{describe_need(need)}; run the routine in the chat once, and save a login on its card."
                )
            gave_password = await _fill(driver)
            _, button = await driver.find(step, values, seconds=0) if step.role else (0, None)
            if button:
                await driver.perform("click", seen=True, ref=button.control.ref)
            else:
                await driver.perform("press", seen=True, key="Enter")
            if not (need := page_need(session)):
                return True
            if gave_password:
                break
        if has_authenticator(driver, need):
            await give_code(driver, need, step.label)
            if not (need := page_need(session)):
                return True
    if need.kind == "code":
        raise SignInError(f"{describe_need(need)}; add its authenticator's key in Settings, or sign in yourself.")
    if need.kind != "sign_in":
        raise StepError(f"{describe_need(need)}; sign in yourself, and let Footwork keep that.")
    errors = " ".join((await page_state(session)).errors)
    raise SignInError(f"{need.origin} did not take the saved login; give it anew in the chat. {errors}".strip())


async def _fill(driver: ReplayDriver) -> bool:
    items = driver.session.latest.page.items if driver.session.latest else []
    fields = [each for each in items if each.role == "textbox" and not each.covered and "readonly" not in each.flags]
    passwords = [each for each in fields if "password" in each.flags]
    if asks_new_password(driver.session):
        raise StepError("The page asks for a new password, which a routine never gives.")
    before = fields[: fields.index(passwords[0])] if passwords else fields
    user = next((each for each in before if "username" in each.purpose), next(reversed(before), None))
    if user:
        await driver.perform("type", seen=True, ref=user.ref, text="{{username}}")
    if passwords:
        await driver.perform("type", seen=True, ref=passwords[0].ref, text="{{password}}")
    return bool(passwords)
