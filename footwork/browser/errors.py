"""What can go wrong in a browser, and why a page or a file did not load, in words for the model and the person."""

import re

from playwright.async_api import Error as DriverError

from footwork.network.dns_connect import Fault
from footwork.network.filter import Filter
from footwork.policy.hosts import Endpoint, endpoint_of
from footwork.policy.reachable_hosts import Refusal

# So that other folders can catch it without importing Playwright.
__all__ = ["DriverError"]
_BAD_CERTIFICATE = "The site's security certificate cannot be trusted, so it was not opened."
# One that an authority did issue, and that is revoked, expired or another site's, is never offered for trust.
_UNVOUCHED = ("CERT_AUTHORITY_INVALID", "CERT_SELF_SIGNED_LOCAL_NETWORK", "CERT_INVALID")
_NETWORK_PROBLEMS = {
    "CERT|SSL": (_BAD_CERTIFICATE, "Use another source."),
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
    "altered": (
        "The page changed what was typed, so this step was stopped: {}.",
        "Type it again, or repeat this step if that value is right.",
    ),
    "secret": ("It holds a password or a card's details, which are never read or edited.", "Use type to replace it."),
    "beyond_markdown": (
        "That paragraph holds a picture or styling that the change would lose, so nothing was changed.",
        "Change only its words, or use the editor's own buttons.",
    ),
    "no_option": ("The list has no such option. It offers: {}.", ""),
    "many_options": ("Several options fit.", "Give the whole wording of one of: {}."),
    "namesakes": ("Two or more in the list are called “{}”, so none was taken.", ""),
    "one_option": ("The list takes only one choice.", ""),
    "disabled_option": ("That option is disabled.", "Choose another."),
}


class RefusalError(ActionError):
    """The page's state does not allow the action. The codes are those of the scripts in page/."""

    def __init__(self, code: str, about: str = "") -> None:
        problem, advice = _REFUSALS.get(code, _REFUSALS["unreachable"])
        super().__init__(problem.format(about), advice.format(about))


class UnvouchedCertificateError(ActionError):
    def __init__(self) -> None:
        advice = (
            "If the person wrote this address, navigate to it asks them. Otherwise tell them, or use another source."
        )
        super().__init__(_BAD_CERTIFICATE, advice)


def network_error(failure: str) -> ActionError:
    """Explain one of Chromium's net::ERR_ codes."""
    code = "".join(re.findall(r"net::ERR_(\w+)", failure)[:1])
    if code in _UNVOUCHED:
        return UnvouchedCertificateError()
    for pattern, sentences in _NETWORK_PROBLEMS.items():
        if re.search(pattern, code):
            return ActionError(*sentences)
    return ActionError("The site could not be reached.", "Check the address, or use another source.")


_FOR_GOOD = "That cannot be changed from here; use another source, or tell the person."
_FILTER_REFUSALS: dict[Refusal | Fault, tuple[str, str]] = {
    "private": (
        "{} is on this computer or a private network, so a page may not lead there.",
        "If the task needs it, use navigate with that address, which asks the person.",
    ),
    "needs_admin": (
        "{} is on Footwork's own computer or a private network, which is closed to you; an admin can allow it.",
        _FOR_GOOD,
    ),
    "forbidden": ("{} is a link-local, multicast or cloud metadata address, and those are never opened.", _FOR_GOOD),
    "own_port": ("{} is Footwork's own address, and is never opened.", _FOR_GOOD),
    "blocked": ("{} is on the list of blocked sites (FOOTWORK_BLOCK_SITES).", _FOR_GOOD),
    "not_allowed": ("{} is not on the list of allowed sites (FOOTWORK_ALLOW_SITES).", _FOR_GOOD),
    "company_sign_in": (
        "The network's proxy wants a user name and password; set HTTP_PROXY and HTTPS_PROXY to http://name:password@host:port.",
        "Tell the person.",
    ),
    "hung_up": (
        "{} hung up without answering, and may have acted on what was sent.",
        "Check on the site whether it took effect before sending it again.",
    ),
    "out_of_files": (
        "{} was not reached, since this computer lets Footwork open no more files or connections.",
        "Close tabs that you do not need and try again, or tell the person.",
    ),
    "company_kind": (
        "The network's proxy is not one that Footwork can use; set HTTP_PROXY and HTTPS_PROXY to http://host:port.",
        "Tell the person.",
    ),
}
_AS_CHROMIUM_SAYS: dict[Refusal | Fault, str] = {
    "unknown_host": "NAME_NOT_RESOLVED",
    "offline": "INTERNET_DISCONNECTED",
    "timed_out": "TIMED_OUT",
    "company_refused": "PROXY_CONNECTION_FAILED",
}
# All that Chromium makes of the filter's "no", for a tunnel and for a plain request.
_FROM_THE_FILTER = re.compile(r"ERR_TUNNEL_CONNECTION_FAILED|ERR_RESPONSE_HEADERS_MULTIPLE_CONTENT_LENGTH")


def connection_error(reason: Refusal | Fault, endpoint: Endpoint) -> ActionError:
    """Explain why the filter made no connection."""
    if reason in _FILTER_REFUSALS:
        problem, advice = _FILTER_REFUSALS[reason]
        return ActionError(problem.format(str(endpoint).removesuffix(":443").removesuffix(":80")), advice)
    return network_error(f"net::ERR_{_AS_CHROMIUM_SAYS.get(reason, 'CONNECTION_FAILED')}")


def load_error(network: Filter, address: str, failure: str) -> ActionError:
    """Explain a request that failed, in the filter's words when it was the filter that ended it."""
    endpoint = endpoint_of(address)
    if endpoint and _FROM_THE_FILTER.search(failure) and (reason := network.failure_at(endpoint)):
        return connection_error(reason, endpoint)
    return network_error(failure)


def was_never_connected(network: Filter, address: str, failure: str) -> bool:
    """Whether a request failed because the filter made no connection for it."""
    reason = network.failure_at(endpoint) if (endpoint := endpoint_of(address)) else None
    return bool(_FROM_THE_FILTER.search(failure)) and reason not in (None, "hung_up")


class HttpStatusError(ActionError):
    def __init__(self, status: int, *sentences: str) -> None:
        super().__init__(*(sentences or _status_sentences(status)))
        self.status = status


class SignInWantedError(HttpStatusError):
    """The site asks for a login by HTTP itself."""

    def __init__(self, origin: str, *, was_refused: bool) -> None:
        what = "did not take the login, and asks for a sign-in" if was_refused else "asks for a sign-in"
        advice = "There is no form to type into. Report that the person must sign in here."
        super().__init__(401, f"{origin} {what} (error 401).", advice)
        self.was_refused = was_refused


def _status_sentences(status: int) -> tuple[str, str]:
    if status in (404, 410):
        return f"The site has no such page (error {status}).", "Look for it from the site's front page."
    if status in (401, 403):
        return f"The site refused access (error {status}).", "See whether the page asks for a sign-in."
    if status == 429:
        return "The site says there were too many requests (error 429).", "Wait, or use another source."
    return f"The site answered with error {status}.", "Read the page before trying again."
