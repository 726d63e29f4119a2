"""One turn, from a message to its Turn.

START → rewrite → route ─┬─ a button, a tapped answer, a plain yes ─┐
                         ├─ extract, by the rules ──────────────────┤
                         └─ model → guard ──────────────────────────┤
                              ↑                                     ↓
                              └──── results, while it wants more ─ tools → respond → confirm | END

A model that fails hands the turn to extract, or if it has already acted, to respond. When its reply fails
the check and no tool has anything to show, respond hands it to extract. A run that starts from a checkpoint in the
middle of a turn passes through to respond, which hands it to rewrite.
"""

from functools import partial
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from shelftalk.drawing import bundle_of
from shelftalk.graph_nodes.confirm import confirm
from shelftalk.graph_nodes.extract import extract
from shelftalk.graph_nodes.guard import guard
from shelftalk.graph_nodes.model import after_the_model, model
from shelftalk.graph_nodes.rerunning import needing_work
from shelftalk.graph_nodes.respond import after_responding, respond
from shelftalk.graph_nodes.rewrite import rewrite
from shelftalk.graph_nodes.route import choose_interpreter, route
from shelftalk.graph_nodes.sealed import SealedChannel
from shelftalk.graph_nodes.state import Input, Output, RunContext, Services, State, TurnJson
from shelftalk.graph_nodes.tools import after_the_tools, tools

Graph = CompiledStateGraph[State, RunContext, Input, Output]


def build_graph(services: Services, checkpointer: BaseCheckpointSaver[Any] | None = None) -> Graph:
    graph = StateGraph(State, RunContext, input_schema=Input, output_schema=Output)
    graph.add_node("rewrite", partial(rewrite, services=services))
    graph.add_node("route", needing_work(route))
    graph.add_node("extract", partial(needing_work(extract), services=services))
    graph.add_node("model", partial(needing_work(model), services=services))
    graph.add_node("guard", partial(needing_work(guard), services=services))
    graph.add_node("tools", partial(needing_work(tools), services=services))
    graph.add_node("respond", partial(needing_work(respond), services=services))
    graph.add_node("confirm", confirm)

    graph.add_edge(START, "rewrite")
    graph.add_edge("rewrite", "route")
    graph.add_conditional_edges("route", choose_interpreter, ["tools", "extract", "model"])
    graph.add_edge("extract", "tools")
    graph.add_conditional_edges("model", after_the_model, ["guard", "extract", "respond"])
    graph.add_edge("guard", "tools")
    graph.add_conditional_edges("tools", after_the_tools, ["model", "extract", "respond"])
    graph.add_conditional_edges(
        "respond", after_responding, {"rewrite": "rewrite", "extract": "extract", "confirm": "confirm", "end": END}
    )
    graph.add_edge("confirm", "rewrite")
    if checkpointer is None:  # a server's clients read the last Turn from the state; ours get it as the result
        graph.channels["turn"] = SealedChannel(TurnJson, "turn")
    compiled = graph.compile(checkpointer=checkpointer, name="shelftalk")
    compiled.stream_channels = ["messages", "turn", "memory"]  # a turn's unfinished work is no client's business
    vars(compiled)["_repr_mimebundle_"] = partial(bundle_of, compiled)
    return compiled
