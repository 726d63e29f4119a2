"""Sends the outbox to the merchant, at least once, as Standard Webhooks has it."""

import logging
from base64 import b64encode
from contextlib import suppress
from datetime import UTC, datetime
from hashlib import blake2b
from http import HTTPStatus
from queue import Empty, SimpleQueue
from random import uniform
from threading import Event as Signal
from threading import Thread
from time import monotonic
from typing import NamedTuple

from shelftalk.catalog_db.orders import Event, OrderBook
from shelftalk.errors import Busy, SettingsError, StoreError
from shelftalk.providers.failures import asked_wait, within
from shelftalk.waiting import waiting_on

log = logging.getLogger("shelftalk")
TIMEOUT_S = 30  # the specification recommends 15 to 30
MOMENT_S = 1  # all that a shopper waits for the receiver
PARTING_S = 5  # for the request under way at closing; one that takes longer is sent again
POLL_S = 15
LONGEST_WAIT_S = 3600
SHORTEST_SECRET = 24
SECRET_PREFIX = "whsec_"
STOPPED = (
    "The webhook answered 410 Gone, so nothing is sent to it. Its events are kept."
    " Mend the receiver and run `shelftalk orders --deliver`, or change webhook_url in shop.toml."
)


class Answer(NamedTuple):
    error: str = ""
    is_gone: bool = False
    asked_wait_s: float = 0


class Courier:
    def __init__(self, book: OrderBook, url: str, secret: str) -> None:
        from standardwebhooks.webhooks import EmptyWebhookSecretError, Webhook

        if len(secret) < SHORTEST_SECRET:
            raise SettingsError(
                f"shop.toml has a webhook_url, so SHELFTALK_WEBHOOK_SECRET needs {SHORTEST_SECRET} characters or more."
            )
        try:
            self._signer = Webhook(standard_secret(secret))
        except (ValueError, EmptyWebhookSecretError) as error:
            raise SettingsError("SHELFTALK_WEBHOOK_SECRET starts with whsec_, but the rest is not base64.") from error
        self._book, self._url, self._stopping = book, url, Signal()
        self._receiver = blake2b(url.encode(), digest_size=8).hexdigest()  # the address may hold a token
        self._callers: SimpleQueue[Signal] = SimpleQueue()
        self._posting_since: float | None = None
        self._thread = Thread(target=self._keep_delivering, daemon=True, name="shelftalk-webhook")

    @property
    def is_stopped(self) -> bool:
        """Whether this address has answered 410, and the merchant has not yet had it tried again."""
        return self._book.is_gone(self._receiver)

    def deliver(self, *, even_early: bool = False) -> list[str]:
        """One attempt at each event that is due. It returns why each of those that failed did.

        `even_early` is the merchant's own request, so it sets aside an earlier 410 or Retry-After.
        """
        errors, last = [], 0
        if even_early:
            self._book.resume_events()
        while not self._stopping.is_set():
            if not (event := self._book.claim_event(even_early=even_early, after=last, receiver=self._receiver)):
                break
            answer, last = self._post(event), event.key if even_early else 0
            self._note(event, answer)
            if answer.error:
                errors.append(answer.error)
                if answer.is_gone or answer.asked_wait_s or not even_early:  # the rest would fail too
                    break
        return errors

    def hurry(self) -> None:
        """Have what is due sent in the background now, and wait a moment, unless the receiver is already slow."""
        self._callers.put(done := Signal())
        now = monotonic()
        with suppress(Busy), waiting_on("shop"):
            done.wait((self._posting_since or now) + MOMENT_S - now)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._callers.put(Signal())
        if self._thread.is_alive():
            self._thread.join(PARTING_S)

    def _keep_delivering(self) -> None:
        caller = Signal()
        while not self._stopping.is_set():
            try:
                self.deliver()
            except StoreError as error:
                log.warning("The outbox waits: %s", error)
            caller.set()
            with suppress(Empty):
                caller = self._callers.get(timeout=POLL_S)

    def _note(self, event: Event, answer: Answer) -> None:
        if answer.is_gone:
            log.error(STOPPED)
            self._book.note_gone(event, self._receiver)
        elif answer.asked_wait_s:
            wait_s = min(answer.asked_wait_s, LONGEST_WAIT_S)
            log.warning("The webhook asked for a wait (%s). Nothing is sent to it for %.0f s.", answer.error, wait_s)
            self._book.note_busy(event, self._receiver, wait_s)
        else:
            if answer.error:
                log.warning("The webhook did not take %s (%s). It will be sent again.", event.id, answer.error)
            wait_s = min(POLL_S * 2 ** min(event.attempts, 10), LONGEST_WAIT_S)
            self._book.note_attempt(event, answer.error, wait_s * uniform(0.8, 1))

    def _post(self, event: Event) -> Answer:
        import httpx

        now = datetime.now(UTC)
        headers = {
            "content-type": "application/json",
            "webhook-id": event.id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": self._signer.sign(event.id, now, event.body),
        }

        def request() -> Answer:
            with httpx.stream("POST", self._url, content=event.body, headers=headers, timeout=TIMEOUT_S) as response:
                if response.is_success:
                    return Answer()
                status = response.status_code
                return Answer(f"HTTP {status}", status == HTTPStatus.GONE, asked_wait(response.headers))

        self._posting_since = monotonic()
        try:
            return within(TIMEOUT_S, request)  # or a receiver that drips its answer would outlast the event's lease
        except (httpx.HTTPError, httpx.InvalidURL, TimeoutError) as error:
            return Answer(type(error).__name__)
        finally:
            self._posting_since = None


def standard_secret(secret: str) -> str:
    """The form that a receiver's library takes. A secret without the prefix is the key's own bytes."""
    return secret if secret.startswith(SECRET_PREFIX) else SECRET_PREFIX + b64encode(secret.encode()).decode()
