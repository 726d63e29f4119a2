"""Requests to one shop. They go to the address that the merchant gave, and no answer can send them elsewhere."""

import json
import socket
from collections.abc import Callable, Mapping
from email.utils import parsedate_to_datetime
from io import BytesIO
from ipaddress import ip_address
from math import inf
from time import monotonic, sleep, time
from typing import IO, Any

import httpx
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt

from shelftalk.errors import SettingsError, ShopError
from shelftalk.importers import limits
from shelftalk.settings import is_loopback

TRIES, LONGEST_WAIT_S = 6, 300
FIRST_WAIT_S = 0.5  # without a Retry-After; it doubles
SILENCE_S, LONGEST_ANSWER_S = 60, 1800
MOST_REDIRECTS = 5
PAGE_BYTES = 2**27
_PASSING = (0, 429, 430, 500, 502, 503, 504)  # 0 is no answer, and 430 Shopify's own refusal of a bot
Query = Mapping[str, str | int]


class Moved(ShopError):
    def __init__(self, source: httpx.URL, target: httpx.URL) -> None:
        super().__init__(
            f"{shown(source)} redirects to {shown(target)}, and only an address that you name is fetched."
            " If that is your shop, connect to it.",
            302,
        )
        self.target = target


class _Busy(ShopError):
    wait_s: float | None = None


def shop_address(text: str) -> httpx.URL:
    try:
        url = httpx.URL(text.strip() if "://" in text else f"https://{text.strip()}")
        url = url.copy_with(scheme="http") if "://" not in text and is_loopback(url.host) else url
    except httpx.InvalidURL as error:
        raise SettingsError(
            f"That is not a web address ({error}). Give one such as https://shop.example.com."
        ) from error
    if not url.host or not (url.scheme == "https" or (url.scheme == "http" and is_loopback(url.host))):
        raise SettingsError(f"{shown(url)} is not an https address. Only one on this machine may use http.")
    return url.copy_with(fragment=None)


def check_is_public(url: httpx.URL) -> None:
    """A name that is later pointed at a private address gains nothing, since that host has no certificate for it."""
    try:
        found = {ip_address(own[4][0]) for own in socket.getaddrinfo(url.raw_host, None)}
    except (OSError, ValueError) as error:
        raise ShopError(f"{url.host} cannot be found. Check the address.") from error
    if not all((getattr(own, "ipv4_mapped", None) or own).is_global for own in found):
        raise SettingsError(
            f"{url.host} is a private address. The operator can allow those: SHELFTALK_ALLOW_PRIVATE_SHOPS=1."
        )


def origin_of(url: httpx.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode()}"


def shown(url: httpx.URL | str) -> str:
    """Without a password or a query, either of which may be a secret."""
    return origin_of(own := httpx.URL(url)) + own.raw_path.decode().partition("?")[0].rstrip("/")


class ShopClient:
    def __init__(self, url: str, *, within_s: float | None = None) -> None:
        """With `within_s`, a shopper is waiting: all requests share that time, and none is tried again."""
        address = shop_address(url)
        self._origin, self._deadline = origin_of(address), within_s and monotonic() + within_s
        self._http = httpx.Client(headers={"user-agent": "shelftalk"}, trust_env=not is_loopback(address.host))

    def json(self, url: str, query: Query | None = None, **options: Any) -> tuple[Any, httpx.Headers]:
        headers = self.download(url, body := BytesIO(), query, most=PAGE_BYTES, **options)
        try:
            return json.loads(body.getvalue()), headers
        except (ValueError, RecursionError) as error:
            kind = "a page of HTML" if is_html(body.getvalue()) else "something else"
            raise ShopError(f"{shown(url)} gave {kind} in place of JSON. Check the address.", 200) from error

    def download(
        self,
        url: str,
        file: IO[bytes],
        query: Query | None = None,
        *,
        most: int = limits.FILE_BYTES,
        enough: float = inf,
        **options: Any,
    ) -> httpx.Headers:
        """It stops after `enough` bytes. `options` are httpx's. A request with `auth` follows no redirect."""
        address = httpx.URL(url).copy_merge_params(query) if query else httpx.URL(url)
        retrying = Retrying(
            retry=retry_if_exception(lambda error: isinstance(error, _Busy)),
            stop=stop_after_attempt(1 if self._deadline else TRIES),
            wait=_wait_s,
            sleep=sleep,
            reraise=True,
        )
        return retrying(self._followed, address, lambda response: self._save(response, file, most, enough), options)

    def redirect_of(self, url: str) -> str:
        """Where a page of the shop leads, without going there; empty if it leads nowhere."""
        try:
            with self._http.stream("GET", url, timeout=self._left_s()) as response:
                target = response.next_request.url if response.next_request else None
        except httpx.HTTPError:
            return ""
        return str(target) if target and origin_of(target) == self._origin else ""

    def close(self) -> None:
        self._http.close()

    def _followed(
        self, url: httpx.URL, save: Callable[[httpx.Response], None], options: dict[str, Any]
    ) -> httpx.Headers:
        method, asked = "POST" if "json" in options else "GET", url
        for _ in range(MOST_REDIRECTS):
            if origin_of(url) != self._origin:
                raise Moved(asked, url)
            try:
                with self._http.stream(method, url, timeout=self._left_s(), **options) as response:
                    if not response.next_request or "auth" in options:
                        _check(response)
                        save(response)
                        return response.headers
                    url = response.next_request.url
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                kind = ShopError if isinstance(error, httpx.ConnectError | httpx.InvalidURL) else _Busy
                why = str(error) or type(error).__name__
                raise kind(f"{shown(url)} cannot be reached ({why}). Check the address, or try again later.") from error
            if url.path.rstrip("/").endswith("/password"):
                raise _protected(url)
        raise ShopError(f"{shown(asked)} redirects without end. Check the address.", 302)

    def _save(self, response: httpx.Response, file: IO[bytes], most: int, enough: float) -> None:
        file.seek(0)
        file.truncate()
        ends = self._deadline or monotonic() + LONGEST_ANSWER_S
        for chunk in response.iter_bytes():
            if file.tell() + file.write(chunk) > most:
                raise ShopError(f"{shown(response.url)} is larger than {most:,} bytes. Import it in parts.", 200)
            if file.tell() >= enough:
                return
            if monotonic() > ends:
                raise ShopError(f"{shown(response.url)} answers too slowly. Try again later.")

    def _left_s(self) -> float:
        return max(self._deadline - monotonic(), 0.01) if self._deadline else SILENCE_S


def is_html(opening: bytes) -> bool:
    return any(tag in opening[:1024].lower() for tag in (b"<!doctype html", b"<html"))


def _protected(url: httpx.URL) -> ShopError:
    return ShopError(f"{origin_of(url)} is password-protected. Open the shop to visitors, or import its export.", 401)


def _check(response: httpx.Response) -> None:
    status, url = response.status_code, response.url
    if status == 401:
        raise _protected(url)
    if status in _PASSING:
        busy = _Busy(f"{shown(url)} answered {status}. Try again later.", status)
        busy.wait_s = _seconds_in(response.headers.get("retry-after", ""))
        if busy.wait_s and busy.wait_s > LONGEST_WAIT_S:
            raise ShopError(f"{shown(url)} asks for a wait of {busy.wait_s / 60:.0f} minutes. Try again then.", status)
        raise busy
    if not response.is_success:
        remedy = "Let shelftalk through its firewall" if status == 403 else "Check the address"
        raise ShopError(f"{shown(url)} answered {status}. {remedy}.", status)


def _seconds_in(retry_after: str) -> float | None:
    if retry_after.replace(".", "", 1).isdecimal():
        return float(retry_after)
    try:
        return max(parsedate_to_datetime(retry_after).timestamp() - time(), 0)
    except ValueError:
        return None


def _wait_s(state: RetryCallState) -> float:
    asked = getattr(state.outcome and state.outcome.exception(), "wait_s", None)
    return float(FIRST_WAIT_S * 2 ** (state.attempt_number - 1) if asked is None else asked)
