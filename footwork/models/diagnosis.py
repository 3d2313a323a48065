"""What an exception from pydantic-ai or a provider's SDK means."""

import logging
import re
from dataclasses import replace

import httpx2
from pydantic_ai import exceptions as ai

from footwork.models import failures
from footwork.models.choice import Choice, is_local
from footwork.models.failures import TRY_LATER, RequestError, who

_log = logging.getLogger(__name__)

# Local servers have no error codes for these, so their wording is all there is to go by.
_ABOUT_CONTEXT = r"context (size|length|window)|n_ctx|max_model_len"
_ABOUT_TOOLS = r"not support (tool|function)|support tool use|--jinja|--enable-auto-tool-choice"
_ABOUT_MODEL = r"not a valid model|invalid model|unknown model|model \S+ (not found|does not exist)"
_ABOUT_PICTURES = r"image|\bvision|multi-?modal|mmproj"
_ABOUT_REASONING = r"signature|encrypted.content|thinking|reasoning"


def diagnose(error: Exception, choice: Choice) -> RequestError:
    failure = _explain(error, choice)
    return replace(failure, retry_after=error.retry_after) if isinstance(error, ai.ModelAPIError) else failure


def _explain(error: Exception, choice: Choice) -> RequestError:
    name = who(choice)
    match error:
        case RequestError():
            return error
        case ai.ModelQuotaExceededError():
            what = f"{name} says that the account is out of credit or over its quota"
            return RequestError(what, "add credit there, or use another key", needs_setup=True)
        case ai.ModelAuthenticationError() if status_of(error) == 403:
            what = f"{name} refused this key the use of {choice.model}{_quote(error, choice)}"
            return RequestError(what, "use another key or another model", needs_setup=True)
        case ai.ModelAuthenticationError():
            return failures.refused_key(choice)
        case ai.ModelRateLimitError():
            # Limits are counted by the minute, so short pauses would only use up the retries.
            return RequestError(f"{name} says that its rate limit was reached", TRY_LATER, pauses=(2, 6, 18))
        case _ if blames_context(error):
            advice = "start a new chat, or choose a model with a larger context"
            if is_local(choice.address):
                advice = "start its server with a context of 32768 tokens or more, or start a new chat"
            return RequestError(f"The context of {choice.model} is too small for this chat and page", advice)
        case _ if _says(error, _ABOUT_TOOLS):
            return failures.no_tools(choice)
        case _ if isinstance(error, ai.ModelNotFoundError) or _says(error, _ABOUT_MODEL):
            return failures.unknown_model(choice)
        case ai.ContentFilterError():
            return declined(choice)
        case ai.ModelConnectionError(phase="read") | httpx2.ReadError() | httpx2.RemoteProtocolError():
            return failures.cut_off(choice)
        case ai.ModelHTTPError(status_code=status) if 400 <= status < 500 and status not in (408, 409):
            what = f"{name} rejected the request{_quote(error, choice)}"
            return RequestError(what, "try again, or choose another model")
        case ai.ModelUnavailableError():
            return RequestError(f"{name} is overloaded or unavailable", TRY_LATER, pauses=(1, 3, 8))
        case ai.ModelHTTPError() | ai.ModelAPIError(in_stream=True):
            return RequestError(f"{name} had a fault{_quote(error, choice)}", TRY_LATER, pauses=(1, 2, 4))
        case ai.ModelConnectionError() | httpx2.TransportError():
            return failures.unreachable(choice)
        case ai.ModelEmptyResponseError():
            return failures.empty(choice)
    # The class alone, because the text may quote the request's headers.
    _log.warning("A request to %s failed with %s", choice.model, type(error).__name__)
    what = f"{name} sent a reply that Footwork could not read"
    return RequestError(what, "check its address, or choose another model", pauses=(1,))


def declined(choice: Choice) -> RequestError:
    what = f"{choice.model} declined to answer because of its content rules"
    return RequestError(what, "reword the task, or choose another model")


def status_of(error: Exception) -> int | None:
    return error.status_code if isinstance(error, ai.ModelHTTPError) else None


def blames_context(error: Exception) -> bool:
    return isinstance(error, ai.ModelContextWindowExceededError) or _says(error, _ABOUT_CONTEXT)


def blames_pictures(error: Exception) -> bool:
    # llama.cpp answers 500, and OpenRouter 404.
    return status_of(error) in (400, 404, 415, 422, 500) and _says(error, _ABOUT_PICTURES)


def blames_reasoning(error: Exception) -> bool:
    return status_of(error) in (400, 404) and _says(error, _ABOUT_REASONING)


def _says(error: Exception, pattern: str) -> bool:
    return bool(re.search(pattern, _provider_message(error), re.IGNORECASE))


def _provider_message(error: Exception) -> str:
    body = error.body if isinstance(error, ai.ModelAPIError) else None
    while isinstance(body, dict | list) and body:
        body = body[0] if isinstance(body, list) else body.get("error") or body.get("message") or body.get("detail")
    return body if isinstance(body, str) else ""


def _quote(error: Exception, choice: Choice) -> str:
    """The provider's first sentence in brackets, if it is plain prose and holds no piece of the key."""
    sentence = re.split(r"(?<=[.!?])\s|\n", _provider_message(error).strip())[0].rstrip(".!?")
    key = choice.key.get_secret_value()
    pieces_of_key = (key[start : start + 6] for start in range(max(1, len(key) - 5)) if key)
    looks_like_code = re.search(r"[{}<>\[\]*]|Traceback|\w(Error|Exception)\b|\S{40}", sentence)
    if not 0 < len(sentence) <= 200 or looks_like_code or any(piece in sentence for piece in pieces_of_key):
        return ""
    return f" (“{sentence}”)"
