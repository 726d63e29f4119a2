"""Where a connected shop says that a product has changed."""

import hmac
import json
from base64 import b64encode
from contextlib import suppress

from fastapi import APIRouter, HTTPException, Request
from fastapi.concurrency import run_in_threadpool

from shelftalk.server.guard import WEBHOOK_PATH
from shelftalk.server.refusals import Refusal
from shelftalk.server.storefront import Storefront
from shelftalk.shops.recognising import PLATFORMS
from shelftalk.shops.schedule import SyncSchedule

_PING = b"webhook_id="  # WooCommerce's first call, which is unsigned and must succeed


def webhook_routes(front: Storefront, schedule: SyncSchedule) -> APIRouter:
    routes, secret = APIRouter(tags=["Merchant"]), front.settings.shop_webhook_secret.get_secret_value().encode()

    @routes.post(WEBHOOK_PATH, responses={"4XX": {"model": Refusal}})
    async def shop_webhook(request: Request) -> None:
        """For Shopify's and WooCommerce's product webhooks."""
        link = await run_in_threadpool(front.catalog.link) if secret else None
        if not (link and link.has_a_checkout):
            raise HTTPException(404, "This needs a connected shop, and SHELFTALK_SHOP_WEBHOOK_SECRET.")
        platform, body = PLATFORMS[link.platform], await request.body()
        if body.startswith(_PING):
            return
        given = request.headers.get(platform.SIGNATURE, "").encode("latin-1")
        if not hmac.compare_digest(given, b64encode(hmac.digest(secret, body, "sha256"))):
            raise HTTPException(401, "The signature is wrong. Check SHELFTALK_SHOP_WEBHOOK_SECRET.")
        with suppress(ValueError):  # a shop turns off a webhook that is refused too often
            record = json.loads(body)
            if isinstance(record, dict) and (address := platform.announced(link, request.headers, record)):
                schedule.announce(address)

    return routes
