"""Every failure, as a status and `{"error": "why"}`."""

import logging

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.types import Scope

from shelftalk.errors import Busy, RequestError, ShelftalkError, UnknownThread
from shelftalk.server.ucp.shapes import protocol_error
from shelftalk.server.ucp.versions import in_version

log = logging.getLogger("shelftalk")
RETRY_AFTER_S = 2


class Refusal(BaseModel):
    error: str


def explained(error: Exception) -> tuple[int, str]:
    """A store's own trouble names its paths and hosts, so that goes to the log, and not to the client."""
    match error:
        case HTTPException():
            return error.status_code, error.detail
        case RequestValidationError():
            fault = error.errors()[0]
            if fault["type"] == "json_invalid" or fault["loc"] == ("body",):
                return 400, "The body must be a JSON object, sent as application/json."
            field = ".".join(str(step)[:40] for step in fault["loc"][1:])
            return 400, f"Bad request, {field}: {fault['msg'].removeprefix('Value error, ')[:300]}."
        case RequestError():
            return 404 if isinstance(error, UnknownThread) else 400, str(error)
        case Busy():  # the request's own line in the log is enough
            return 503, "The assistant is very busy. Try again in a moment."
        case ShelftalkError():
            log.error("%s", error)
            return 503, "The store cannot answer just now. Try again in a moment."
    # Its text may quote a shopper, so only its kind and its place are logged.
    log.error("Unexpected %s", type(error).__name__, extra={"failure": error})
    return 500, "Something went wrong on our side. Try again."


def refusal(scope: Scope, status: int, why: str, headers: dict[str, str] | None = None) -> JSONResponse:
    why = why.encode(errors="replace").decode()
    body = in_version(protocol_error(status, why), scope) if scope["path"].startswith("/ucp/") else {"error": why}
    return JSONResponse(body, status, headers or ({"retry-after": str(RETRY_AFTER_S)} if status == 503 else None))


async def refuse(request: Request, error: Exception) -> JSONResponse:
    return refusal(request.scope, *explained(error), getattr(error, "headers", None))
