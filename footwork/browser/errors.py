"""What can go wrong in a browser, in words for the model and for the person."""

from playwright.async_api import Error as DriverError

# So that other folders can catch it without importing Playwright.
__all__ = ["DriverError"]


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
