"""The merchant's routes, which need the token, and are off without one."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPBearer
from prometheus_client import CONTENT_TYPE_LATEST

from shelftalk.server.apart import in_a_process
from shelftalk.server.guard import UPLOAD_PATH, client_of, is_loopback, is_merchant
from shelftalk.server.monitoring import metrics_text
from shelftalk.server.refusals import Refusal
from shelftalk.server.storefront import Storefront
from shelftalk.server.uploads import FILE_NAME, with_upload
from shelftalk.state.orders import Order
from shelftalk.store import import_catalog

_FILE = {"requestBody": {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}}


def merchant_routes(front: Storefront) -> APIRouter:
    settings, bearer = front.settings, Depends(HTTPBearer(auto_error=False))  # which only shows in the OpenAPI page
    routes = APIRouter(tags=["Merchant"], dependencies=[bearer], responses={"4XX": {"model": Refusal}})

    async def merchant(request: Request) -> None:
        if not settings.merchant_token:
            raise HTTPException(404, "The merchant's routes are off. Set SHELFTALK_MERCHANT_TOKEN to turn them on.")
        if not is_merchant(request.headers, settings):
            raise HTTPException(
                401, "Send the merchant's token, as Authorization: Bearer.", {"www-authenticate": "Bearer"}
            )

    @routes.get("/api/orders", dependencies=[Depends(merchant)])
    def orders(
        after: Annotated[int, Query(ge=0, lt=2**31)] = 0, limit: Annotated[int, Query(ge=1, le=1000)] = 100
    ) -> list[Order]:
        """Oldest first. For the next page, pass the last one's id as `after`."""
        return front.assistant.desk.book.after(after, limit)

    @routes.post(UPLOAD_PATH, dependencies=[Depends(merchant)], openapi_extra=_FILE)
    async def update_catalog(
        request: Request,
        filename: Annotated[str, Query(pattern=FILE_NAME)] = "products.json",
        merge: bool = True,
        dry_run: bool = False,
        force: bool = False,
        currency: str | None = None,
    ) -> dict[str, Any]:
        """The body is any file that `shelftalk import` reads. Without `merge`, it replaces the catalog."""
        if front.assistant.is_sample:
            raise HTTPException(409, "This is the sample store. Serve your own, with --store.")
        return await with_upload(
            request, filename, partial(_imported, front, merge=merge, dry_run=dry_run, force=force, currency=currency)
        )

    @routes.get("/metrics", response_class=Response)
    async def metrics(request: Request) -> Response:
        """For Prometheus. With no token set, only this machine may ask."""
        if settings.merchant_token or not is_loopback(client_of(request.scope)):
            await merchant(request)
        return Response(await run_in_threadpool(metrics_text), media_type=CONTENT_TYPE_LATEST)

    return routes


async def _imported(front: Storefront, path: Path, **options: Any) -> dict[str, Any]:
    has_vectors = await run_in_threadpool(front.catalog.vectors.published) is not None
    report = await in_a_process(partial(import_catalog, path, front.catalog.folder, vectors=has_vectors, **options))
    return report.counts
