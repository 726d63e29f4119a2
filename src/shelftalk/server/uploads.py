"""A request's body as a file, for whatever imports it."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from anyio import open_file
from fastapi import HTTPException, Request

from shelftalk.errors import ShelftalkError

T = TypeVar("T")
FILE_NAME = r"^\w[\w.\- ]{0,59}$"


async def with_upload(request: Request, name: str, use: Callable[[Path], Awaitable[T]]) -> T:
    """The merchant is told why it failed, which a shopper never is."""
    with TemporaryDirectory() as folder:
        async with await open_file(path := Path(folder, name), "wb") as file:
            async for chunk in request.stream():
                await file.write(chunk)
        try:
            return await use(path)
        except ShelftalkError as error:
            raise HTTPException(400, str(error).replace(f"{folder}/", "")) from error
