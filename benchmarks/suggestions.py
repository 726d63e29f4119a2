"""Taps every suggestion, three deep, and fails if one ends in an empty, a relaxed or an unrelated list.

uv run python benchmarks/suggestions.py CATALOG... [--deep 3] [--start MESSAGE]...

A catalog is a file, which is imported without vectors, or a store's folder.
"""

import argparse
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from langchain_core.messages import HumanMessage
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver

from shelftalk import Assistant, Turn, import_catalog
from shelftalk.graph import build_graph
from shelftalk.products import FEATURE, PRICE
from shelftalk.replies.overview import openers
from shelftalk.state.turn import Intent
from shelftalk.store import temporary_store
from shelftalk.text.words import terms

Taps = tuple[str, ...]


def tap_all(assistant: Assistant, starts: Sequence[str] = (), deep: int = 3) -> Iterator[tuple[Taps, Turn, str]]:
    """Each way through the suggestions, its last turn, and its fault. With no `starts`, from the openers."""
    graph = build_graph(replace(assistant.services, turn_log=None), InMemorySaver())
    thread: RunnableConfig = {"configurable": {"thread_id": "taps"}}

    def follow(taps: Taps, before: Turn | None, at: RunnableConfig, left: int) -> Iterator[tuple[Taps, Turn, str]]:
        turn = Turn.model_validate(graph.invoke({"messages": [HumanMessage(taps[-1])]}, at, durability="exit")["turn"])
        yield taps, turn, fault_of(taps[-1], before, turn) if before or not starts else ""
        after = graph.get_state(thread).config if left else at
        for suggestion in turn.suggestions if left else ():
            yield from follow((*taps, suggestion), turn, after, left - 1)

    with assistant.services.catalog.reading() as shelf:
        firsts = starts or openers(shelf)
    for first in firsts:
        thread["configurable"] = {"thread_id": first}
        yield from follow((first,), None, thread, deep if starts else deep - 1)


def fault_of(tap: str, before: Turn | None, turn: Turn) -> str:
    if turn.unsure or turn.intents == [Intent.OTHER]:
        return "it was not understood"
    if Intent.SEARCH not in turn.intents:
        return "" if turn.suggestions else "nothing is offered next"
    if not (turn.products and turn.total):
        return "the list is empty"
    if turn.relaxed or turn.unverified or any(card.unmet for card in turn.products) or "None of these" in turn.reply:
        return "the list is relaxed"
    return _unrelated(tap, before, turn) if before else ""


def _unrelated(tap: str, before: Turn, turn: Turn) -> str:
    asked = before.question.attribute if before.question and tap in before.question.options else ""
    if any(own not in turn.preferences and own.attribute not in (asked, PRICE) for own in before.preferences):
        return "a preference was lost"
    if asked and not any(own.attribute == asked and own not in before.preferences for own in turn.preferences):
        return "it was not taken as the answer"
    first = turn.products[0]
    if asked == FEATURE and not set(terms(tap)) <= set(terms(" ".join((first.title, *first.reasons)))):
        return "the first product lacks it"
    return ""


def _faults_in(catalog: Path, starts: list[str], deep: int) -> int:
    with temporary_store() as store:
        if catalog.is_file():
            import_catalog(catalog, store, vectors=False)
        with Assistant(store if catalog.is_file() else catalog, model="none") as assistant:
            tapped = list(tap_all(assistant, starts, deep))
    faults = [f"  {' > '.join(taps)}: {fault}\n    {turn.lead[:200]}" for taps, turn, fault in tapped if fault]
    print(f"{catalog.name}: {len(tapped)} taps, {len(faults)} faults", *faults, sep="\n")
    return len(faults)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("catalogs", nargs="+", type=Path)
    parser.add_argument("--deep", type=int, default=3, help="taps in a row")
    parser.add_argument("--start", action="append", default=[], help="a first message, in place of the openers")
    arguments = parser.parse_args()
    return int(sum(_faults_in(own, arguments.start, arguments.deep) for own in arguments.catalogs) > 0)


if __name__ == "__main__":
    sys.exit(main())
