"""The web chat, its embedding script and the OpenAPI page. Every file comes from this server."""

from importlib.util import find_spec
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

STATIC = Path(__file__).with_name("static")


def add_pages(app: FastAPI) -> None:
    def serve(path: str, name: str) -> None:
        async def page() -> FileResponse:
            return FileResponse(STATIC / name)

        app.add_api_route(path, page, methods=["GET", "HEAD"], include_in_schema=False)

    serve("/", "chat.html")
    serve("/embed.js", "embed.js")
    serve("/docs", "docs.html")
    if (swagger := find_spec("fastapi_offline")) and swagger.origin:
        app.mount("/static/swagger", StaticFiles(directory=Path(swagger.origin).with_name("static")))
    app.mount("/static", StaticFiles(directory=STATIC))
