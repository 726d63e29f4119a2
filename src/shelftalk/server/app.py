"""Where the server's parts are put together."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib.metadata import version

from anyio.to_thread import current_default_thread_limiter
from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from shelftalk.errors import ShelftalkError
from shelftalk.server.chat_api import chat_routes
from shelftalk.server.console.routes import add_console
from shelftalk.server.guard import Guard, is_of_the_console
from shelftalk.server.health import health_routes
from shelftalk.server.mcp_tools import http_routes, mcp_server
from shelftalk.server.merchant_api import merchant_routes
from shelftalk.server.monitoring import Watch
from shelftalk.server.pages import add_pages
from shelftalk.server.queues import Queues
from shelftalk.server.refusals import refuse
from shelftalk.server.shop_webhook import webhook_routes
from shelftalk.server.storefront import Storefront
from shelftalk.server.ucp.routes import ucp_routes
from shelftalk.settings import Settings, load_settings
from shelftalk.shops.schedule import SyncSchedule
from shelftalk.text.word_caches import forget_words

log = logging.getLogger("shelftalk.server")
SWEEP_EVERY_S, ORIGINS_EVERY_S = 3600, 2
FORGET_EVERY_S = 300
OTHER_THREADS = 12  # for files, the merchant and the health check. Each may hold a database connection


def create_app(settings: Settings | None = None, *, on_loopback: bool = False) -> FastAPI:
    """The whole server, for any ASGI host. `on_loopback` also refuses host names other than this machine's."""
    settings = settings or load_settings()
    front = Storefront(settings)
    schedule = SyncSchedule(front.catalog, settings)
    queues = Queues(has_model=settings.model != "none")
    mcp = mcp_server(front, queues)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        current_default_thread_limiter().total_tokens = OTHER_THREADS
        chores = [
            asyncio.create_task(own) for own in (_keep_sweeping(front), _keep_forgetting(), _follow_origins(front))
        ]
        schedule.start()
        async with mcp.session_manager.run():
            yield
        schedule.stop()
        for chore in chores:
            chore.cancel()
        queues.close()
        front.close()

    app = FastAPI(title="shelftalk", version=version("shelftalk"), docs_url=None, redoc_url=None, lifespan=lifespan)
    app.state.storefront = front

    for routes in (
        health_routes(front),
        chat_routes(front, queues),
        merchant_routes(front),
        webhook_routes(front, schedule),
        ucp_routes(front, queues),
    ):
        app.include_router(routes)
    app.router.routes += http_routes(mcp)
    add_pages(app)
    add_console(app, front, schedule)
    for kind in (ShelftalkError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, refuse)
    app.add_middleware(Guard, settings=settings, on_loopback=on_loopback, origins=lambda: front.origins)
    app.add_middleware(_Cors, front=front)  # outside the guard, so that an allowed page can read a refusal
    app.add_middleware(Watch)
    return app


class _Cors(CORSMiddleware):
    """For origins that can change while it serves, and never for the console."""

    def __init__(self, app: ASGIApp, front: Storefront) -> None:
        every = ["*"]
        origins = front.settings.allowed_origins
        super().__init__(app, origins, allow_methods=every, allow_headers=every, expose_headers=["retry-after"])
        self._front = front

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self.app if is_of_the_console(scope.get("path", "")) else super().__call__)(scope, receive, send)

    def is_allowed_origin(self, origin: str) -> bool:
        return origin in self._front.origins or super().is_allowed_origin(origin)


async def _follow_origins(front: Storefront) -> None:
    while True:
        await asyncio.sleep(ORIGINS_EVERY_S)
        with suppress(ShelftalkError):
            await asyncio.to_thread(front.note_origins)


async def _keep_forgetting() -> None:
    """Another worker may have erased a thread that this one served."""
    while True:
        await asyncio.sleep(FORGET_EVERY_S)
        await asyncio.to_thread(forget_words)


async def _keep_sweeping(front: Storefront) -> None:
    while True:
        try:
            if count := await asyncio.to_thread(front.sweep):
                log.info("threads expired", extra={"fields": {"count": count}})
        except ShelftalkError as error:
            log.warning("Old threads wait to be erased: %s", error)
        await asyncio.sleep(SWEEP_EVERY_S)
