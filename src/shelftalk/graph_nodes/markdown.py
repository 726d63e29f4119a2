"""Replies as messages. A stock chat client draws those as Markdown, where all between two prices would be LaTeX."""

import re
from collections.abc import Sequence

from langchain_core.messages import AIMessage, AnyMessage

_MARKED = {"format": "markdown"}
_LINK = r"(?P<link>https?://[^\s<>\[\]\\]+)"  # a backslash would become part of it
_SIGN = re.compile(rf"{_LINK}|[\\$*~`\[<]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^[#>](?!\d)", re.MULTILINE)
_ESCAPED = re.compile(r"\\([\\$*~`\[<_&#>])")
_LINE_END = re.compile(r"(?<=[^\n])\n(?=[^\n])")
_HARD_BREAK = "  \n"


def as_markdown(reply: str) -> AIMessage:
    """A message that is drawn as the reply is written, line for line."""
    escaped = _SIGN.sub(lambda found: found["link"] or f"\\{found[0]}", reply)
    return AIMessage(_LINE_END.sub(_HARD_BREAK, escaped), response_metadata=dict(_MARKED))


def as_plain(message: AnyMessage) -> AnyMessage:
    if not _MARKED.items() <= message.response_metadata.items():
        return message
    return AIMessage(_ESCAPED.sub(r"\1", message.text.replace(_HARD_BREAK, "\n")), id=message.id)


def earlier_in(messages: Sequence[AnyMessage]) -> list[AnyMessage]:
    """All before the newest, as a model is told them."""
    return [*map(as_plain, messages[:-1])]
