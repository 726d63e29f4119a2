"""Logs as JSON lines, and Prometheus metrics. A thread's id is its key, so neither holds one."""

import json
import logging
import os
from datetime import UTC, datetime
from hashlib import blake2b
from time import perf_counter
from traceback import extract_tb

from prometheus_client import REGISTRY, CollectorRegistry, Counter, Histogram, generate_latest, multiprocess
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from shelftalk.state.turn import Turn
from shelftalk.text.card_numbers import without_card_numbers
from shelftalk.text.emails import without_emails

log = logging.getLogger("shelftalk.server")
_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)
_METHODS = ("GET", "POST", "PUT", "DELETE", "HEAD", "OPTIONS")
REQUESTS = Histogram("shelftalk_request_seconds", "HTTP requests", ["method", "route", "status"], buckets=_SECONDS)
TURNS = Histogram("shelftalk_turn_seconds", "Turns, by their first intent", ["intent"], buckets=_SECONDS)
TOKENS = Counter("shelftalk_model_tokens", "Tokens that models used", ["direction"])
FALLBACKS = Counter("shelftalk_fallbacks", "Steps that the rules or the templates took over", ["step"])
ORDERS = Counter("shelftalk_orders", "Orders placed")


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        when = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        line = {"time": when, "level": record.levelname.lower(), "event": record.getMessage()}
        if error := getattr(record, "failure", None) or (record.exc_info or (None, None))[1]:
            frames = [f"{own.filename}:{own.lineno}" for own in extract_tb(error.__traceback__)]
            return json.dumps(line | {"error": type(error).__name__, "traceback": frames})
        return json.dumps(line | getattr(record, "fields", {}))


def log_as_json(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("shelftalk").setLevel(level.upper())


def note_turn(turn: Turn, message: str | None) -> None:
    """`message` is given only where the operator has asked for text in the log."""
    usage = turn.usage
    TURNS.labels(turn.intents[0].value).observe(usage.milliseconds / 1000)
    TOKENS.labels("input").inc(usage.input_tokens)
    TOKENS.labels("output").inc(usage.output_tokens)
    ORDERS.inc(turn.order is not None)
    for step in usage.fallbacks:
        FALLBACKS.labels(step).inc()
    fields = {
        "thread": blake2b(turn.thread_id.encode(), digest_size=6).hexdigest(),
        "intents": turn.intents,
        "products": len(turn.products),
        "model_calls": usage.model_calls,
        "milliseconds": usage.milliseconds,
    }
    text = {} if message is None else {"message": without_emails(without_card_numbers(message)), "reply": turn.reply}
    log.info("turn", extra={"fields": fields | text})


def metrics_text() -> bytes:
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(REGISTRY)
    multiprocess.MultiProcessCollector(registry := CollectorRegistry())  # type: ignore[no-untyped-call]
    return generate_latest(registry)


class Watch:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, status = perf_counter(), 0

        async def noting(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        await self._app(scope, receive, noting)
        if scope["type"] == "http":
            # The route's pattern, and never the path, which may hold a thread's id.
            route, seconds = getattr(scope.get("route"), "path", "other"), perf_counter() - started
            method = scope["method"] if scope["method"] in _METHODS else "other"
            REQUESTS.labels(method, route, status).observe(seconds)
            fields = {"method": method, "route": route, "status": status, "milliseconds": round(1000 * seconds, 1)}
            log.log(logging.DEBUG if route == "/healthz" else logging.INFO, "request", extra={"fields": fields})
