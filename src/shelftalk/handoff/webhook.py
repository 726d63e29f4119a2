"""Sends the outbox to the merchant, at least once, signed as Standard Webhooks has it."""

import logging
from datetime import UTC, datetime
from threading import Event as Signal
from threading import Thread

from shelftalk.catalog_db.orders import Event, OrderBook
from shelftalk.errors import SettingsError, StoreError

log = logging.getLogger("shelftalk")
TIMEOUT_S = 5
POLL_S = 15
LONGEST_WAIT_S = 3600
SHORTEST_SECRET = 24


class Courier:
    def __init__(self, book: OrderBook, url: str, secret: str) -> None:
        from standardwebhooks import Webhook

        if len(secret) < SHORTEST_SECRET:
            raise SettingsError(
                f"shop.toml has a webhook_url, so SHELFTALK_WEBHOOK_SECRET needs {SHORTEST_SECRET} characters or more."
            )
        try:
            self._signer = Webhook(secret if secret.startswith("whsec_") else secret.encode())
        except ValueError as error:
            raise SettingsError("SHELFTALK_WEBHOOK_SECRET starts with whsec_, but the rest is not base64.") from error
        self._book, self._url, self._stopping = book, url, Signal()
        self._thread = Thread(target=self._keep_delivering, daemon=True, name="shelftalk-webhook")

    def deliver(self, *, even_early: bool = False) -> list[str]:
        """One attempt at each event that is due. It returns why each of those that failed did."""
        errors, last = [], 0
        while not self._stopping.is_set() and (event := self._book.claim_event(even_early=even_early, after=last)):
            error, last = self._post(event), event.key
            self._book.note_attempt(event, error, min(POLL_S * 2 ** min(event.attempts, 10), LONGEST_WAIT_S))
            if error:
                log.warning("The webhook did not take %s (%s). It will be sent again.", event.id, error)
                errors.append(error)
                if not even_early:  # the rest would fail too, and a shopper may be waiting
                    break
        return errors

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join(2 * TIMEOUT_S)

    def _keep_delivering(self) -> None:
        while not self._stopping.is_set():
            try:
                self.deliver()
            except StoreError as error:
                log.warning("The outbox waits: %s", error)
            self._stopping.wait(POLL_S)

    def _post(self, event: Event) -> str:
        import httpx

        now = datetime.now(UTC)
        headers = {
            "content-type": "application/json",
            "webhook-id": event.id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": self._signer.sign(event.id, now, event.body),
        }
        try:
            with httpx.stream("POST", self._url, content=event.body, headers=headers, timeout=TIMEOUT_S) as response:
                return "" if response.is_success else f"HTTP {response.status_code}"
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            return type(error).__name__
