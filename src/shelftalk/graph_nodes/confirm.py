from contextlib import suppress
from typing import Any

from langchain_core.messages import HumanMessage
from langgraph.errors import GraphInterrupt
from langgraph.types import interrupt

from shelftalk.graph_nodes.markdown import as_plain
from shelftalk.graph_nodes.state import State, Update
from shelftalk.state.turn import LONGEST_MESSAGE

ACTION = "place_order"


def confirm(state: State) -> Update:
    """Wait for the shopper. A client may resume with their answer, or just send it as the next message.

    Either way it is read as any message is, so resuming can do nothing that typing could not.
    """
    *earlier, answer = _answers_to(_asking(as_plain(state["messages"][-1]).text))
    words, is_rejected = _read(answer)
    said = HumanMessage(words.strip()[:LONGEST_MESSAGE] or "no")
    return {"messages": [said], "may_order": not (earlier or is_rejected)}


def _answers_to(question: dict[str, Any]) -> list[object]:
    """A checkpoint that is resumed again first gives back each answer that it had before."""
    answers = [interrupt(question)]
    with suppress(GraphInterrupt):
        while True:
            answers.append(interrupt(question))
    return answers


def _read(answer: object) -> tuple[str, bool]:
    """Its words, and whether it rejects the order, whatever they say."""
    match answer:
        case True | {"decisions": [{"type": "approve"}]}:
            return "yes", False
        case str(words):
            return words, False
        case {"decisions": [{"type": "reject", "message": str(reason)}]}:
            return reason, True
        case _:
            return "no", True


def _asking(summary: str) -> dict[str, Any]:
    """The last two fields are LangChain's request for a review, for which its clients draw buttons."""
    return {
        "type": "confirm_order",
        "summary": summary,
        "options": ["yes", "no"],
        "action_requests": [{"name": ACTION, "args": {}, "description": summary}],
        "review_configs": [{"action_name": ACTION, "allowed_decisions": ["approve", "reject"]}],
    }
