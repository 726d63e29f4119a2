"""A store's vectors on a Chroma server, which is safe to write to while workers read.

Each model has its own collections, and one more, which is empty, says in its metadata which are published.
"""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from hashlib import blake2b
from time import monotonic
from typing import Any
from urllib.parse import urlsplit
from uuid import uuid4

from shelftalk.catalog_db.vectors import KINDS, Manifest, VectorIndex, explained
from shelftalk.errors import EmbeddingError

log = logging.getLogger("shelftalk")
FRESH_S = 10  # how long a worker may take to notice new vectors, or a server that has come back
TIMEOUT_S = 10


class ServerVectors:
    def __init__(self, url: str) -> None:
        """The URL's path, if it has one, names the store, so that several can share a server."""
        self._url = urlsplit(url)
        self._name = "-".join(filter(None, ("shelftalk", *self._url.path.split("/"))))
        self._manifest: Manifest | None = None
        self._stale_at, self._is_down = 0.0, False

    def published(self) -> Manifest | None:
        if monotonic() >= self._stale_at:
            self._stale_at = monotonic() + FRESH_S
            try:
                with explained(), closing(self._connect()) as client:
                    known = self._head(client).metadata
                self._manifest, self._is_down = Manifest.model_validate(known) if known else None, False
            except EmbeddingError as error:
                if not self._is_down:
                    log.warning("Searching by words alone, because %s. Check SHELFTALK_CHROMA_URL.", error)
                self._manifest, self._is_down = None, True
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
        with explained(), closing(self._connect()) as client:
            self._head(client).modify(metadata=manifest.model_dump())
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

    def _head(self, client: Any) -> Any:
        return client.get_or_create_collection(self._name, embedding_function=None)

    def _connect(self) -> Any:
        import chromadb  # slow to import
        import httpx
        from chromadb.config import Settings

        is_secure, host = self._url.scheme == "https", self._url.hostname or ""
        port = self._url.port or (443 if is_secure else 80)
        # Chroma's client would wait for ever on a server that hangs, and has no setting for that.
        httpx.get(f"{self._url.scheme}://{self._url.netloc}/api/v2/heartbeat", timeout=2).raise_for_status()
        client: Any = chromadb.HttpClient(host, port, is_secure, settings=Settings(anonymized_telemetry=False))
        client._server._session.timeout = TIMEOUT_S
        return client
