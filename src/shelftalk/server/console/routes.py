"""The console's page, and its routes for watching, teaching and orders."""

from datetime import date, datetime
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, FastAPI, HTTPException, Query, Request, Response
from fastapi import Path as InPath
from fastapi.responses import FileResponse, RedirectResponse

from shelftalk.merchant.api import Merchant
from shelftalk.merchant.insights import Insights
from shelftalk.merchant.sheets import insights_csv, orders_csv
from shelftalk.server.console.access import Access
from shelftalk.server.console.setting_up import setup_routes
from shelftalk.server.guard import CONSOLE
from shelftalk.server.storefront import Storefront
from shelftalk.shops.schedule import SyncSchedule
from shelftalk.state.orders import Order
from shelftalk.state.records import Conversation, RecordedTurn
from shelftalk.state.turn import Turn

STATIC = Path(__file__).with_name("static")
ORDERS_A_PAGE = 50
Number = Annotated[int, InPath(ge=1, lt=2**31)]
Words = Annotated[str, Query(max_length=300)]


def add_console(app: FastAPI, front: Storefront, schedule: SyncSchedule) -> None:
    access, merchant = Access(front), Merchant(front.assistant)
    guarded = APIRouter(prefix=CONSOLE, dependencies=[Depends(access.require)], include_in_schema=False)
    for routes in (
        setup_routes(front, merchant, schedule),
        _watching(merchant),
        _teaching(merchant),
        _orders(merchant),
    ):
        guarded.include_router(routes, prefix="/api")

    @guarded.get("/static/{name}")
    def script(name: str) -> FileResponse:
        if name not in {own.name for own in STATIC.iterdir()}:
            raise HTTPException(404, "There is no such file.")
        return FileResponse(STATIC / name, headers={"cache-control": "private, no-cache"})

    @guarded.post("/sign-out")
    def sign_out(request: Request, response: Response) -> None:
        access.sign_out(request, response)

    app.include_router(guarded)
    app.include_router(_door(access))


def _door(access: Access) -> APIRouter:
    """All that answers without a session."""
    routes = APIRouter(include_in_schema=False)

    @routes.get(CONSOLE)
    def to_its_folder() -> RedirectResponse:
        return RedirectResponse(f".{CONSOLE}/")

    @routes.get(f"{CONSOLE}/")
    def page(request: Request) -> FileResponse:
        is_in = access.is_signed_in(request)
        return FileResponse(STATIC / ("console.html" if is_in else "sign-in.html"), 200 if is_in else 401)

    @routes.post(f"{CONSOLE}/sign-in")
    def sign_in(
        request: Request, response: Response, secret: Annotated[str, Body(embed=True, max_length=1000)]
    ) -> None:
        access.sign_in(request, response, secret)

    return routes


def _watching(merchant: Merchant) -> APIRouter:
    routes = APIRouter()

    @routes.get("/conversations")
    def conversations(
        search: Words = "",
        problem: Words = "",
        topic: Annotated[list[str] | None, Query(max_length=20)] = None,
        since: date | None = None,
        until: date | None = None,
        before: datetime | None = None,
    ) -> list[Conversation]:
        return merchant.conversations(
            search, problem=problem, topics=topic or (), since=since, until=until, before=before
        )

    @routes.get("/conversations/{turn}")
    def conversation(turn: Number) -> list[RecordedTurn]:
        return merchant.conversation(turn)

    @routes.delete("/conversations/{turn}")
    def erase(turn: Number) -> None:
        merchant.erase(turn)

    @routes.get("/insights")
    def insights(since: date | None = None, until: date | None = None) -> Insights:
        return merchant.insights(since, until)

    @routes.get("/insights.csv")
    def insights_as_csv(since: date | None = None, until: date | None = None) -> Response:
        return _download("insights.csv", insights_csv(merchant.insights(since, until)))

    return routes


def _teaching(merchant: Merchant) -> APIRouter:
    routes = APIRouter()

    @routes.get("/lessons")
    def lessons() -> dict[str, Any]:
        return {"lessons": merchant.lessons(), "columns": merchant.columns()}

    @routes.post("/lessons")
    def teach(lesson: dict[str, Any]) -> int:
        return merchant.teach(lesson)

    @routes.delete("/lessons/{number}")
    def undo(number: Number) -> None:
        merchant.undo(number)

    @routes.get("/products")
    def products(search: Words = "") -> list[tuple[str, str]]:
        return list(merchant.products(search).items())

    @routes.post("/replays/{turn}")
    def replay(turn: Number) -> Turn:
        return merchant.replay(turn)

    return routes


def _orders(merchant: Merchant) -> APIRouter:
    routes = APIRouter()

    @routes.get("/orders")
    def orders(before: Annotated[int | None, Query(ge=1, lt=2**31)] = None) -> dict[str, Any]:
        turns = merchant.conversations_of(found := merchant.orders(before=before, limit=ORDERS_A_PAGE))
        listed = [own.model_dump(mode="json") | {"conversation": turns.get(own.id)} for own in _keyless(found)]
        return {"orders": listed, "messages": merchant.messages(), "webhook_fault": merchant.webhook_fault()}

    @routes.get("/orders.csv")
    def orders_as_csv() -> Response:
        return _download("orders.csv", orders_csv(reversed(_keyless(merchant.orders()))))

    @routes.post("/orders/{number}/paid")
    def mark_paid(number: Number) -> None:
        merchant.mark_paid(number)

    @routes.post("/orders/{number}/cancelled")
    def cancel(number: Number) -> None:
        merchant.cancel(number)

    @routes.delete("/messages/{number}")
    def remove_message(number: Number) -> None:
        merchant.remove_message(number)

    return routes


def _keyless(orders: list[Order]) -> list[Order]:
    """A thread's id is the key to it."""
    return [own.model_copy(update={"thread_id": ""}) for own in orders]


def _download(name: str, text: str) -> Response:
    """With the mark by which a spreadsheet knows UTF-8."""
    return Response(text.encode("utf-8-sig"), 200, {"content-disposition": f"attachment; filename={name}"}, "text/csv")
