from langchain_core.runnables import RunnableConfig

from shelftalk.graph_nodes.state import Services, State, Update, tool_context
from shelftalk.interpreters.model.steps import judged


def guard(state: State, config: RunnableConfig, *, services: Services) -> Update:
    """Try the model's calls on a copy, and pass, refuse or hold each by what it would do."""
    work = state["work"]
    with services.catalog.reading() as shelf:
        verdict = judged(work.model_loop, work.guard, tool_context(work, shelf, services, config))
    return {"work": work.adding(verdict=verdict)}
