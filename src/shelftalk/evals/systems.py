"""What a suite is put to: the assistant, the assistant without one of its parts, and a prompt-only peer."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from random import Random
from uuid import uuid4

from langchain_core.messages import HumanMessage, SystemMessage
from pydantic import BaseModel

from shelftalk.app import Assistant
from shelftalk.evals.baseline import Bm25
from shelftalk.prompts import prompt
from shelftalk.providers import Models, NoAnswer, TurnBudget
from shelftalk.replies.cards import card
from shelftalk.state.commands import StartOver
from shelftalk.state.turn import DEFAULT_LIMIT, Card, Intent, Preference, Turn

Say = Callable[[str], Turn]
OWN = "shelftalk"
_INVENTED = Card(
    id="", variant_id="", title="no candidate", brand="", price=Decimal(0), currency="", options={}, attributes={}
)
CANDIDATES = 12  # from each of the assistant's list and the text search


@dataclass(frozen=True)
class System:
    """`converse` opens a conversation. A system that `only_lists` has no count, cart or policies to be graded on."""

    name: str
    converse: Callable[[], AbstractContextManager[Say]]
    only_lists: bool = False


class Systems:
    def __init__(self, assistant: Assistant) -> None:
        self._assistant = assistant

    @property
    def whole(self) -> System:
        return System(OWN, self._plain)

    @property
    def ablations(self) -> list[System]:
        return [
            System("no SQL enforcement", self._unenforced),
            System("no ledger", self._forgetful),
            System("no relaxation", self._unrelaxed),
        ]

    def peer(self, models: Models) -> System:
        return System("prompt-only peer", lambda: self._prompted(models), only_lists=True)

    @contextmanager
    def _thread(self) -> Iterator[str]:
        try:
            yield (thread := f"eval-{uuid4().hex}")
        finally:
            self._assistant.delete_thread(thread)

    @contextmanager
    def _plain(self) -> Iterator[Say]:
        with self._thread() as thread:
            yield lambda message: self._assistant.send(message, thread)

    @contextmanager
    def _forgetful(self) -> Iterator[Say]:
        """It keeps its last list and its cart, and no preference."""
        with self._thread() as thread:

            def say(message: str) -> Turn:
                turn = self._assistant.send(message, thread)
                if Intent.SEARCH in turn.intents and not turn.awaiting_confirmation:
                    self._assistant.perform([StartOver()], thread, said="start over")
                return turn

            yield say

    @contextmanager
    def _unrelaxed(self) -> Iterator[Say]:
        def exact(turn: Turn) -> Turn:
            kept = [own for own in turn.products if not (own.unmet and turn.relaxed)]
            return turn.model_copy(update={"products": kept, "nearest": [], "relaxed": []})

        with self._plain() as say:
            yield lambda message: exact(say(message))

    @contextmanager
    def _unenforced(self) -> Iterator[Say]:
        """It reads and remembers as well as ever, and then only ranks on the words of what is wanted."""

        def ranked(turn: Turn, message: str) -> Turn:
            if Intent.SEARCH not in turn.intents:
                return turn
            wanted = " ".join(own.text for own in turn.preferences if own.op != "!=") or message
            listed = self._by_words(wanted, DEFAULT_LIMIT) or turn.products
            return turn.model_copy(update={"products": listed, "nearest": [], "relaxed": []})

        with self._plain() as say:
            yield lambda message: ranked(say(message), message)

    @contextmanager
    def _prompted(self, models: Models) -> Iterator[Say]:
        """The model gets the conversation and the candidates, shuffled, and its choice is taken as it is."""
        said: list[str] = []
        with self._thread() as thread:

            def say(message: str) -> Turn:
                said.append(message)
                own = self._assistant.send(message, thread, limit=CANDIDATES, model="none")
                found = (*self._by_words(" ".join(said), CANDIDATES), *own.nearest, *own.products)
                candidates = list({own.id: own for own in found}.values())
                Random(message).shuffle(candidates)
                return _chosen(models, said, candidates)

            yield say

    @cached_property
    def _text_search(self) -> Bm25:
        with self._assistant.services.catalog.reading() as shelf:
            return Bm25(shelf.products())

    def _by_words(self, text: str, count: int) -> list[Card]:
        with self._assistant.services.catalog.reading() as shelf:
            variants = map(shelf.variants_of, self._text_search.search(text, count))
            return [card(next(item for item in own if item.in_stock), shelf.profile, [], []) for own in variants]


class _Choice(BaseModel):
    number: int
    misses: str = ""


class _Answer(BaseModel):
    reply: str = ""
    products: list[_Choice] = []


def _chosen(models: Models, said: list[str], candidates: list[Card]) -> Turn:
    shown = {"title", "brand", "price", "options", "attributes"}
    listed = [{"number": n, **own.model_dump(mode="json", include=shown)} for n, own in enumerate(candidates, 1)]
    request = HumanMessage(json.dumps({"shopper_said": said, "candidates": listed}, ensure_ascii=False))
    try:
        text = models.ask([SystemMessage(prompt("peer")), request], TurnBudget(models.settings.deadline_s)).text
        answer = _Answer.model_validate_json(re.sub(r"^[^{]*|[^}]*$", "", text))
    except (NoAnswer, ValueError):
        answer = _Answer(reply="(no usable answer)")
    cards = []
    for choice in answer.products[:DEFAULT_LIMIT]:
        is_real = 0 < choice.number <= len(candidates)
        own = candidates[choice.number - 1] if is_real else _INVENTED
        cards.append(own.model_copy(update={"unmet": [choice.misses] if choice.misses else []}))
    relaxed = [Preference(attribute="", op="", value=None, hard=True, text=text) for own in cards for text in own.unmet]
    return Turn(thread_id="", reply=answer.reply, intents=[Intent.SEARCH], products=cards, relaxed=relaxed)
