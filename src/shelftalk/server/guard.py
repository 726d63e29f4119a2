"""What every request must pass before it reaches a route, and the headers that every response gets."""

from collections.abc import Callable
from ipaddress import IPv6Address, ip_address, ip_network
from math import ceil
from secrets import compare_digest
from time import time
from urllib.parse import urlsplit

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import SlidingWindowCounterRateLimiter
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from shelftalk.server.refusals import explained, refusal
from shelftalk.settings import Settings
from shelftalk.settings import is_loopback as is_loopback
from shelftalk.state.visit import VISIT, Visit

REQUESTS_A_MINUTE = 120
LARGEST_UPLOAD = 200 * 2**20
UPLOAD_PATH = "/api/catalog"
CONSOLE = "/admin"
_CONSOLE_UPLOADS = (f"{CONSOLE}/api/import", f"{CONSOLE}/api/policies")  # each asks for a session before its body
WEBHOOK_PATH, LARGEST_WEBHOOK = "/api/shop/webhook", 4 * 2**20
_UNCOUNTED = ("/static/", f"{CONSOLE}/static/", "/embed.js", "/healthz")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' https: http: data:; connect-src 'self';"
    " base-uri 'none'; form-action 'none'; frame-ancestors"
)
_CONSOLE_POLICY = f"{_POLICY} 'none'; frame-src 'self'"


def is_of_the_console(path: str) -> bool:
    return path == CONSOLE or path.startswith(f"{CONSOLE}/")


def client_of(scope: Scope) -> str:
    """Its address; for IPv6 its network, since one customer has a whole /64."""
    host: str = (scope.get("client") or ("",))[0]
    try:
        address = ip_address(host)
    except ValueError:
        return host
    if isinstance(address, IPv6Address) and not address.is_loopback:
        return str(address.ipv4_mapped or ip_network((address.packed, 64), strict=False))
    return host


def is_merchant(headers: Headers, settings: Settings) -> bool:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    token = settings.merchant_token.get_secret_value()
    return bool(token) and scheme.lower() == "bearer" and compare_digest(given.encode("latin-1"), token.encode())


class Guard:
    def __init__(
        self,
        app: ASGIApp,
        settings: Settings,
        *,
        on_loopback: bool,
        origins: Callable[[], tuple[str, ...]] | None = None,
    ) -> None:
        self._origins = origins or (lambda: settings.allowed_origins)
        self._app, self._settings, self._on_loopback = app, settings, on_loopback
        self._public = urlsplit(settings.public_url)
        self._rate = RateLimitItemPerMinute(settings.rate_limit or REQUESTS_A_MINUTE)
        self._limiter = SlidingWindowCounterRateLimiter(MemoryStorage())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        has_begun = False

        async def secured(message: Message) -> None:
            nonlocal has_begun
            if message["type"] == "http.response.start":
                has_begun, own = True, MutableHeaders(scope=message)
                own.update(self._headers(scope["path"]))
                own.setdefault("cache-control", "no-cache" if scope["path"].startswith(_UNCOUNTED) else "no-store")
            await send(message)

        try:
            headers = Headers(scope=scope)
            self._check_sender(headers, scope["path"])
            VISIT.set(
                Visit(
                    next((way for way in ("mcp", "ucp") if scope["path"].startswith(f"/{way}")), "web"),
                    client_of(scope),
                )
            )
            self._count(scope)
            await self._app(scope, self._limited(scope, headers, receive), secured)
        except Exception as error:  # noqa: BLE001  # it is logged, and the client gets JSON whatever happened
            status, why = explained(error)
            if not has_begun:
                await refusal(scope, status, why, getattr(error, "headers", None))(scope, receive, secured)
        return None

    def _headers(self, path: str) -> dict[str, str]:
        policy = " ".join((_POLICY, "'self'", *self._origins()))
        framing = (
            {"content-security-policy": _CONSOLE_POLICY, "x-frame-options": "DENY"} if is_of_the_console(path) else {}
        )
        return {
            "content-security-policy": policy,
            "x-content-type-options": "nosniff",
            "referrer-policy": "no-referrer",
        } | framing

    def _check_sender(self, headers: Headers, path: str) -> None:
        host, origin = headers.get("host", "").lower(), headers.get("origin", "").lower()
        name = host.rpartition("]")[0].lstrip("[") or host.partition(":")[0]
        # A page elsewhere can point its own name at 127.0.0.1, and would then count as this origin.
        if self._on_loopback and not is_loopback(name) and name != self._public.hostname:
            raise HTTPException(421, "This server does not answer to that host name. Set SHELFTALK_PUBLIC_URL to it.")
        allowed = () if is_of_the_console(path) else self._origins()
        is_own = origin.partition("://")[2] in (host, self._public.netloc.lower() or host)
        if origin and not (is_own or origin in allowed or "*" in allowed):
            raise HTTPException(403, "That origin is not allowed. Add it to SHELFTALK_ALLOWED_ORIGINS.")

    def _count(self, scope: Scope) -> None:
        client, limit = client_of(scope), self._settings.rate_limit
        if limit == 0 or (limit is None and is_loopback(client)) or scope["path"].startswith(_UNCOUNTED):
            return
        if scope["path"] == WEBHOOK_PATH and self._settings.shop_webhook_secret:  # a bulk edit sends thousands
            return
        if not self._limiter.hit(self._rate, client):
            wait = max(1, ceil(self._limiter.get_window_stats(self._rate, client).reset_time - time()))
            raise HTTPException(429, "Too many requests. Wait a moment.", {"retry-after": str(wait)})

    def _limited(self, scope: Scope, headers: Headers, receive: Receive) -> Receive:
        is_upload = scope["path"] in _CONSOLE_UPLOADS or (
            scope["path"] == UPLOAD_PATH and is_merchant(headers, self._settings)
        )
        most, size = LARGEST_UPLOAD if is_upload else self._settings.max_body_bytes, 0
        if scope["path"] == WEBHOOK_PATH and self._settings.shop_webhook_secret:
            most = max(most, LARGEST_WEBHOOK)
        too_large = HTTPException(413, f"The request is larger than {most:,} bytes.")
        if int(headers.get("content-length") or 0) > most and (is_upload or scope["path"] != UPLOAD_PATH):
            raise too_large

        async def counting() -> Message:  # a chunked body states no length
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > most:
                raise too_large
            return message

        return counting
