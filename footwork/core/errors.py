"""Errors that are written for the person who will read them."""


class FootworkError(Exception):
    """Something went wrong, and the text says in one plain sentence what happened and what to do."""

    def details(self) -> dict[str, object]:
        """What a form needs besides the text."""
        return {}


class ModelSetupError(FootworkError):
    """No run can succeed until the person chooses another model or key."""
