"""Starting the server, in one process or several, and MCP on standard input."""

import logging
import os
import socket
import sys
from contextlib import closing
from tempfile import TemporaryDirectory
from typing import Any

import uvicorn
from fastapi import FastAPI
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors import Multiprocess

from shelftalk.errors import SettingsError, ShelftalkError, StoreError
from shelftalk.launch import launching
from shelftalk.server.app import create_app
from shelftalk.server.console.access import Access
from shelftalk.server.guard import is_loopback
from shelftalk.server.mcp_tools import mcp_server
from shelftalk.server.monitoring import log_as_json
from shelftalk.server.queues import Queues
from shelftalk.server.storefront import Storefront
from shelftalk.settings import Settings
from shelftalk.state.visit import VISIT, Visit

log = logging.getLogger("shelftalk.server")
_UVICORN: dict[str, Any] = {"log_config": None, "access_log": False, "server_header": False, "timeout_keep_alive": 75}
LAST_WORDS_S = 5  # past a turn's deadline, for the requests under way when it is told to stop


class _Worker:
    """Makes the app in each process that it is sent to."""

    def __init__(self, settings: Settings, host: str) -> None:
        self._settings, self._on_loopback = settings, is_loopback(host)

    def __call__(self) -> FastAPI:
        """Its exit status tells uvicorn to stop, and not to start another that would fail as well."""
        try:
            return self.ready()
        except ShelftalkError as error:
            log.error("%s", error)
            sys.exit(STARTUP_FAILURE)

    def ready(self) -> FastAPI:
        with launching():
            app = self._opened()
            app.state.storefront.assistant.warm_up()
        return app

    def tried(self) -> FastAPI:
        """For the workers' parent, which reads the catalog as they will, and needs no vectors."""
        app = self._opened()
        app.state.storefront.assistant.warm_up(vectors=False)
        return app

    def _opened(self) -> FastAPI:
        log_as_json(self._settings.log_level if "log_level" in self._settings.model_fields_set else "info")
        app = create_app(self._settings, on_loopback=self._on_loopback)
        app.state.storefront.assistant.check_threads()
        return app


def serve(settings: Settings, host: str, port: int, workers: int) -> None:
    worker = _Worker(settings, host)
    app = worker.ready() if workers == 1 else worker.tried()  # a fault in the store is told before the port opens
    if damage := app.state.storefront.catalog.damage():
        raise StoreError(damage)
    with closing(_listening(host, port)) as listener:
        address = f"{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        print(f"shelftalk is at http://{address}/ (Ctrl+C stops it)", flush=True)
        if settings.merchant_token:
            print(f"Its console is at http://{address}/admin/", flush=True)
        elif is_loopback(host):
            code = Access(app.state.storefront).new_code()
            print(f"Open its console, once, with http://{address}/admin/#code={code}", flush=True)
        turn_s = settings.deadline_s * (settings.model != "none")
        options: dict[str, Any] = _UVICORN | {"timeout_graceful_shutdown": turn_s + LAST_WORDS_S}
        if workers == 1:
            uvicorn.Server(uvicorn.Config(app, **options)).run([listener])
            return
        app.state.storefront.close()
        del app
        with TemporaryDirectory() as counts:
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = counts
            parent = Multiprocess(uvicorn.Config(worker, factory=True, workers=workers, **options), sockets=[listener])
            parent.run()
        if any(process.exitcode == STARTUP_FAILURE for process in parent.processes):
            raise StoreError("A worker could not start, so the server has stopped. Run: shelftalk doctor")


def _listening(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        why = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise SettingsError(f"Cannot listen on {host}:{port}: {why}. Choose another --host or --port.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or a reply's last packet waits 40 ms
    return listener


def serve_mcp(settings: Settings) -> None:
    log_as_json(settings.log_level)
    with closing(Storefront(settings)) as front, closing(Queues(has_model=False)) as queues:
        front.sweep()
        VISIT.set(Visit("mcp"))
        if sys.stdin.isatty():
            print("This speaks MCP on standard input. Give the command to an MCP client.", file=sys.stderr)
        mcp_server(front, queues).run("stdio")
