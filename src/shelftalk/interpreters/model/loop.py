"""One turn's exchange with a model: its calls, their results, and at last its reply."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage

from shelftalk.interpreters.model.calls import Attempt
from shelftalk.interpreters.model.results import Report
from shelftalk.interpreters.model.schemas import Schema
from shelftalk.prompts import fitting, prompt, tokens_in
from shelftalk.providers import MOST_CALLS, Models, NoAnswer, TurnBudget, log
from shelftalk.state.turn import Usage

PROMPT_TOKENS = 8000
CALLS_FOR_THE_REPLY = 2  # to write it, and to repair it
_FRAMING_TOKENS = 25  # of each message


@dataclass
class Result:
    """What a model is told of one of its calls. With no call, it is told as a message."""

    report: Report
    call_id: str = ""
    name: str = ""
    is_an_error: bool = False

    def message(self, text: str) -> BaseMessage:
        if not self.call_id:
            return HumanMessage(text)
        status = "error" if self.is_an_error else "success"
        return ToolMessage(text, tool_call_id=self.call_id, name=self.name, status=status)


@dataclass
class Exchange:
    """A model's own messages go back just as they came, since they hold its provider's reasoning state."""

    system: str
    briefing: str
    tools: Sequence[Schema]
    steps: list[AIMessage | Result] = field(default_factory=list)

    def messages(self) -> list[BaseMessage]:
        """Within the bound. Results that it has read give way first, and then the last lines of the longest."""
        results = [step for step in self.steps if isinstance(step, Result)]
        sent = (_sent_text(step) for step in self.steps if isinstance(step, AIMessage))
        room = PROMPT_TOKENS - len(json.dumps(self.tools)) // 4 - _FRAMING_TOKENS * (len(self.steps) + 2)
        room -= sum(map(_size, (self.system, self.briefing, *sent)))
        texts = {id(own): own.report.full for own in results}
        unread = len(list(takewhile(lambda step: isinstance(step, Result), reversed(self.steps))))
        for own in results[: len(results) - unread]:
            if sum(map(_size, texts.values())) > room and own.report.brief:
                texts[id(own)] = own.report.brief
        while (excess := sum(map(_size, texts.values())) - room) > 0:
            key = max(texts, key=lambda key: len(texts[key]), default=None)
            if key is None or "\n" not in texts[key]:
                raise NoAnswer("the prompt would be too long")
            first, *rest = texts[key].split("\n")
            kept = fitting(rest[:-1], max(_size(texts[key]) - excess, _size(texts[key]) // 2) - _size(first))
            texts[key] = "\n".join((first, *kept))
        steps = (step if isinstance(step, AIMessage) else step.message(texts[id(step)]) for step in self.steps)
        return [SystemMessage(self.system), HumanMessage(self.briefing), *steps]


def _size(text: str) -> int:
    return max(tokens_in(text), len(text) // 4)


def _sent_text(answer: AIMessage) -> str:
    return answer.text + json.dumps([*answer.tool_calls, *answer.invalid_tool_calls], ensure_ascii=False, default=str)


@dataclass
class ModelLoop:
    models: Models
    budget: TurnBudget
    exchange: Exchange | None = None
    attempts: list[Attempt] = field(default_factory=list)  # of its last answer
    answer: AIMessage | None = None  # the one that has its reply
    has_acted: bool = False  # a call of its own has run
    tool_calls: int = 0
    invalid_tool_calls: int = 0
    held_tool_calls: int = 0
    repairs: int = 0
    worded: bool = False
    fallbacks: dict[str, str] = field(default_factory=dict)  # the step, and why

    def instructions(self, *names: str) -> str:
        chosen: dict[str, str] = dict(self.models.settings.prompts.items())
        return "\n\n".join(chosen.get(name) or prompt(name) for name in names)

    def ask(self, exchange: Exchange) -> AIMessage:
        answer = self.models.ask(exchange.messages(), self.budget, exchange.tools)
        exchange.steps.append(answer)
        self.exchange = exchange
        return answer

    @property
    def may_go_on(self) -> bool:
        return self.budget.calls < MOST_CALLS - CALLS_FOR_THE_REPLY

    def fall_back(self, step: str, why: str) -> None:
        self.fallbacks[step] = why
        log.warning("The %s took over to %s: %s", "rules" if step == "understand" else "templates", step, why)

    def usage(self) -> Usage:
        return Usage(
            model_calls=self.budget.calls,
            input_tokens=self.budget.input_tokens,
            output_tokens=self.budget.output_tokens,
            largest_prompt=self.budget.largest_prompt,
            tool_calls=self.tool_calls,
            invalid_tool_calls=self.invalid_tool_calls,
            held_tool_calls=self.held_tool_calls,
            repairs=self.repairs,
            worded_by_model=self.worded,
            fallbacks=list(self.fallbacks),
            fallback_reasons=self.fallbacks,
        )
