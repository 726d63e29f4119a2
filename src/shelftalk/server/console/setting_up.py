"""The console's routes for filling a store and saying what the shop is."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field, Json

from shelftalk.connecting import connect_shop
from shelftalk.errors import MissingColumn, ShelftalkError
from shelftalk.importers.columns import roles
from shelftalk.importers.importing import ImportReport
from shelftalk.merchant.api import Merchant
from shelftalk.money import show_money
from shelftalk.server.apart import in_a_process
from shelftalk.server.storefront import Storefront
from shelftalk.server.uploads import FILE_NAME, with_upload
from shelftalk.shops.client import shown
from shelftalk.shops.schedule import SyncSchedule
from shelftalk.state.lessons import ShopDetails
from shelftalk.store import import_catalog

MOST_SKIPS, MOST_COLUMNS = 50, 200
_FOR_A_TERMINAL = re.compile(r"(?<=\.) (?:--|`shelftalk ).*")
FileName = Annotated[str, Query(pattern=FILE_NAME)]


class Choices(BaseModel):
    """Nothing changes until `apply`, which follows a report that said what would be removed."""

    apply: bool = False
    currency: str | None = None
    hide: list[str] = []
    show: list[str] = []


class ForAFile(Choices):
    columns: dict[str, str] = {}
    decimal: Literal["point", "comma"] | None = None
    price_scale: str | None = None
    encoding: str | None = None


class ForAShop(Choices):
    url: Annotated[str, Field(max_length=2000)]


def setup_routes(front: Storefront, merchant: Merchant, schedule: SyncSchedule) -> APIRouter:
    routes = APIRouter()
    _add_the_catalog(routes, front, schedule)
    _add_the_shop(routes, front, merchant)
    return routes


def _add_the_catalog(routes: APIRouter, front: Storefront, schedule: SyncSchedule) -> None:
    async def filled(choices: Choices, fill: Callable[..., ImportReport]) -> dict[str, Any]:
        if front.assistant.is_sample:
            raise HTTPException(409, "This is the sample store. Start the server with --store and a new folder.")
        options = choices.model_dump(exclude={"apply"}) | {"store": front.catalog.folder, "dry_run": not choices.apply}
        try:
            report = await in_a_process(partial(fill, **options, vectors=False, force=True))
        except MissingColumn as error:
            return {
                "fault": str(error).partition(" Pass --map")[0],
                "headers": error.headers[:MOST_COLUMNS],
                "roles": list(roles()),
            }
        if choices.apply:
            await run_in_threadpool(front.note_origins)
            schedule.embed_soon()
        return _as_json(report)

    @routes.post("/import")
    async def import_file(
        request: Request, name: FileName, choices: Annotated[Json[ForAFile], Query()]
    ) -> dict[str, Any]:
        return await with_upload(request, name, lambda path: filled(choices, partial(import_catalog, path)))

    @routes.post("/connect")
    async def connect(choices: ForAShop) -> dict[str, Any]:
        try:
            return await filled(choices, partial(connect_shop, only_public=not front.settings.allow_private_shops))
        except ShelftalkError as error:
            raise HTTPException(400, str(error)) from error


def _add_the_shop(routes: APIRouter, front: Storefront, merchant: Merchant) -> None:
    settings = front.settings

    @routes.get("/setup")
    def setup() -> dict[str, Any]:
        with front.catalog.reading() as shelf:
            products, link = shelf.profile.products, front.catalog.link()
        return {
            "products": products,
            "shop": link and {"url": shown(link.url), "synced_at": link.synced_at, "error": link.error},
            "details": merchant.details().model_dump(mode="json", include=set(ShopDetails.model_fields)),
            "policies": "\n\n".join(f"# {own.title}\n{own.text}" for own in merchant.policies()),
            "model": settings.model,
            "public_url": settings.public_url,
            "is_recorded": settings.record,
        }

    @routes.post("/policies")
    async def policies(request: Request, name: FileName) -> int:
        def keep(path: Path) -> int:
            return len(merchant.set_policies(path if path.stat().st_size else None))

        return await with_upload(request, name, lambda path: run_in_threadpool(keep, path))

    @routes.post("/details")
    def details(given: dict[str, Any]) -> None:
        merchant.set_details(**given)
        front.note_origins()

    @routes.post("/model-check")
    def check_the_model() -> str:
        return merchant.model_fault()


def _as_json(report: ImportReport) -> dict[str, Any]:
    commonest = sorted(report.attributes, key=lambda own: -own.products)[:MOST_COLUMNS]
    cents = ["Every price is a large whole number. If they are cents, multiply them by 0.01."] * report.may_be_cents
    return report.counts | {
        "format": ", ".join(report.formats.values()),
        "currency_assumed": report.currency_assumed or "currency" in report.remembered,
        "encoding": ", ".join(report.encodings.values()),
        "notes": [*cents, *(_FOR_A_TERMINAL.sub("", own) for own in report.notes)],
        "columns": report.columns,
        "headers": report.headers[:MOST_COLUMNS],
        "roles": list(roles()),
        "shown": [own.name for own in commonest if not (own.derived or own.option)],
        "held_back": [*report.held_back, *report.unused][:MOST_COLUMNS],
        "skips": list(report.skipped)[:MOST_SKIPS],
        "examples": [(own.title, show_money(own.variants[0].price, report.currency)) for own in report.examples],
    }
