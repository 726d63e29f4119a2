"""A store's vectors on a Chroma server, which is safe to write to while workers read.

Each model has its own collections, and one more, which is empty, says in its metadata which are published.
"""

import logging
import re
from base64 import b64encode
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from hashlib import blake2b
from string import punctuation
from time import monotonic
from typing import TYPE_CHECKING, Any
from urllib.parse import SplitResult, quote, unquote_to_bytes, urlsplit
from uuid import uuid4

from shelftalk.catalog_db.vectors import KINDS, Manifest, VectorIndex, explained
from shelftalk.errors import EmbeddingError

if TYPE_CHECKING:
    from httpx import Response

log = logging.getLogger("shelftalk")
FRESH_S = 10  # how long a worker may take to notice new vectors, or a server that has come back
TIMEOUT_S = 10
LONGEST_NAME = 494  # Chroma takes 512 characters, with a model's digest and a kind


class ServerVectors:
    def __init__(self, url: str) -> None:
        """The URL's path, if it has one, names the store, so that several can share a server."""
        parts = urlsplit(url)
        self._origin = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"  # errors quote it, so it has no password
        self._credentials = _credentials(parts)
        self._name = _collection_name(parts.path)
        self._kept: Any = None
        self._manifest: Manifest | None = None
        self._stale_at = 0.0
        self.fault = ""  # why the last look at the server failed

    @property
    def is_down(self) -> bool:
        return bool(self.fault)

    def published(self) -> Manifest | None:
        if monotonic() >= self._stale_at:
            self._stale_at = monotonic() + FRESH_S
            try:
                with explained():
                    known = self._head().metadata
                self._manifest, self.fault = Manifest.model_validate(known) if known else None, ""
            except EmbeddingError as error:
                if str(error) != self.fault:
                    log.warning("Searching by words alone, because %s. Check SHELFTALK_CHROMA_URL.", error)
                self._manifest, self.fault = None, str(error)
        return self._manifest

    def open(self, manifest: Manifest) -> VectorIndex:
        return VectorIndex(self._connect, self._prefix(manifest.model))

    @contextmanager
    def drafting(self, model: str, *, afresh: bool) -> Iterator[VectorIndex]:
        before = self.published()
        if afresh:
            self._drop(model)
        with closing(self.open(manifest := Manifest(folder=uuid4().hex, model=model))) as index:
            yield index
        with explained():
            self._head().modify(metadata=manifest.model_dump())
        self._stale_at = 0
        if before and before.model != model:
            self._drop(before.model)

    def _drop(self, model: str) -> None:
        from chromadb.errors import NotFoundError

        with explained(), closing(self._connect()) as client:
            for kind in KINDS:
                with suppress(NotFoundError):
                    client.delete_collection(self._prefix(model) + kind)

    def _prefix(self, model: str) -> str:
        return f"{self._name}-{blake2b(model.encode(), digest_size=4).hexdigest()}-"

    def _head(self) -> Any:
        """Through one client, since each that Chroma opens leaves a socket behind, even once it is closed."""
        if self._kept:
            self._probe()
        else:
            self._kept = self._connect()
        return self._kept.get_or_create_collection(self._name, embedding_function=None)

    def _connect(self) -> Any:
        import chromadb  # slow to import
        from chromadb.config import Settings

        self._probe()
        quiet = Settings(anonymized_telemetry=False)
        try:  # as a whole URL, since it misreads a bare host that is IPv6 or begins with "http"
            client: Any = chromadb.HttpClient(self._origin, headers=dict(self._credentials), settings=quiet)
        except Exception:  # noqa: BLE001  # it quotes the answer, which can echo the credentials
            raise EmbeddingError("the Chroma server did not open its default database to this client") from None
        client._server._session.timeout = TIMEOUT_S
        client._server._session.event_hooks = {"response": [self._check]}
        return client

    def _probe(self) -> None:
        """Chroma's client would wait for ever on a server that hangs, and has no setting for that."""
        import httpx

        try:  # not the heartbeat, which is often left open to all
            response = httpx.get(f"{self._origin}/api/v2/auth/identity", headers=self._credentials, timeout=2)
        except httpx.TransportError as error:
            raise EmbeddingError(f"the Chroma server does not answer: {type(error).__name__}") from None
        self._check(response)

    def _check(self, response: "Response") -> None:
        """Only Chroma's own errors are left to its client, since a proxy's can echo the credentials."""
        status = response.status_code
        if status in (401, 403):
            refusal = "refused the credentials in its URL" if self._credentials else "wants credentials in its URL"
            raise EmbeddingError(f"the Chroma server {refusal}: HTTP {status}")
        if not response.is_success and "chroma-trace-id" not in response.headers:
            raise EmbeddingError(f"the Chroma server's address answered HTTP {status}")


def _credentials(url: SplitResult) -> dict[str, str]:
    """`user:password@` as Basic authentication, and `:token@` in both of the headers that Chroma names for a token."""
    user, password = unquote_to_bytes(url.username or ""), unquote_to_bytes(url.password or "")
    if user:
        return {"Authorization": f"Basic {b64encode(user + b':' + password).decode()}"}
    token = quote(password, safe=punctuation)  # a header that cannot be sent would be quoted in the error
    return {"Authorization": f"Bearer {token}", "X-Chroma-Token": token} if token else {}


def _collection_name(path: str) -> str:
    """The path's own words where Chroma allows them, and otherwise their digest."""
    name = "-".join(filter(None, ("shelftalk", *path.split("/"))))
    if re.fullmatch(r"[\w.-]+[A-Za-z0-9]", name, re.ASCII) and ".." not in name and len(name) <= LONGEST_NAME:
        return name
    return f"shelftalk-{blake2b(name.encode(errors='replace'), digest_size=8).hexdigest()}"
