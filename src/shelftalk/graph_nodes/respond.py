from time import perf_counter
from typing import Literal

from langchain_core.messages import AIMessage, HumanMessage, RemoveMessage
from langchain_core.runnables import RunnableConfig

from shelftalk.graph_nodes.markdown import as_markdown, earlier_in
from shelftalk.graph_nodes.recording import record, stage_of
from shelftalk.graph_nodes.sealed import Sealed
from shelftalk.graph_nodes.state import Services, State, Update, memory_of, thread_of
from shelftalk.graph_nodes.wording import by_the_model, by_the_templates
from shelftalk.replies.turns import assemble
from shelftalk.state.turn import Usage


def respond(state: State, config: RunnableConfig, *, services: Services) -> Update:
    """Word the tools' results, by the model or the templates."""
    work, loop = state["work"], state["work"].loop
    may_write = loop and "write" not in loop.fallbacks
    worded = by_the_model(work, earlier_in(state["messages"]), services) if may_write else by_the_templates(work)
    if loop and not (worded.draft.text or work.is_read):
        loop.fall_back("understand", "the model left nothing to show")
        return {"work": work.restarted()}
    if loop and services.token_budget:
        services.token_budget.pay(loop.budget)
    usage = loop.usage() if loop else Usage()
    turn = assemble(
        thread_id=thread_of(config),
        intents=worded.intents,
        draft=worded.draft,
        outcomes=worded.outcomes,
        memory=worded.memory,
        profile=work.profile,
        cart=work.cart,
        language=worded.language,
        usage=usage.model_copy(update={"milliseconds": round(1000 * (perf_counter() - work.started), 1)}),
    )
    if services.turn_log:
        record(turn, work, worded, state["messages"][-1].text, services.turn_log, services.way)
    memory = worded.memory.replacing(stage=max(work.before.stage, stage_of(turn).value))
    expired = [RemoveMessage(id=message.id) for message in state["messages"][: 1 - services.window] if message.id]
    answer = turn.model_dump(mode="json")
    if callable(on_answer := config.get("configurable", {}).get("on_answer")):  # a stream has it only once it is saved
        on_answer(answer)
    return {
        "messages": [*expired, as_markdown(turn.reply) if services.writes_markdown else AIMessage(turn.reply)],
        "turn": Sealed(answer),
        # Only with its reply, since LangGraph also saves a run that fails: a summary that nobody saw must take no yes.
        "memory": Sealed(memory.model_dump(mode="json", exclude_defaults=True)),
    }


def after_responding(state: State) -> Literal["rewrite", "extract", "confirm", "end"]:
    if "work" in state and not state["work"].is_open:  # it was restarted
        return "extract"
    if state["messages"] and isinstance(state["messages"][-1], HumanMessage):  # the run began without its work
        return "rewrite"
    return "confirm" if memory_of(state).awaits_confirmation else "end"
