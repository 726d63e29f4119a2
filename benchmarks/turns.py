"""Times whole turns and start-up, each beside its floor. Run: uv run python benchmarks/turns.py CATALOG.csv"""

import sqlite3
import subprocess
import sys
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Annotated, TypedDict

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, StateGraph, add_messages

from shelftalk import Assistant, import_catalog

CONVERSATIONS = [
    ["I need a laptop", "for school", "under ${budget}", "no HP or Acer", "16GB RAM", "show me more"],
    [
        "gaming laptop around ${budget}",
        "rtx 4060 or better",
        "cheapest first",
        "undo",
        "forget gaming, it's for travel",
    ],
    ["a lenvo with 64GB for ${budget} max", "any brand is fine", "something lighter", "tell me about the first one"],
    ["14 inch, ideally backlit, not refurbished, ${budget} tops", "start over", "the lightest touchscreen"],
]
ROUNDS = 10


class Bare(TypedDict):
    messages: Annotated[list[AnyMessage], add_messages]


def bare_graph(path: Path):
    graph = StateGraph(Bare)
    graph.add_sequence([*((name, lambda _: {}) for name in "abcd"), ("e", lambda _: {"messages": [AIMessage("ok")]})])
    graph.add_edge(START, "a")
    connection = sqlite3.connect(path, check_same_thread=False)
    connection.execute("PRAGMA synchronous=NORMAL")
    return graph.compile(checkpointer=SqliteSaver(connection))


def timed(action, *arguments, **options) -> float:
    started = perf_counter()
    action(*arguments, **options)
    return 1000 * (perf_counter() - started)


def main(catalog: str) -> None:
    times: dict[str, list[float]] = {"shelftalk turn": [], "bare five-node LangGraph turn": []}
    with TemporaryDirectory() as folder:
        print(f"{import_catalog(catalog, folder, vectors=False).products:,} products")
        bare = bare_graph(Path(folder) / "bare.db")
        with Assistant(folder) as assistant:
            for n, conversation in enumerate(CONVERSATIONS * ROUNDS):
                config = {"configurable": {"thread_id": str(n)}}
                for said in (message.replace("{budget}", str(600 + 25 * n)) for message in conversation):
                    times["shelftalk turn"].append(timed(assistant.send, said, str(n)))
                    floor = timed(bare.invoke, {"messages": [HumanMessage(said)]}, config, durability="exit")
                    times["bare five-node LangGraph turn"].append(floor)
    commands = {
        "shelftalk --help": [Path(sys.executable).with_name("shelftalk"), "--help"],
        "python -c pass": [sys.executable, "-c", "pass"],
    }
    for name, command in commands.items():
        times[name] = [timed(subprocess.run, command, capture_output=True, check=True) for _ in range(ROUNDS)]
    for name, own in times.items():
        print(f"{name:32} median {median(own):6.1f} ms   p95 {quantiles(own, n=20)[-1]:6.1f} ms   n={len(own)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
