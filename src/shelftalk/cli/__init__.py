"""The command line. It imports the rest only when a command runs, so that `--help` is quick."""

import errno
import gc
import io
import os
import sys

import typer

from shelftalk.cli.chat_commands import chat, explain, mcp, serve
from shelftalk.cli.eval_commands import evaluate
from shelftalk.cli.shop_commands import connect, sync
from shelftalk.cli.store_commands import doctor, embed, export, import_files, insights, inspect, orders
from shelftalk.errors import ShelftalkError
from shelftalk.launch import THRESHOLDS

app = typer.Typer(
    help="A shopping assistant for any merchant's catalog.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command("import")(import_files)
for command in (connect, sync, chat, serve, mcp, explain, embed, inspect, export, insights, orders, doctor):
    app.command()(command)
app.add_typer(evaluate, name="eval")


def main() -> None:
    gc.set_threshold(*THRESHOLDS)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal that is not UTF-8 still gets the summary
    try:
        try:
            app()
        finally:
            sys.stdout.flush()
    except ShelftalkError as error:
        from shelftalk.terminal.screen import harmless

        sys.exit(f"shelftalk: {harmless(str(error))}")
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.ENOSPC):  # `shelftalk export | head`, or a full disk
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1 if error.errno == errno.EPIPE else "shelftalk: The disk is full, so the output is not whole.")
