"""One turn: message → rewrite → route → extract → tools → respond → Turn.

After an order's summary, it waits in confirm.
"""

from functools import partial
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from shelftalk.drawing import bundle_of
from shelftalk.graph_nodes.confirm import awaits_a_yes, confirm
from shelftalk.graph_nodes.extract import extract
from shelftalk.graph_nodes.respond import respond
from shelftalk.graph_nodes.rewrite import rewrite
from shelftalk.graph_nodes.route import route
from shelftalk.graph_nodes.sealed import SealedChannel
from shelftalk.graph_nodes.state import Input, Output, RunContext, Services, State, TurnJson
from shelftalk.graph_nodes.tools import act

Graph = CompiledStateGraph[State, RunContext, Input, Output]


def build_graph(services: Services, checkpointer: BaseCheckpointSaver[Any] | None = None) -> Graph:
    graph = StateGraph(State, RunContext, input_schema=Input, output_schema=Output)
    graph.add_node("rewrite", partial(rewrite, services=services))
    graph.add_node("route", route)
    graph.add_node("extract", partial(extract, services=services))
    graph.add_node("tools", partial(act, services=services))
    graph.add_node("respond", partial(respond, services=services))
    graph.add_node("confirm", confirm)

    graph.add_edge(START, "rewrite")
    graph.add_edge("rewrite", "route")
    graph.add_edge("route", "extract")
    graph.add_edge("extract", "tools")
    graph.add_edge("tools", "respond")
    graph.add_conditional_edges("respond", awaits_a_yes, {True: "confirm", False: END})
    graph.add_edge("confirm", "rewrite")
    if checkpointer is None:  # a server's clients read the last Turn from the state; ours get it as the result
        graph.channels["turn"] = SealedChannel(TurnJson, "turn")
    compiled = graph.compile(checkpointer=checkpointer, name="shelftalk")
    compiled.stream_channels = ["messages", "turn", "memory"]  # a turn's unfinished work is no client's business
    vars(compiled)["_repr_mimebundle_"] = partial(bundle_of, compiled)
    return compiled
