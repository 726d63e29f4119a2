"""The commands that answer shoppers."""

import json
import logging
import sys
from typing import Annotated

import typer

from shelftalk.cli.options import AnyStore, AsJson, FallbackModel, Model
from shelftalk.launch import launching


def chat(
    store: AnyStore = None,
    model: Model = None,
    fallback_model: FallbackModel = None,
    thread: Annotated[str | None, typer.Option(metavar="ID", help="Resume, or name, a conversation.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Read a request a line, and write a Turn a line.")] = False,
) -> None:
    """Talk to the assistant."""
    from shelftalk.state.visit import VISIT, Visit

    with launching():
        from shelftalk.app import Assistant

        _log_to_stderr()
        assistant = Assistant(store, model=model, fallback_model=fallback_model)
    VISIT.set(Visit("terminal"))
    with assistant:
        if as_json:
            from shelftalk.terminal.json_lines import answer_lines

            answer_lines(assistant, thread, sys.stdin.buffer, sys.stdout.buffer)
        else:
            from shelftalk.terminal.chat import talk

            talk(assistant, thread, store)


def serve(
    store: AnyStore = None,
    model: Model = None,
    fallback_model: FallbackModel = None,
    host: Annotated[str, typer.Option(help="The address to listen on; 0.0.0.0 for all.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any that is free.")] = 8000,
    workers: Annotated[
        int, typer.Option(min=1, max=64, help="Processes; one for each core is the most that helps.")
    ] = 1,
) -> None:
    """Serve the web chat, its API, MCP and UCP."""
    from shelftalk.server import running
    from shelftalk.settings import load_settings

    running.serve(load_settings(store=store, model=model, fallback_model=fallback_model), host, port, workers)


def mcp(store: AnyStore = None) -> None:
    """Serve the catalog, cart and policy tools to an MCP client, on standard input and output."""
    from shelftalk.server import running
    from shelftalk.settings import load_settings

    running.serve_mcp(load_settings(store=store, model="none"))


def explain(
    messages: Annotated[list[str], typer.Argument(metavar="MESSAGE...", help="A conversation, in order.")],
    store: AnyStore = None,
    as_json: AsJson = False,
) -> None:
    """Show why each product stands where it does in the answer to some messages."""
    from shelftalk.app import Assistant
    from shelftalk.terminal.tables import print_standings

    with Assistant(store, model="none", recording=False) as assistant:
        for message in messages:
            assistant.send(message)
        standings = assistant.explain()
    if as_json:
        print(json.dumps([standing.model_dump() for standing in standings]))
    else:
        print_standings(standings)


def _log_to_stderr() -> None:
    from shelftalk.settings import load_settings

    handler, log = logging.StreamHandler(), logging.getLogger("shelftalk")
    handler.setFormatter(logging.Formatter("shelftalk: %(message)s"))
    log.addHandler(handler)
    log.setLevel(load_settings().log_level.upper())
