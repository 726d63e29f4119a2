"""The protocol's versions, and the profile of each. For what is served here they share their shapes."""

import re

from fastapi import HTTPException, Request
from starlette.datastructures import Headers
from starlette.types import Scope

from shelftalk.server.ucp.shapes import CART, CHECKOUT, LOOKUP, SEARCH, VERSION, Json

PROFILE = "/.well-known/ucp"
ENDPOINTS = {VERSION: "/ucp", "2026-08-25": "/ucp/2026-08-25"}
_PAGES = {SEARCH: "catalog/search", LOOKUP: "catalog/lookup", CART: "cart", CHECKOUT: "checkout"}
_MEMBER = re.compile(r'([\w*.-]+)=(?:"((?:[^"\\]|\\.)*)"|([^\s;,]*))')  # of a structured header
_LONGEST_HEADER = 2000


def _declared(scope: Scope) -> str:
    header = ",".join(Headers(scope=scope).getlist("ucp-agent"))[:_LONGEST_HEADER]
    return next((quoted or bare for name, quoted, bare in _MEMBER.findall(header) if name == "version"), "")


async def check_version(request: Request) -> None:
    if (declared := _declared(request.scope)) and declared not in ENDPOINTS:
        served = " and ".join(ENDPOINTS)
        raise HTTPException(422, f"Version {declared[:40]} is not supported. This business supports {served}.")


def in_version(body: Json, scope: Scope) -> Json:
    """A response, marked with the version that the agent declared, or else with that of its endpoint."""
    version = _declared(scope)
    if version not in ENDPOINTS:
        version = next((own for own in ENDPOINTS if scope["path"].startswith(f"/ucp/{own}/")), VERSION)
    ucp = body["ucp"] | {"version": version}
    if "capabilities" in ucp:
        ucp["capabilities"] = {name: [{"version": version}] for name in ucp["capabilities"]}
    return body | {"ucp": ucp}


def profile(home: str, version: str) -> Json:
    """The first version's is at the well-known address, where its clients expect it, and leads to the others."""
    site = f"https://ucp.dev/{version}"
    pages = f"{site}/specification" if version == VERSION else f"{site}/specification/shopping"
    service = {
        "version": version,
        "spec": f"{site}/specification/overview",
        "schema": f"{site}/services/shopping/rest.openapi.json",
        "transport": "rest",
        "endpoint": home + ENDPOINTS[version],
    }
    capabilities = {
        name: [
            {
                "version": version,
                "spec": f"{pages}/{page}",
                "schema": f"{site}/schemas/shopping/{page.replace('/', '_')}.json",
            }
        ]
        for name, page in _PAGES.items()
    }
    services = {"dev.ucp.shopping": [service]}
    ucp: Json = {"version": version, "services": services, "capabilities": capabilities, "payment_handlers": {}}
    if version == VERSION:
        ucp["supported_versions"] = {own: f"{home}{PROFILE}/{own}" for own in ENDPOINTS if own != VERSION}
    return {"ucp": ucp}
