from langchain_core.messages import HumanMessage
from langgraph.types import interrupt

from shelftalk.graph_nodes.state import State, Update
from shelftalk.state.turn import LONGEST_MESSAGE


def confirm(state: State) -> Update:
    """Wait for the shopper. A client may resume with their answer, or just send it as the next message.

    Either way it is read as any message is, so resuming can do nothing that typing could not.
    """
    answer = interrupt({"type": "confirm_order", "summary": state["messages"][-1].text, "options": ["yes", "no"]})
    text = answer.strip()[:LONGEST_MESSAGE] if isinstance(answer, str) else "yes" if answer is True else ""
    return {"messages": [HumanMessage(text or "no")]}
