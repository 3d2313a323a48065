"""How the API says no: always as JSON, with one plain sentence."""

from collections.abc import Mapping, Sequence
from typing import Any

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from footwork.core.errors import FootworkError
from footwork.core.secret_patterns import hide_keys
from footwork.core.wording import shorten
from footwork.runs.chat_lock import BusyError
from footwork.service.run_handle import NoSuchRunError, NotWaitingError
from footwork.store.errors import NotStoredError, TakenForDeadError
from footwork.web.http_api.paths import API, DOCS

ANSWERED = (FootworkError, HTTPException, RequestValidationError, ValidationError, ClientDisconnect, Exception)
_MOST_PROBLEMS = 5
_SEE_DOCS = f"see {API}{DOCS}"


class Refusal(BaseModel):
    """The body of every answer whose status is 400 or more."""

    error: str = Field(description="What is wrong, in a sentence.")


class RefusedError(FootworkError):
    def __init__(self, status: int, sentence: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(sentence)
        self.status, self.headers = status, headers


def refusal(status: int, sentence: str, headers: Mapping[str, str] | None = None) -> Response:
    return JSONResponse(Refusal(error=hide_keys(sentence)).model_dump(), status, headers)


async def refuse(_request: Request, error: Exception) -> Response:
    match error:
        case RefusedError():
            return refusal(error.status, str(error), error.headers)
        case NoSuchRunError():
            return refusal(404, str(error))
        case NotWaitingError() | BusyError():
            return refusal(409, str(error))
        case NotStoredError() | TakenForDeadError():
            return refusal(503, "Footwork cannot use its database or its disk just now; try again in a moment.")
        case FootworkError():
            return refusal(422, str(error))
        case RequestValidationError() | ValidationError():
            return refusal(422, _in_words(error.errors()))
        case HTTPException(status_code=404 | 405):
            return refusal(error.status_code, f"{error.detail}; {_SEE_DOCS}.", error.headers)
        case HTTPException():
            return refusal(error.status_code, error.detail, error.headers)
        case ClientDisconnect():
            return refusal(400, "The request was cut off.")
    return refusal(500, "Something went wrong inside Footwork; its log says what.")


def _in_words(problems: Sequence[Mapping[str, Any]]) -> str:
    """With no values, which may be passwords."""

    def told(problem: Mapping[str, Any]) -> str:
        place = shorten(".".join(map(str, problem["loc"])), 80)
        if problem["type"] == "extra_forbidden":
            return f"There is no field {place!r}; {_SEE_DOCS}."
        return f"{place or 'The body'}: {problem['msg']}."

    return " ".join(map(told, problems[:_MOST_PROBLEMS]))
