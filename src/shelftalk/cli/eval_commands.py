"""`shelftalk eval`."""

import json
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from shelftalk.cli.options import Ablate, AnyStore, AsJson, Model
from shelftalk.errors import SettingsError, ShelftalkError

evaluate = typer.Typer(help="Run an evaluation and print its table.", no_args_is_help=True)


@evaluate.command("suite")
def evaluate_suite(
    suites: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="Suites, or folders of them.")
    ] = None,
    store: AnyStore = None,
    model: Model = None,
    tries: Annotated[int, typer.Option(min=1, max=100, help="Play each scenario this many times.")] = 1,
    ablate: Ablate = False,
    peer: Annotated[str | None, typer.Option(metavar="PROVIDER:NAME", help="Also score it, by prompt alone.")] = None,
    judge: Annotated[str | None, typer.Option(metavar="PROVIDER:NAME", help="Have it score the writing.")] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write charts and the failing transcripts.")] = None,
    at_least: Annotated[float, typer.Option(min=0, max=1, help="Fail if a lower share passes.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Play labelled conversations, and grade each turn against the catalog. With no file, the sample store's."""
    from pydantic_core import to_json

    from shelftalk.evals import conversations
    from shelftalk.evals.html_report import html_report, sections
    from shelftalk.terminal.tables import print_shares

    if html and (html.is_dir() or not os.access(html.parent, os.W_OK)):
        raise SettingsError(f"Cannot write {html}. Name a file in a folder that exists.")
    report = conversations.evaluate(
        suites or (), store, model=model, tries=tries, ablate=ablate, peer=peer, judge=judge
    )
    own = next(iter(report.values()))
    if html:
        html.write_text(html_report(report), encoding="utf-8")
    if as_json:
        print(to_json(report).decode())
    else:
        others = {name: scores.passed | scores.tries for name, scores in report.items() if scores is not own}
        shares = (sections(own) | others).items()
        print_shares(
            "shelftalk",
            {title: {n: (s.rate, s.passed, s.of, s.low, s.high) for n, s in rows.items()} for title, rows in shares},
        )
        print(f"Turns that broke a promise: {own.broken_promises}")
        print("".join(f"Writing, of 5 ({name}): {s.writing:.2f}\n" for name, s in report.items() if s.writing), end="")
    if short := [
        f"{share.rate:.1%} of {name} scenarios" for name, share in own.passed.items() if share.rate < at_least
    ]:
        raise ShelftalkError(
            f"Only {' and '.join(short)} passed, below {at_least:.1%}. --html FILE shows which failed."
        )


@evaluate.command("generate")
def generate_suite(
    store: AnyStore = None,
    count: Annotated[int, typer.Option(min=1, max=100_000, help="How many scenarios.")] = 100,
    seed: Annotated[int, typer.Option(help="Chooses the products and the wording.")] = 1,
) -> None:
    """Print a suite made from the store's own products."""
    from shelftalk.evals import generating

    sys.stdout.buffer.write(generating.generate_suite(store, count=count, seed=seed).encode())


@evaluate.command("model")
def evaluate_model(
    model: Annotated[str, typer.Option(metavar="none|PROVIDER:NAME", help="The language model to measure.")],
    store: AnyStore = None,
    conversations: Annotated[Path | None, typer.Option(metavar="FILE", help="Your own conversations.")] = None,
) -> None:
    """Ask a model on every turn of some conversations, and measure how it does."""
    from shelftalk.evals.model_quality import measure_model
    from shelftalk.terminal.reports import print_figures

    print_figures(measure_model(model, store, conversations))


@evaluate.command("round")
def evaluate_round(
    model: Annotated[str, typer.Option(metavar="none|PROVIDER:NAME", help="The language model to measure.")],
    round_file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="The shoppers' messages.")] = None,
    judge: Annotated[str | None, typer.Option(metavar="PROVIDER:NAME", help="It marks the turns.")] = None,
    store: AnyStore = None,
    catalogs: Annotated[Path | None, typer.Option(metavar="DIR", help="Where the round's catalog files are.")] = None,
    as_json: AsJson = False,
) -> None:
    """Replay shoppers' conversations, and have a model mark each turn. With no file, the sample store's."""
    from pydantic_core import to_json

    from shelftalk.evals.rounds import replay_round, round_figures
    from shelftalk.terminal.reports import print_figures

    marked = replay_round(model, round_file, judge=judge, store=store, catalogs=catalogs)
    if as_json:
        print(to_json({"figures": round_figures(marked), "turns": marked}).decode())
    else:
        print_figures(round_figures(marked))


@evaluate.command("find")
def evaluate_finding(
    store: AnyStore = None,
    shoppers: Annotated[int, typer.Option(min=1, help="How many to simulate.")] = 400,
    seed: Annotated[int, typer.Option(help="Chooses the products and the wording.")] = 1,
    ablate: Ablate = False,
    as_json: AsJson = False,
) -> None:
    """Simulate shoppers who each have one product in mind, and score how soon it is shown."""
    from shelftalk.evals.reports import find_the_item

    scores = find_the_item(store, shoppers=shoppers, seed=seed, ablate=ablate)
    _print_scores(f"Find the item: {shoppers} shoppers, seed {seed}", scores, as_json=as_json)


@evaluate.command("relevance")
def evaluate_relevance(
    judgements: Annotated[Path, typer.Argument(metavar="FILE", help="A CSV with query, docid and rating.")],
    store: AnyStore = None,
    ablate: Ablate = False,
    as_json: AsJson = False,
) -> None:
    """Score the ranking against rated products."""
    from shelftalk.evals.reports import rated_relevance

    queries, scores = rated_relevance(store, judgements, ablate=ablate)
    _print_scores(f"Relevance: {queries} queries", scores, as_json=as_json)


@evaluate.command("policies")
def evaluate_policies(
    questions: Annotated[Path, typer.Argument(metavar="FILE", help="Labelled questions, as JSON Lines.")],
    no_vectors: Annotated[bool, typer.Option("--no-vectors", help="Go by words alone.")] = False,
    as_json: AsJson = False,
) -> None:
    """Ask labelled policy questions, and count those that get the right passage or "not covered"."""
    from shelftalk.evals.policy_questions import policy_scores

    _print_scores("Policy questions", policy_scores(questions, vectors=not no_vectors), as_json=as_json)


def _print_scores(title: str, scores: dict[str, dict[str, float]], *, as_json: bool) -> None:
    from shelftalk.terminal.tables import print_scores

    if as_json:
        print(json.dumps(scores))
    else:
        print_scores(title, scores)
