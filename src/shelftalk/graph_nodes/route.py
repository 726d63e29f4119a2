from typing import Literal

from shelftalk.graph_nodes.state import State, Update
from shelftalk.interpreters.rules.reading import Reading
from shelftalk.interpreters.taps import tapped_answer, tapped_commands


def route(state: State) -> Update:
    """Take a tap or a plain yes as it is, with no model."""
    work = state["work"]
    if work.is_read:
        return {}
    if commands := tapped_commands(work.request.message, work.before):
        return {"work": work.given(Reading.of(commands))}
    if answer := tapped_answer(work.request.message, work.before):
        return {
            "work": work.adding(request=work.request.model_copy(update={"message": answer}), loop=None, reading=None)
        }
    return {}


def choose_interpreter(state: State) -> Literal["tools", "extract", "model"]:
    work = state.get("work")
    if not work or work.is_read:
        return "tools"
    if not work.loop or (work.loop.models.settings.interpreter == "rules-first" and work.hints.sure.is_whole):
        return "extract"
    return "model"
