"""The server's side of the Limits page."""

import re
from contextlib import suppress

from fastapi import APIRouter
from pydantic import BaseModel, ValidationError

from footwork.core.errors import FootworkError
from footwork.core.settings import PREFIX, Settings
from footwork.store.saved_limits import HIGHEST, LOWEST_AMOUNT, SavedLimits, read_limits, save_limits
from footwork.web.api.dependencies import JsonRoute, OwnChats, admins_only

router = APIRouter(prefix="/limits", route_class=JsonRoute)
_WHOLE = f"a whole number from 1 to {HIGHEST}, in digits alone"
_AMOUNT = f"a number from {LOWEST_AMOUNT} to {HIGHEST}, such as 2.50"
_WANTED = {
    "max_steps": f"Steps must be {_WHOLE}",
    "max_turns": f"Turns must be {_WHOLE}",
    "max_minutes": f"Minutes must be {_AMOUNT}",
    "max_dollars": f"Dollars must be {_AMOUNT}",
}
# 1,000 is one in some countries and a thousand in others, so it is refused.
_DECIMAL_COMMA = re.compile(r",(?=\d\d?$)")


class _Typed(BaseModel):
    limits: dict[str, str]
    """An empty one goes back to the usual limit, and one that is left out stays as it is."""


@router.post("")
def describe(chats: OwnChats) -> object:
    settings, saved, problem = chats.settings, SavedLimits(), ""
    try:
        saved = read_limits(settings.home)
    except FootworkError as error:
        problem = str(error)
    limits = {}
    for name, chosen in saved:
        usual, is_fixed = Settings.model_fields[name].default, name in settings.model_fields_set
        value = getattr(settings, name) if is_fixed else chosen or usual
        limits[name] = {"value": value, "usual": usual, "variable": _variable(name) if is_fixed else ""}
    return {"limits": limits, "mayChange": chats.user.is_admin, "problem": problem}


@router.post("/save", dependencies=[admins_only("change the limits")])
def save(form: _Typed, chats: OwnChats) -> object:
    settings = chats.settings
    values: dict[str, object] = {}
    with suppress(FootworkError):
        values = read_limits(settings.home).model_dump()
    for name, typed in form.limits.items():
        if name not in _WANTED:
            raise FootworkError(f"There is no limit called {name[:30]!r}. Nothing was saved.")
        if name in settings.model_fields_set:
            raise FootworkError(f"{_variable(name)} is set where Footwork was started, and wins. Nothing was saved.")
        values[name] = _DECIMAL_COMMA.sub(".", typed.strip().removeprefix("$").strip()) if typed.strip() else None
    try:
        limits = SavedLimits.model_validate(values)
    except ValidationError as error:
        wanted = dict.fromkeys(_WANTED[str(each["loc"][0])] for each in error.errors())
        raise FootworkError(f"{'. '.join(wanted)}. Nothing was saved.") from None
    save_limits(settings.home, limits)
    return describe(chats)


def _variable(name: str) -> str:
    return PREFIX + name.upper()
