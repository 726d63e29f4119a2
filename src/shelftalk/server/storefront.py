"""An assistant that strangers may use: it issues their threads, refuses any other, and lets old ones go."""

import logging
import secrets
from collections.abc import Callable, Sequence
from functools import partial
from time import time
from typing import Any, Literal
from urllib.parse import quote, unquote, urlsplit

from shelftalk.app import Assistant, OnCards
from shelftalk.errors import Damaged, StoreError, UnknownThread
from shelftalk.handoff.shop import Shop
from shelftalk.server.actions import Action, commands_for
from shelftalk.server.monitoring import note_turn
from shelftalk.settings import Settings
from shelftalk.shops.client import origin_of, shop_address
from shelftalk.state.commands import Command
from shelftalk.state.turn import Request, Turn
from shelftalk.state.views import KeptTurn, PageCart, ProductView, ThreadView, Transcript
from shelftalk.store import make_if_new
from shelftalk.text.card_numbers import without_card_numbers
from shelftalk.text.emails import without_emails
from shelftalk.tools.product import product_view

log = logging.getLogger("shelftalk")
DAY_S = 24 * 3600
SWEEP = 200
Taking = Callable[[str], Turn]  # a turn, on this thread


class Storefront:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        make_if_new(settings)
        self.assistant = Assistant(
            settings.store,
            model=settings.model,
            fallback_model=settings.fallback_model,
            daily_tokens=settings.served_daily_tokens,
            recording=settings.record,
            thread_days=settings.thread_days,
        )
        self.catalog = self.assistant.services.catalog
        self.book = self.assistant.sessions
        self._lifetime_s = settings.thread_days * DAY_S
        self.origins = settings.allowed_origins
        self.damage = ""  # that a turn has met, on a page which the health check may never read
        self.note_origins()

    @property
    def shop(self) -> Shop:
        return self.assistant.desk.shop

    def note_origins(self) -> None:
        """The connected shop and the merchant's website may embed the chat, with no more to set."""
        with self.catalog.reading():
            page_cart, website = self.page_cart(), urlsplit(self.shop.website)
        own = (page_cart.origin if page_cart else "", website.netloc and f"{website.scheme}://{website.netloc}".lower())
        self.origins = tuple(dict.fromkeys((*self.settings.allowed_origins, *filter(None, own))))

    def issue(self, note: dict[str, Any] | None = None) -> str:
        """The id is the only key to its thread, so it is as long as a password."""
        self.book.issue(thread_id := secrets.token_urlsafe(24), note or {})
        return thread_id

    def admit(self, thread_id: str) -> dict[str, Any]:
        """What was noted on a thread. The refusal is the same for one that never was, and one that has gone."""
        issued = self.book.find(thread_id)
        if not issued or issued.used_at < time() - self._lifetime_s:
            raise UnknownThread(
                "This server did not issue that thread_id, or it has expired. Leave it out to start anew."
            )
        if issued.used_at < time() - self._lifetime_s / 1000:  # which spares most turns a write
            self.book.touch(thread_id)
        return issued.note

    def answer(
        self,
        request: Request,
        on_step: Callable[[str], object] | None = None,
        key: str | None = None,
        on_cards: OnCards | None = None,
    ) -> Turn:
        options: dict[str, Any] = {**dict(request), "on_step": on_step, "on_cards": on_cards}
        del options["thread_id"]
        send = self._once(lambda own: self.assistant.send(thread_id=own, **options), key, request.message, None)
        return self._on(request.thread_id, request.message, send)

    def perform(self, thread_id: str | None, commands: Sequence[Command], said: str, limit: int | None = None) -> Turn:
        return self._on(thread_id, said, partial(self.assistant.perform, commands, said=said, limit=limit))

    def act(self, thread_id: str, action: Action, key: str | None) -> Turn:
        commands, said = commands_for(action)
        perform = partial(self.assistant.perform, commands, said=said, language=action.language)
        return self._on(thread_id, said, self._once(perform, key, said, action.model_dump()))

    def _once(self, take_turn: Taking, key: str | None, said: str, action: dict[str, Any] | None) -> Taking:
        """With a key, the turn is kept, and the same key gets it again from any worker."""
        if not key:
            return take_turn

        def once(thread_id: str) -> Turn:
            with self.assistant.holding(f"keyed {thread_id}"):
                if not (kept := self.assistant.transcripts.find(thread_id, key)):
                    masked = without_emails(without_card_numbers(said))
                    kept = KeptTurn(key=key, said=masked, action=action, turn=take_turn(thread_id))
                    self._keep(kept)
            return kept.turn

        return once

    def _keep(self, kept: KeptTurn) -> None:
        """The turn has been taken, so the shopper gets it even if this fails."""
        try:
            self.assistant.transcripts.add(kept)
        except StoreError as error:
            log.error("A turn was not kept for its page: %s", error)

    def _on(self, thread_id: str | None, message: str, take_turn: Taking) -> Turn:
        if thread_id is not None:
            self.admit(thread_id)
        try:
            turn = take_turn(thread_id or self.issue())
        except Damaged as error:
            self.damage = str(error)
            raise
        if thread_id and not self.book.find(thread_id):  # deleted while this turn waited, which wrote it again
            self.assistant.delete_thread(thread_id)
        note_turn(turn, message if self.settings.log_messages else None)
        return turn

    def view(self, thread_id: str) -> ThreadView:
        self.admit(thread_id)
        return self.assistant.view(thread_id)

    def transcript(self, thread_id: str) -> Transcript:
        return Transcript(view=self.view(thread_id), turns=self.assistant.transcripts.of_thread(thread_id))

    def rate(self, thread_id: str, number: int, rating: Literal[-1, 0, 1]) -> None:
        self.admit(thread_id)
        self.assistant.rate(thread_id, number, rating)

    def product(self, product_id: str) -> ProductView | None:
        with self.catalog.reading() as shelf:
            view = product_view(product_id, shelf)
        if view and not view.url and self.shop.shopify_url and not view.id.isdecimal():  # a CSV's id is its handle
            url = f"{self.shop.shopify_url.rstrip('/')}/products/{quote(view.id, safe='')}"
            return view.model_copy(update={"url": url})
        return view

    def product_at(self, path: str) -> ProductView | None:
        """The one that a page of the shop is about. Shopify also shows a product under each of its collections."""
        _, is_a_handle, handle = path.rstrip("/").rpartition("/products/")
        if is_a_handle and (view := self.product(unquote(handle))):
            return view
        with self.catalog.reading() as shelf:
            found = shelf.id_at(f"/products/{handle}" if is_a_handle else path) if path.strip("/") else None
        return self.product(found) if found else None

    def page_cart(self) -> PageCart | None:
        if not ((link := self.catalog.link()) and link.has_a_checkout):
            return None
        page = link.checkout_page or f"{link.url}/checkout/"
        return PageCart(
            platform=link.platform, origin=origin_of(shop_address(link.url)), api=link.api, checkout_page=page
        )

    def delete(self, thread_id: str) -> None:
        self.admit(thread_id)
        self.assistant.delete_thread(thread_id)

    def sweep(self) -> int:
        """Erase the threads that have expired, and return how many those were."""
        self.book.drop_old_replies()
        self.assistant.turn_log.sweep()
        count = 0
        while expired := self.book.unused_since(time() - self._lifetime_s, SWEEP):
            self.assistant.delete_threads(expired)
            count += len(expired)
        return count

    def close(self) -> None:
        self.assistant.close()
