"""What can go wrong in a browser, in words for the model and for the person."""

import re

from playwright.async_api import Error as DriverError

__all__ = ["ActionError", "DialogOpenedError", "DriverError", "FrozenError", "PageMovedError", "RefusalError"]


class ActionError(Exception):
    """`problem` is a plain sentence for both readers. `advice` tells the model what to do, and may name tools."""

    def __init__(self, problem: str, advice: str = "") -> None:
        super().__init__(f"{problem} {advice}".strip())
        self.problem = problem
        self.may_have_acted = False
        """The page may have taken the action before things went wrong."""


class DialogOpenedError(Exception):
    """A dialog blocks the page, so the call that was waiting on it cannot finish."""


class FrozenError(Exception):
    """The page did not answer in time."""


class PageMovedError(ActionError):
    """The document or the tab went away during a call."""

    def __init__(self) -> None:
        super().__init__("The page changed at that moment.", "Check the new view before trying again.")


_REFUSALS = {
    "stale": (
        "That part of the page has gone or changed, so nothing was done.",
        "The ref is stale; use a current one.",
    ),
    "disabled": ("It is disabled.", "Something else may have to be filled in or chosen first."),
    "readonly": ("It is read-only.", "Click it; it may open a picker."),
    "hidden": ("It is no longer visible.", "Open the menu or section that it is in."),
    "unreachable": ("The mouse cannot reach it.", "Try another control, or the keyboard."),
    "covered": ("It is covered by {}.", "Deal with that first."),
    "unfocused": ("The page did not let the cursor into the field.", "Click the field and see what opens."),
    "format": ("The field does not take a value written that way.", "Write it like {}."),
    "no_option": ("The list has no such option.", "It offers: {}."),
    "many_options": ("Several options fit.", "Give the whole wording of one of: {}."),
    "one_option": ("The list takes only one choice.", ""),
    "disabled_option": ("That option is disabled.", "Choose another."),
}


class RefusalError(ActionError):
    """The page's state does not allow the action. The codes are those of the scripts in page/."""

    def __init__(self, code: str, about: str = "") -> None:
        problem, advice = _REFUSALS.get(code, _REFUSALS["unreachable"])
        super().__init__(problem.format(about), advice.format(about))
        self.code = code


_NETWORK_PROBLEMS = {
    "CERT|SSL": ("The site's security certificate cannot be trusted, so it was not opened.", "Use another source."),
    "NAME_": ("No site was found at that address.", "Check the spelling, or search for it."),
    "INTERNET_DISCONNECTED": ("This computer is not connected to the internet.", "Tell the person."),
    "PROXY|TUNNEL": ("The network's proxy did not let the connection through.", "Use another source."),
    "TOO_MANY_REDIRECTS": ("The site redirects in a circle.", "Try another of its pages."),
    "UNSAFE_REDIRECT|URL_SCHEME": ("The site led to an address that is not http or https.", "Try another way."),
    "UNSAFE_PORT": ("Browsers do not connect to that port.", "Check the address."),
    "INVALID_URL": ("That is not a valid web address.", "Check the spelling."),
    "AUTH": ("The site asks for a sign-in.", "Tell the person."),
    "CACHE_MISS": ("That page was the reply to a form, and was not sent again.", "Open it by its address or a link."),
    "TIMED_OUT": ("The site took too long to answer.", "If this step sent something, check before sending it again."),
}


def network_error(failure: str) -> ActionError:
    """Explain one of Chromium's net::ERR_ codes."""
    code = "".join(re.findall(r"net::ERR_(\w+)", failure)[:1])
    for pattern, sentences in _NETWORK_PROBLEMS.items():
        if re.search(pattern, code):
            return ActionError(*sentences)
    return ActionError("The site could not be reached.", "Check the address, or use another source.")


def http_error(status: int) -> ActionError:
    if status in (404, 410):
        return ActionError(f"The site has no such page (error {status}).", "Look for it from the site's front page.")
    if status in (401, 403):
        return ActionError(f"The site refused access (error {status}).", "See whether the page asks for a sign-in.")
    if status == 429:
        return ActionError("The site says there were too many requests (error 429).", "Wait, or use another source.")
    return ActionError(f"The site answered with error {status}.", "Read the page before trying again.")
