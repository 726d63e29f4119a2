"""Find the item: how soon, and how high in the list, a shopper's one product is shown."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from random import Random
from statistics import fmean, stdev

from langchain_core.messages import HumanMessage
from langgraph.checkpoint.memory import InMemorySaver

from shelftalk.catalog_db.catalog import Catalog
from shelftalk.catalog_db.shelf import Shelf
from shelftalk.errors import StoreError
from shelftalk.evals.baseline import Bm25, small_talk
from shelftalk.evals.shopper import KINDS, Shopper, Wanted
from shelftalk.graph import build_graph
from shelftalk.graph_nodes.state import Services
from shelftalk.products import BRAND, FEATURE
from shelftalk.search.parts import Part
from shelftalk.search.routes import Searcher

SHOWN = TURNS = 10
FIXED_QUESTIONS = (BRAND, FEATURE, "color", "material")
BASELINE = "BM25, fixed questions"
DECOYS = 2000  # products that a mistaken shopper may take a wrong value from

Reply = tuple[list[str], str]  # the ids shown, and the attribute asked about
Conversation = Callable[[str], Reply]


@dataclass(frozen=True)
class Session:
    kind: str
    wanted: str
    rank: int | None
    messages: list[str]

    @property
    def turns(self) -> int:
        return len(self.messages) if self.rank else TURNS + 1

    @property
    def score(self) -> float:
        return (0.5 + 0.3 / self.rank if self.rank else 0) + 0.2 * (TURNS + 1 - self.turns) / TURNS


def figures(sessions: Sequence[Session]) -> dict[str, float]:
    scores = [session.score for session in sessions]
    return {
        "score": fmean(scores),
        "± 95%": 1.96 * stdev(scores) / len(scores) ** 0.5 if len(scores) > 1 else 0,
        "hit rate": fmean(bool(session.rank) for session in sessions),
        "MRR": fmean(1 / session.rank if session.rank else 0 for session in sessions),
        "turns": fmean(session.turns for session in sessions),
    }


def find_the_item(
    catalog: Catalog, searcher: Searcher, *, shoppers: int = 400, seed: int = 1, removing: Sequence[Part] = ()
) -> dict[str, list[Session]]:
    """The same shoppers' sessions with the baseline, the assistant, and the assistant less each of some parts."""
    systems = {"shelftalk": frozenset[Part]()} | {f"without {part}": frozenset({part}) for part in removing}
    with catalog.reading() as shelf, closing(Bm25(shelf.products())) as bm25:
        crowd = _crowd(shelf, shoppers, seed)
        sessions = {BASELINE: [_session(shopper, _with_baseline(bm25)) for shopper in crowd()]}
    for name, without in systems.items():
        talk = _with_assistant(Services(catalog, window=2, searcher=replace(searcher, without=without)))
        sessions[name] = [_session(shopper, talk()) for shopper in crowd()]
    return sessions


def _crowd(shelf: Shelf, size: int, seed: int) -> Callable[[], Iterator[Shopper]]:
    random = Random(seed)
    variants: dict[int, list[int]] = {}
    for offer in shelf.offers([]):
        variants.setdefault(offer.product, []).append(offer.variant)
    if not variants:
        raise StoreError("Nothing in this store is in stock, so there is nothing to find. Import a catalog with stock.")
    chosen = random.sample(sorted(variants), min(len(variants), max(size, DECOYS)))
    known = list(map(Wanted.of, shelf.items([random.choice(variants[product]) for product in chosen])))
    kinds = [kind for kind, share in KINDS.items() for _ in range(share)]
    random.shuffle(kinds)
    return lambda: (
        Shopper(kinds[n % len(kinds)], known[n % len(known)], known, shelf.profile, f"{seed}/{n}") for n in range(size)
    )


def _session(shopper: Shopper, say: Conversation) -> Session:
    messages, wanted = [shopper.open()], shopper.wanted.id
    while True:
        shown, asked = say(messages[-1])
        if shopper.is_sure and wanted in shown:
            return Session(shopper.kind, wanted, shown.index(wanted) + 1, messages)
        if len(messages) == TURNS:
            return Session(shopper.kind, wanted, None, messages)
        messages.append(shopper.answer(asked))


def _with_baseline(bm25: Bm25) -> Conversation:
    said, questions, ignored = list[str](), iter(FIXED_QUESTIONS), small_talk()

    def say(message: str) -> Reply:
        said.append(message)
        return bm25.search(" ".join(said), SHOWN, ignoring=ignored), next(questions, "")

    return say


def _with_assistant(services: Services) -> Callable[[], Conversation]:
    """Its threads are kept in memory, so that an evaluation leaves nothing in the store."""
    saver = InMemorySaver()
    graph = build_graph(services, saver)

    def begin() -> Conversation:
        saver.delete_thread("shopper")
        fixed = iter(FIXED_QUESTIONS if Part.QUESTIONS in services.searcher.without else ())

        def say(message: str) -> Reply:
            turn = graph.invoke(
                {"messages": [HumanMessage(message)], "limit": SHOWN},
                {"configurable": {"thread_id": "shopper"}},
                durability="exit",
            )["turn"]
            asked = turn["question"]["attribute"] if turn["question"] else next(fixed, "")
            return [card["id"] for card in turn["products"]], asked

        return say

    return begin
