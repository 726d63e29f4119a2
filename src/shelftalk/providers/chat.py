"""Asking a model, with retries and a second model, within the turn's budget."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from time import monotonic
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception,
)

from shelftalk.errors import Busy, SettingsError
from shelftalk.providers.failures import (
    MOST_ATTEMPTS,
    backoff,
    explained,
    is_about_the_request,
    is_passing,
    lasting_fault,
    retry_after,
    within,
)
from shelftalk.providers.vendors import VENDORS
from shelftalk.settings import Settings
from shelftalk.waiting import waiting_on

log = logging.getLogger("shelftalk")

MOST_CALLS = 6  # requests in one turn, counting retries, the repair and the second model
FAILURES_BEFORE_PAUSE = 2
PAUSE_S, LONGEST_PAUSE_S = 60.0, 900.0

_AUTHOR = "shelftalk_provider"

ModelChoice = str | BaseChatModel


class NoAnswer(Exception):
    """Why the rules or the templates must take over. It never holds a provider's own words, which can echo a key."""


@dataclass
class TurnBudget:
    """What one turn may still spend on models, and what it has spent."""

    seconds: float
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    largest_prompt: int = 0
    down: list["Provider"] = field(default_factory=list)  # not to be tried again in this turn
    failure: str = ""  # why the last of those is
    refusal: str = ""  # why no call at all may be made


@dataclass(eq=False)
class Provider:
    name: str
    client: BaseChatModel
    key_variable: str = ""
    failures: int = 0
    paused_until: float = 0.0
    paused_for: str = ""

    def note_failure(self, error: Exception) -> None:
        if is_about_the_request(error):  # or one shopper's messages would pause the model for all
            return
        self.failures += 1
        wait = retry_after(error)
        if wait or self.failures >= FAILURES_BEFORE_PAUSE or lasting_fault(error):
            self.paused_for = explained(error, self.name, self.key_variable)
            self.paused_until = monotonic() + min(wait or PAUSE_S, LONGEST_PAUSE_S)


class Models:
    """The model, and the one that takes over when it is down."""

    def __init__(self, choices: Sequence[ModelChoice], settings: Settings) -> None:
        self.settings = settings
        self._providers = [_provider(choice, settings) for choice in choices]

    def ask(self, prompt: list[BaseMessage], budget: TurnBudget, tools: Sequence[dict[str, Any]] = ()) -> AIMessage:
        if budget.refusal:
            raise NoAnswer(budget.refusal)
        try:
            with waiting_on("model"):
                return self._ask_each(prompt, budget, tools)
        except Busy as error:
            raise NoAnswer("too many shoppers are waiting on the model") from error

    def _ask_each(self, prompt: list[BaseMessage], budget: TurnBudget, tools: Sequence[dict[str, Any]]) -> AIMessage:
        ready = [p for p in self._providers if p not in budget.down and p.paused_until <= monotonic()]
        for provider in ready:
            if budget.calls >= MOST_CALLS or budget.seconds <= 0:
                raise NoAnswer("this turn's calls or time are used up")
            try:
                answer = self._retrying(provider, budget, has_second=provider is not ready[-1])(
                    self._attempt, provider, prompt, tools, budget
                )
            except Exception as error:  # noqa: BLE001  # whatever a client raises, the rules finish the turn
                budget.failure = explained(error, provider.name, provider.key_variable)
                log.log(logging.INFO if provider is ready[-1] else logging.WARNING, "%s", budget.failure)
                if not isinstance(error, IndexError):  # an answer with no choices: empty, but not down
                    budget.down.append(provider)
                    provider.note_failure(error)
            else:
                provider.failures = 0
                if _ending(answer) == "length" and not (answer.text or answer.tool_calls or answer.invalid_tool_calls):
                    raise NoAnswer(f"{provider.name} ran out of tokens. SHELFTALK_MAX_OUTPUT_TOKENS allows more.")
                return answer
        raise NoAnswer(budget.failure or f"the model is paused after failing: {self._providers[0].paused_for}")

    def _retrying(self, provider: Provider, budget: TurnBudget, *, has_second: bool) -> Retrying:
        def stop(state: RetryCallState) -> bool:
            hung = isinstance(state.outcome and state.outcome.exception(), TimeoutError)
            attempts = 1 if has_second and hung else MOST_ATTEMPTS - has_second
            too_long = state.upcoming_sleep >= budget.seconds / (2 if has_second else 1)
            return state.attempt_number >= attempts or budget.calls >= MOST_CALLS - has_second or too_long

        def spend(state: RetryCallState) -> None:
            budget.seconds -= state.upcoming_sleep
            log.info("%s failed; trying again in %.1f s", provider.name, state.upcoming_sleep)

        return Retrying(retry=retry_if_exception(is_passing), wait=backoff, stop=stop, before_sleep=spend, reraise=True)

    def _attempt(
        self, provider: Provider, prompt: list[BaseMessage], tools: Sequence[dict[str, Any]], budget: TurnBudget
    ) -> AIMessage:
        prompt = [_for(provider, message) for message in prompt]
        model = provider.client.bind_tools(tools, tool_choice="any") if tools else provider.client
        started = monotonic()
        budget.calls += 1
        try:
            answer = within(min(budget.seconds, self.settings.call_timeout_s), partial(model.invoke, prompt))
        finally:
            budget.seconds -= monotonic() - started
        answer.response_metadata[_AUTHOR] = provider.name
        if used := answer.usage_metadata:
            budget.input_tokens += used["input_tokens"]
            budget.output_tokens += used["output_tokens"]
            budget.largest_prompt = max(budget.largest_prompt, used["input_tokens"])
        if _ending(answer) == "stop":
            answer.response_metadata["finish_reason"] = "stop"  # the Responses API says "completed"
        return answer


def _for(provider: Provider, message: BaseMessage) -> BaseMessage:
    """A model's reasoning state is signed or encrypted for that model alone, so another gets only its calls."""
    if not isinstance(message, AIMessage) or message.response_metadata.get(_AUTHOR) == provider.name:
        return message
    return AIMessage(message.text, tool_calls=message.tool_calls, invalid_tool_calls=message.invalid_tool_calls)


def _ending(answer: AIMessage) -> str | None:
    """Why the model stopped, in the words that LangChain uses for every provider."""
    return answer.response_metadata.get("normalized_finish_reason")


def open_models(model: ModelChoice | None, second: ModelChoice | None, settings: Settings) -> Models | None:
    """None for no model. A choice of None means the settings' own."""
    first = settings.model if model is None else model
    choices = [first, settings.fallback_model if second is None else second]
    return None if first == "none" else Models([choice for choice in choices if choice != "none"], settings)


def _provider(choice: ModelChoice, settings: Settings) -> Provider:
    if isinstance(choice, BaseChatModel):
        return Provider(type(choice).__name__, choice)
    prefix, _, name = str(choice).partition(":")
    if not (name and (vendor := VENDORS.get(prefix))):
        raise SettingsError(f"Unknown model {choice!r}. Use none, {' or '.join(f'{own}:NAME' for own in VENDORS)}.")
    if not (key := vendor.key()):
        raise SettingsError(f"{choice} needs a key. Set {vendor.key_variable}, or use the model none.")
    return Provider(choice, vendor.chat(name, key, settings), vendor.key_variable)
