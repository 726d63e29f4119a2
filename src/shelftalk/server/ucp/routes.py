"""The REST binding. An outcome such as "not found" is a 200 with messages, as the protocol has it.

The agent's profile, whose address comes in `UCP-Agent`, is never fetched: every agent gets every capability.
"""

from collections.abc import Callable
from functools import partial
from hashlib import sha256

from fastapi import APIRouter, Depends, HTTPException, Request
from fastapi.responses import JSONResponse, PlainTextResponse

from shelftalk.catalog_db.session_store import Reply
from shelftalk.catalog_db.shelf import Shelf
from shelftalk.server.guard import client_of
from shelftalk.server.queues import Queues
from shelftalk.server.storefront import Storefront
from shelftalk.server.ucp import catalog, shapes
from shelftalk.server.ucp.links import POLICIES, policies_text
from shelftalk.server.ucp.sessions import Kind, Sessions, thread_in
from shelftalk.server.ucp.shapes import Json
from shelftalk.server.ucp.versions import ENDPOINTS, PROFILE, check_version, in_version, profile


def ucp_routes(front: Storefront, queues: Queues) -> APIRouter:
    routes = APIRouter(tags=["Universal Commerce Protocol"])

    @routes.get(POLICIES, response_class=PlainTextResponse)
    def policies() -> str:
        with front.catalog.reading() as shelf:
            if not (text := policies_text(shelf)):
                raise HTTPException(404, "This store has imported no policies.")
        return text

    for version, endpoint in ENDPOINTS.items():
        _add_profile(routes, front, version)
        service = APIRouter(prefix=endpoint, dependencies=[Depends(check_version)])
        _add_catalog(service, front, queues)
        _add_sessions(service, front, queues)
        routes.include_router(service, include_in_schema=version == shapes.VERSION)
    return routes


def _add_profile(routes: APIRouter, front: Storefront, version: str) -> None:
    @routes.get(PROFILE if version == shapes.VERSION else f"{PROFILE}/{version}", name="profile")
    async def get_profile(request: Request) -> JSONResponse:
        return JSONResponse(profile(_home(front, request), version), headers={"cache-control": "public, max-age=300"})


def _add_catalog(routes: APIRouter, front: Storefront, queues: Queues) -> None:
    async def read(request: Request, answer: Callable[[Shelf], Json]) -> Json:
        def on_a_shelf() -> Json:
            with front.catalog.reading() as shelf:
                return answer(shelf)

        return in_version(await queues.run(None, on_a_shelf), request.scope)

    @routes.post("/catalog/search")
    async def search_catalog(request: Request, body: shapes.SearchRequest) -> Json:
        return await read(request, lambda shelf: catalog.search(body, shelf, front.assistant.services.searcher))

    @routes.post("/catalog/lookup", response_model=Json)
    async def lookup_catalog(request: Request, body: shapes.LookupRequest) -> Json | JSONResponse:
        if len(body.ids) > shapes.MOST_IDS:
            too_many = shapes.error("request_too_large", f"Send at most {shapes.MOST_IDS} ids at a time.")
            return JSONResponse(in_version(shapes.failure(too_many), request.scope), 400)
        return await read(request, partial(catalog.look_up, body))

    @routes.post("/catalog/product")
    async def get_product(request: Request, body: shapes.ProductRequest) -> Json:
        return await read(request, partial(catalog.get_product, body))


def _add_sessions(routes: APIRouter, front: Storefront, queues: Queues) -> None:
    on_session = partial(_on_session, front, queues)

    @routes.post("/carts", status_code=201)
    async def create_cart(request: Request, body: shapes.CartRequest) -> JSONResponse:
        return await on_session(request, "cart", None, lambda own: own.create(body))

    @routes.post("/checkout-sessions", status_code=201)
    async def create_checkout(request: Request, body: shapes.CheckoutRequest) -> JSONResponse:
        if cart_id := body.cart_id:
            return await on_session(request, "checkout", cart_id, lambda own: own.create_from(cart_id, body.buyer))
        return await on_session(request, "checkout", None, lambda own: own.create(body))

    @routes.post("/checkout-sessions/{session_id}/complete")
    async def complete_checkout(request: Request, session_id: str) -> JSONResponse:
        return await on_session(request, "checkout", session_id, lambda own: own.complete(session_id))

    def add_common(kind: Kind, path: str) -> None:
        @routes.get(path, name=f"get_{kind}")
        async def get(request: Request, session_id: str) -> JSONResponse:
            return await on_session(request, kind, session_id, lambda own: own.get(session_id))

        @routes.put(path, name=f"update_{kind}")
        async def update(request: Request, session_id: str, body: shapes.CartRequest) -> JSONResponse:
            return await on_session(request, kind, session_id, lambda own: own.update(session_id, body))

        @routes.post(f"{path}/cancel", name=f"cancel_{kind}")
        async def cancel(request: Request, session_id: str) -> JSONResponse:
            return await on_session(request, kind, session_id, lambda own: own.cancel(session_id))

    add_common("cart", "/carts/{session_id}")
    add_common("checkout", "/checkout-sessions/{session_id}")


async def _on_session(
    front: Storefront,
    queues: Queues,
    request: Request,
    kind: Kind,
    session_id: str | None,
    work: Callable[[Sessions], Json],
) -> JSONResponse:
    """A request with an Idempotency-Key is carried out once, and for a day its repeats get the same reply."""
    is_creation = request.method == "POST" and "session_id" not in request.path_params
    key = _key_of(request, is_creation=is_creation) if request.method != "GET" else ""
    digest, sessions = sha256(await request.body()).hexdigest(), Sessions(front, kind, _home(front, request))
    thread = session_id and thread_in(session_id)

    def once() -> Reply:
        with front.assistant.holding(thread or key or digest):
            if not (reply := front.book.reply(key) if key else None):
                body = work(sessions)
                reply = Reply(digest, 201 if is_creation and "id" in body else 200, body)
                if key and "id" in body:
                    _keep(front, key, reply)
        if reply.request != digest:
            raise HTTPException(409, "That Idempotency-Key was used for another request. Send a new one.")
        return reply

    reply = await queues.run(thread, once)
    return JSONResponse(in_version(reply.body, request.scope), reply.status)


def _keep(front: Storefront, key: str, reply: Reply) -> None:
    thread = thread_in(reply.body["id"])
    front.book.keep_reply(key, thread, reply)
    if not front.book.find(thread):  # erased in the meantime, and a reply may name the buyer
        front.book.forget(thread)


def _home(front: Storefront, request: Request) -> str:
    return front.settings.public_url or str(request.base_url).rstrip("/")


def _key_of(request: Request, *, is_creation: bool) -> str:
    if not (key := request.headers.get("idempotency-key", "")):
        return ""
    sender = client_of(request.scope) if is_creation else ""  # its reply holds an id that only its sender may learn
    scope = key, sender, request.headers.get("ucp-agent"), request.method, request.scope["path"]
    return sha256(repr(scope).encode(errors="replace")).hexdigest()
