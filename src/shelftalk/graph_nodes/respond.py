from time import perf_counter

from langchain_core.messages import AIMessage, RemoveMessage
from langchain_core.runnables import RunnableConfig

from shelftalk.graph_nodes.sealed import Sealed
from shelftalk.graph_nodes.state import Services, State, Update, thread_of
from shelftalk.grounding.evidence import gather
from shelftalk.interpreters.model.writing import reworded
from shelftalk.replies.templates import write
from shelftalk.replies.turns import assemble
from shelftalk.state.turn import Usage


def respond(state: State, config: RunnableConfig, *, services: Services) -> Update:
    """Write the reply from the tools' results."""
    work, in_force = state["work"], state["work"].memory.ledger.in_force
    draft = write(work.outcomes, in_force, work.profile, work.cart)
    consultation, summary = work.consultation, " ".join(draft.lead)
    if consultation and (evidence := gather(work.request.message, summary, work.outcomes, in_force, work.profile)):
        kept = work.edition.replies if consultation.models.is_named else None
        draft = reworded(draft, evidence, work.profile, consultation, kept)
    if consultation and services.token_budget:
        services.token_budget.pay(consultation.budget)
    usage, basket = consultation.usage() if consultation else Usage(), work.memory.basket
    turn = assemble(
        thread_id=thread_of(config),
        intents=work.reading.intents,
        draft=draft,
        outcomes=work.outcomes,
        in_force=in_force,
        profile=work.profile,
        cart=work.cart,
        summary_id=basket.summary_id(work.profile.currency) if basket.summary else "",
        usage=usage.model_copy(update={"milliseconds": round(1000 * (perf_counter() - work.started), 1)}),
    )
    expired = [RemoveMessage(id=message.id) for message in state["messages"][: 1 - services.window] if message.id]
    return {
        "messages": [*expired, AIMessage(turn.reply)],
        "turn": Sealed(turn.model_dump(mode="json")),
        # Only with its reply, since LangGraph also saves a run that fails: a summary that nobody saw must take no yes.
        "memory": Sealed(work.memory.model_dump(mode="json", exclude_defaults=True)),
    }
