"""What a provider's error means, whichever client raised it, and how long to wait."""

import re
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from datetime import UTC
from email.utils import parsedate_to_datetime
from threading import Thread
from time import time
from typing import TypeVar

from pydantic import ValidationError
from tenacity import (
    RetryCallState,
    wait_random_exponential,
)

MOST_ATTEMPTS = 3
_SPENT = re.compile(
    r"insufficient_quota|credit_balance_exhausted|(spend|usage)_limit_exceeded|PerDay|credits are depleted|spending cap"
)
_BACKOFF = wait_random_exponential(multiplier=0.5, max=4)

T = TypeVar("T")


def within(seconds: float, call: Callable[[], T]) -> T:
    """Call in a thread of its own.

    That bounds a server that drips bytes, which no client's timeout does. It also leaves the graph's callbacks
    behind, so that no unchecked token can reach any of its streams.
    """
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(call())
        except Exception as error:  # noqa: BLE001  # raised again by `result`
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future.result(seconds)


def is_passing(error: BaseException) -> bool:
    """Whether trying again may help: a rate limit, a 5xx, a timeout or a dropped connection."""
    if is_out_of_quota(error):
        return False
    status = _status(error) or 0
    kinds = {kind.__name__ for cause in _causes(error) for kind in type(cause).__mro__}
    dropped = not kinds.isdisjoint(("TransportError", "APIConnectionError"))  # by name, so that nothing is imported
    unreached = dropped or isinstance(error, TimeoutError | ConnectionError)
    return unreached or status in (408, 429) or status >= 500 or getattr(error, "is_retryable", False)


def is_rejected_key(error: BaseException) -> bool:
    if _is_out_of_region(error) or _is_unknown_model(error):  # OpenAI answers both with 403
        return False
    # Gemini answers a bad key with 400.
    return _status(error) in (401, 403) or "API_KEY_INVALID" in str(error) or "API key not valid" in str(error)


def is_out_of_quota(error: BaseException) -> bool:
    """What no short wait mends: spent credit, a spending limit, or one of Gemini's daily quotas."""
    status = _status(error)
    return status == 402 or (status == 429 and any(map(_SPENT.search, _fields(error, "type", "code", "details"))))


def lasting_fault(error: BaseException, key_variable: str = "") -> str:
    """What will fail every request until the operator acts, with its remedy. Empty for any other error."""
    if _is_out_of_region(error):
        return "is not offered in this server's region, or not without billing. Check its regions and the account."
    if _is_unknown_model(error):
        return "was not found among this key's models. Check its name, and the project's access to it."
    if is_rejected_key(error):
        return f"rejected the key. Check {key_variable or 'its key'}."
    if is_out_of_quota(error):
        return "has used up its credit or quota. Check the account's credit and limits."
    # By the field that was refused, since an error's words can echo a shopper's.
    refused = _fields(error, "param")
    if "v1/responses" in str(error) and (_status(error) == 404 or refused & {"model", "reasoning_effort"}):
        return "needs the Responses API. If OPENAI_BASE_URL leads to OpenAI, set SHELFTALK_OPENAI_GATEWAY=true."
    if refused & {"reasoning_effort", "reasoning.effort"}:
        return "refused the reasoning effort. Check SHELFTALK_REASONING_EFFORT."
    return ""


def is_about_the_request(error: BaseException) -> bool:
    """A prompt that was refused, or arguments that the client could not read. The next request may do well."""
    return isinstance(error, ValidationError) or (_status(error) == 400 and not lasting_fault(error))


def backoff(state: RetryCallState) -> float:
    return retry_after(state.outcome.exception() if state.outcome else None) or _BACKOFF(state)


def retry_after(error: BaseException | None) -> float:
    """The seconds that the provider asked for, in a header or in Gemini's RetryInfo; else zero."""
    for cause in _causes(error):
        headers = getattr(getattr(cause, "response", None), "headers", None) or {}
        try:
            if (text := headers.get("retry-after-ms", "")).replace(".", "", 1).isdecimal():
                return float(text) / 1000
            if seconds := asked_wait(headers):
                return seconds
            details = getattr(cause, "details", {})["error"]["details"]
            return next(float(info["retryDelay"].removesuffix("s")) for info in details if "retryDelay" in info)
        except (LookupError, TypeError, ValueError, AttributeError, StopIteration):
            continue
    return 0.0


def asked_wait(headers: Mapping[str, str]) -> float:
    """The seconds until Retry-After, which is a count or a date. Zero if it is absent, past or unreadable."""
    text = headers.get("retry-after", "")
    try:
        if text[:1].isdigit():
            return float(text)
        moment = parsedate_to_datetime(text)
        return max(0.0, moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() - time())
    except (ValueError, OverflowError):
        return 0.0


def explained(error: Exception, model: str, key_variable: str) -> str:
    status = _status(error)
    if fault := lasting_fault(error, key_variable):
        return f"{model} {fault}"
    if isinstance(error, TimeoutError):
        return f"{model} did not answer in time. SHELFTALK_DEADLINE_S allows more."
    if isinstance(error, IndexError):
        return f"{model} gave an empty answer."
    if status == 404:
        return f"{model} was not found. Check the model's name and the server's address."
    return f"{model} failed with {f'HTTP {status}' if status else type(error).__name__}."


def _is_out_of_region(error: BaseException) -> bool:
    return bool(_fields(error, "status", "code") & {"FAILED_PRECONDITION", "unsupported_country_region_territory"})


def _is_unknown_model(error: BaseException) -> bool:
    """Some gateways give this code with a 5xx, for a model that is away for a while."""
    return "model_not_found" in _fields(error, "code") and _status(error) in (400, 403, 404)


def _fields(error: BaseException, *names: str) -> set[str]:
    return {str(getattr(cause, name, "")) for cause in _causes(error) for name in names}


def _causes(error: BaseException | None) -> list[BaseException]:
    return [cause for cause in (error, error and error.__cause__) if cause]


def _status(error: BaseException) -> int | None:
    codes = (getattr(cause, name, None) for cause in _causes(error) for name in ("status_code", "code"))
    return next((code for code in codes if isinstance(code, int)), None)
