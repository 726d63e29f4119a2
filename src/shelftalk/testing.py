"""A scripted model, for testing code that uses shelftalk with no key and no network."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any
from uuid import uuid4

from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessage, BaseMessage, ToolCall, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import Runnable
from pydantic import Field

from shelftalk.prompts import prompt


def tool_call(name: str, **arguments: Any) -> ToolCall:
    return ToolCall(name=name, args=arguments, id=uuid4().hex)


class ScriptedModel(BaseChatModel):
    """Answers from scripts: `understand` for a new message or after a refused call, `write` once it has results, and
    `repair` after a refused reply. To go on with the loop, a step of `write` may be more calls.

    A step is a text, a list of tool calls, an `AIMessage`, an exception to raise, or a function from the prompt's
    messages to one of those. Past the end of a script, the answer is empty.
    """

    understand: list[Any] = Field(default_factory=list)
    write: list[Any] = Field(default_factory=list)
    repair: list[Any] = Field(default_factory=list)
    prompts: list[list[BaseMessage]] = Field(default_factory=list)  # all that it was sent

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(self, tools: Sequence[Any], **_: Any) -> Runnable[LanguageModelInput, AIMessage]:
        return self.bind(tools=tools)

    def _generate(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: Any = None, **options: Any
    ) -> ChatResult:
        self.prompts.append(messages)
        script = self._script(messages, options.get("tools", ()))
        step = script.pop(0) if script else ""
        step = step(messages) if callable(step) else step
        if isinstance(step, Exception):
            raise step
        if not isinstance(step, AIMessage):
            step = AIMessage(step) if isinstance(step, str) else AIMessage("", tool_calls=step)
        return ChatResult(generations=[ChatGeneration(message=step)])

    def _script(self, messages: list[BaseMessage], tools: Sequence[Any]) -> list[Any]:
        results = list(takewhile(lambda own: isinstance(own, ToolMessage), reversed(messages)))
        if messages[-1].text.startswith(prompt("repair").partition("\n")[0]):
            return self.repair
        is_refused = any(getattr(own, "status", "") == "error" for own in results)
        return self.understand if len(tools) > 1 and (is_refused or not results) else self.write
