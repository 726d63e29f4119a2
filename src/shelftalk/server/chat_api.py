"""The shopper's routes."""

import asyncio
from collections.abc import AsyncIterator, Callable
from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Header, HTTPException, Query
from fastapi.responses import StreamingResponse
from fastapi.sse import format_sse_event
from pydantic import Field
from pydantic_core import to_json

from shelftalk.replies.overview import openers
from shelftalk.server.actions import Action
from shelftalk.server.queues import Queues
from shelftalk.server.refusals import Refusal, explained
from shelftalk.server.storefront import Storefront
from shelftalk.state.constraints import Frozen
from shelftalk.state.turn import Request, Turn
from shelftalk.state.views import PageCart, ProductView, ThreadView, Transcript
from shelftalk.waiting import lane_for

Key = Annotated[str | None, Header(alias="Idempotency-Key", pattern=r"^[!-~]{1,100}$")]


class Welcome(Frozen):
    name: str
    color: str | None
    currency: str
    welcome: str
    suggestions: list[str]
    is_sample: bool
    page_cart: PageCart | None = None
    has_a_greeting: bool = False  # `welcome` is the merchant's own
    is_recorded: bool = False


class NewThread(Frozen):
    thread_id: str


class Rating(Frozen):
    number: Annotated[int, Field(ge=1, lt=2**31)]  # the Turn's
    rating: Literal[-1, 0, 1]


def chat_routes(front: Storefront, queues: Queues) -> APIRouter:
    routes = APIRouter(prefix="/api", tags=["Shoppers"], responses={"4XX": {"model": Refusal}})
    for add in (_add_messages, _add_the_store, _add_threads):
        add(routes, front, queues)
    return routes


def _add_messages(routes: APIRouter, front: Storefront, queues: Queues) -> None:
    @routes.post("/chat")
    async def chat(request: Request, key: Key = None) -> Turn:
        """Answer one message. Without a `thread_id`, the Turn has a new one."""
        return await queues.run(request.thread_id, partial(front.answer, request, key=key), lane_for(request.message))

    @routes.post(
        "/chat/stream", response_class=StreamingResponse, responses={200: {"content": {"text/event-stream": {}}}}
    )
    async def chat_as_events(request: Request, key: Key = None) -> StreamingResponse:
        """The same as server-sent events: a `step` as each node ends, any `cards`, then the `turn` or an `error`."""
        loop, steps = asyncio.get_running_loop(), asyncio.Queue[bytes | None]()

        def telling(name: str, field: str) -> Callable[[object], object]:
            return lambda value: loop.call_soon_threadsafe(steps.put_nowait, _event(name, {field: value}))

        work = partial(front.answer, request, telling("step", "node"), key, telling("cards", "products"))
        lane = lane_for(request.message)
        turn = asyncio.create_task(queues.run(request.thread_id, work, lane))  # it ends even if the client leaves
        turn.add_done_callback(lambda _: steps.put_nowait(None))
        if (first := await steps.get()) is None:
            await turn  # refused, while there is still a status to say so with
        return StreamingResponse(
            _events(first, steps, turn), media_type="text/event-stream", headers={"x-accel-buffering": "no"}
        )


def _add_the_store(routes: APIRouter, front: Storefront, queues: Queues) -> None:
    @routes.get("/store")
    async def store() -> Welcome:
        """What a chat opens with."""
        return await queues.run(None, partial(_welcome, front), "button")

    @routes.get("/product")
    async def product(product_id: Annotated[str, Query(alias="id")]) -> ProductView:
        """A product, with its pictures and variants."""
        if view := await queues.run(None, partial(front.product, product_id), "button"):
            return view
        raise HTTPException(404, "The store has no such product.")

    @routes.get("/page")
    async def page(path: Annotated[str, Query(max_length=2000, pattern="^/")]) -> ProductView | None:
        """The product that the shop's page at this path is about, if there is one."""
        return await queues.run(None, partial(front.product_at, path))


def _add_threads(routes: APIRouter, front: Storefront, queues: Queues) -> None:
    @routes.post("/threads", status_code=201)
    async def new_thread() -> NewThread:
        return NewThread(thread_id=await queues.run(None, front.issue, "button"))

    @routes.get("/threads/{thread_id}")
    async def read_thread(thread_id: str) -> ThreadView:
        return await queues.run(thread_id, partial(front.view, thread_id), "button")

    @routes.get("/threads/{thread_id}/transcript")
    async def read_transcript(thread_id: str) -> Transcript:
        """The thread as it stands, and each whole turn that was asked for with an Idempotency-Key."""
        return await queues.run(thread_id, partial(front.transcript, thread_id), "button")

    @routes.post("/threads/{thread_id}/actions")
    async def act(thread_id: str, action: Annotated[Action, Body(discriminator="type")], key: Key = None) -> Turn:
        """Take a turn by a button."""
        return await queues.run(thread_id, partial(front.act, thread_id, action, key), "button")

    @routes.post("/threads/{thread_id}/ratings", status_code=204)
    async def rate(thread_id: str, given: Rating) -> None:
        """A thumbs-up or down for one reply."""
        await queues.run(thread_id, partial(front.rate, thread_id, given.number, given.rating), "button")

    @routes.delete("/threads/{thread_id}", status_code=204)
    async def delete_thread(thread_id: str) -> None:
        """Erase its messages, preferences and cart. Its orders stay with the merchant."""
        await queues.run(thread_id, partial(front.delete, thread_id))


def _welcome(front: Storefront) -> Welcome:
    with front.catalog.reading() as shelf:
        currency, suggestions = shelf.profile.currency, openers(shelf)
    return Welcome(
        name=front.shop.name or "Shopping assistant",
        color=front.shop.color,
        currency=currency,
        welcome=front.assistant.welcome(),
        suggestions=suggestions,
        is_sample=front.assistant.is_sample,
        page_cart=front.page_cart(),
        has_a_greeting=bool(front.shop.greeting),
        is_recorded=front.settings.record,
    )


async def _events(
    step: bytes | None, steps: asyncio.Queue[bytes | None], turn: asyncio.Task[Turn]
) -> AsyncIterator[bytes]:
    while step is not None:
        yield step
        step = await steps.get()
    error = turn.exception()
    yield (
        _event("error", {"error": explained(error)[1]})
        if isinstance(error, Exception)
        else _event("turn", turn.result())
    )


def _event(name: str, data: object) -> bytes:
    return format_sse_event(event=name, data_str=to_json(data).decode())
