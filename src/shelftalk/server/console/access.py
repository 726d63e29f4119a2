"""Who may use the console: signing in, and the session that follows."""

import hmac
import secrets

from fastapi import HTTPException, Request, Response

from shelftalk.server.guard import client_of
from shelftalk.server.storefront import Storefront

COOKIE = "shelftalk_console"
OWN_REQUEST = "x-shelftalk-console"  # no page of another origin can send it, since the console answers no preflight
SESSION_S, CODE_S = 7 * 24 * 3600, 24 * 3600
TRIES_AN_HOUR = 10


class Access:
    def __init__(self, front: Storefront) -> None:
        self._book, self._settings = front.book, front.settings
        self._token = front.settings.merchant_token.get_secret_value().encode()

    def new_code(self) -> str:
        """For a link that signs in once."""
        self._book.add_pass(self._digest("code", code := secrets.token_urlsafe(24)), CODE_S)
        return code

    def sign_in(self, request: Request, response: Response, secret: str) -> None:
        """With the merchant's token, or where there is none, a link's code."""
        check_is_its_own(request)
        tries = f"console {client_of(request.scope)}"
        if self._book.count_try(tries) > TRIES_AN_HOUR:
            raise HTTPException(429, "Too many tries. Wait an hour.", {"retry-after": "3600"})
        if self._token and not hmac.compare_digest(secret.encode(errors="replace"), self._token):
            raise HTTPException(401, "That is not the merchant's token.")
        if not self._token and not self._book.take_pass(self._digest("code", secret)):
            raise HTTPException(
                401, "No token is set, so use the link that the server prints when it starts. It works once."
            )
        self._book.count_try(tries, -1)
        self._book.add_pass(self._digest("session", session := secrets.token_urlsafe(32)), SESSION_S)
        is_https = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
        # With no path, it is for the folder that it was set in, under whatever prefix a proxy adds.
        response.set_cookie(COOKIE, session, SESSION_S, path=None, secure=is_https, httponly=True, samesite="strict")

    def sign_out(self, request: Request, response: Response) -> None:
        self._book.take_pass(self._digest("session", request.cookies.get(COOKIE, "")))
        response.set_cookie(COOKIE, "", 0, path=None, httponly=True, samesite="strict")

    def is_signed_in(self, request: Request) -> bool:
        return COOKIE in request.cookies and self._book.has_pass(self._digest("session", request.cookies[COOKIE]))

    def require(self, request: Request) -> None:
        if not self.is_signed_in(request):
            raise HTTPException(401, "Sign in to the console.")
        if request.method not in ("GET", "HEAD"):
            check_is_its_own(request)

    def _digest(self, kind: str, secret: str) -> str:
        """Keyed by the token, so that a new one ends every session."""
        return hmac.new(self._token, f"{kind} {secret}".encode(errors="replace"), "sha256").hexdigest()


def check_is_its_own(request: Request) -> None:
    if OWN_REQUEST not in request.headers or request.headers.get("sec-fetch-site", "same-origin") != "same-origin":
        raise HTTPException(403, "Only the console's own pages may ask for that.")
