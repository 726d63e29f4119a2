"""A store's vectors, in Chroma.

Chroma's folder is not safe for one process to write while another reads. So vectors are written to a draft, which
is published whole, and a reader only ever opens a published folder.
"""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Protocol
from uuid import uuid4

import numpy as np
from filelock import FileLock, Timeout
from numpy.typing import NDArray
from pydantic import BaseModel

from shelftalk.errors import EmbeddingError

Shelved = Literal["products", "policies"]
KINDS: tuple[Shelved, ...] = ("products", "policies")
PAGE = 5000  # under Chroma's largest batch
# Half these breadths miss one in 14 of the nearest. And Chroma would leave up to 1,000 vectors out of the saved graph,
# for each reader to add anew, and a little differently.
_INDEX: Any = {"hnsw": {"space": "ip", "ef_construction": 200, "ef_search": 400, "sync_threshold": 2}}


class Manifest(BaseModel, frozen=True):
    folder: str
    model: str


def published(store: Path) -> Manifest | None:
    try:
        return Manifest.model_validate_json((store / "vectors" / "published.json").read_bytes())
    except (OSError, ValueError):
        return None


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except EmbeddingError:
        raise
    except Exception as error:  # Chroma raises its own errors, its bindings' and Python's
        raise EmbeddingError(f"the vector index cannot be used ({error})") from error


class VectorIndex:
    def __init__(self, folder: Path | Callable[[], Any], prefix: str = "") -> None:
        """In a folder, or on the server that a function connects to."""
        import chromadb  # slow to import
        from chromadb.config import Settings

        with explained():
            quiet = Settings(anonymized_telemetry=False)
            self._client: Any = folder() if callable(folder) else chromadb.PersistentClient(folder, quiet)
            self._collections: dict[str, Any] = {
                kind: self._client.get_or_create_collection(
                    prefix + kind, configuration=_INDEX, embedding_function=None
                )
                for kind in KINDS
            }

    def nearest(self, vector: NDArray[np.float32], count: int) -> dict[str, float]:
        """The ids of the nearest products, with their cosines."""
        with explained():
            found = self._collections["products"].query([vector], n_results=count, include=["distances"])
        return {own: 1 - distance for own, distance in zip(found["ids"][0], found["distances"][0], strict=True)}

    def vectors(self, kind: Shelved, ids: Sequence[str]) -> dict[str, NDArray[np.float32]]:
        """An id that has no vector yet is left out."""
        with explained():
            found = self._collections[kind].get(list(ids), include=["embeddings"])
        return dict(zip(found["ids"], found["embeddings"], strict=True))

    def digests(self, kind: Shelved) -> dict[str, str]:
        """Of the text that each vector was made from."""
        known: dict[str, str] = {}
        with explained():
            for offset in range(0, self._collections[kind].count(), PAGE):
                page = self._collections[kind].get(limit=PAGE, offset=offset, include=["metadatas"])
                known |= {own: data["digest"] for own, data in zip(page["ids"], page["metadatas"], strict=True)}
        return known

    def put(self, kind: Shelved, digests: dict[str, str], vectors: NDArray[np.float32]) -> None:
        with explained():
            self._collections[kind].upsert(list(digests), vectors, [{"digest": own} for own in digests.values()])

    def remove(self, kind: Shelved, ids: Sequence[str]) -> None:
        with explained():
            for at in range(0, len(ids), PAGE):
                self._collections[kind].delete(list(ids[at : at + PAGE]))

    def close(self) -> None:
        self._client.close()


class VectorHome(Protocol):
    def published(self) -> Manifest | None: ...

    def open(self, manifest: Manifest) -> VectorIndex: ...

    def drafting(self, model: str, *, afresh: bool) -> AbstractContextManager[VectorIndex]: ...


@dataclass(frozen=True)
class FolderVectors:
    store: Path

    def published(self) -> Manifest | None:
        return published(self.store)

    def open(self, manifest: Manifest) -> VectorIndex:
        return open_index(self.store, manifest)

    def drafting(self, model: str, *, afresh: bool) -> AbstractContextManager[VectorIndex]:
        return drafting(self.store, model, afresh=afresh)


def stored_digests(home: VectorHome) -> dict[str, str] | None:
    """Those of the published products, or None with nothing published. It raises if the index cannot be searched."""
    if not (manifest := home.published()):
        return None
    with closing(home.open(manifest)) as index:
        known = index.digests("products")
        for vector in index.vectors("products", list(known)[:1]).values() if known else ():
            index.nearest(vector, 1)
    return known


def open_index(store: Path, manifest: Manifest) -> VectorIndex:
    folder = store / "vectors" / manifest.folder
    if not (folder / "chroma.sqlite3").is_file():
        raise EmbeddingError(f"the vector index {folder} is missing")
    return VectorIndex(folder)


@contextmanager
def drafting(store: Path, model: str, *, afresh: bool = False) -> Iterator[VectorIndex]:
    """A copy of the published vectors, or the draft that was interrupted. It is published if the block ends well."""
    root = store / "vectors"
    try:
        root.mkdir(exist_ok=True)
        with FileLock(root / "lock", timeout=0):
            before = published(store)
            index = VectorIndex(draft := _draft(root, None if afresh else before, model, resume=not afresh))
            try:
                yield index
            finally:
                index.close()
            _publish(draft, model, before)
    except Timeout as error:
        raise EmbeddingError("another process is embedding this store") from error
    except OSError as error:
        raise EmbeddingError(f"{root} cannot be written ({error})") from error


def _draft(root: Path, before: Manifest | None, model: str, *, resume: bool) -> Path:
    draft, stamp = root / "draft", root / "draft" / "model.txt"
    if not (resume and stamp.is_file() and stamp.read_text(encoding="utf-8") == model):
        shutil.rmtree(draft, ignore_errors=True)
        if before and before.model == model and (root / before.folder).is_dir():
            shutil.copytree(root / before.folder, draft, ignore=shutil.ignore_patterns(stamp.name))
        draft.mkdir(exist_ok=True)
        stamp.write_text(model, encoding="utf-8")  # last, so that half a copy is never resumed
    return draft


def _publish(draft: Path, model: str, before: Manifest | None) -> None:
    root, manifest = draft.parent, Manifest(folder=uuid4().hex, model=model)
    draft.rename(root / manifest.folder)
    (root / "published.new").write_text(manifest.model_dump_json(), encoding="utf-8")
    (root / "published.new").replace(root / "published.json")
    for folder in root.iterdir():  # the one before stays, since a turn may be reading it
        if folder.is_dir() and folder.name not in (manifest.folder, before and before.folder):
            shutil.rmtree(folder, ignore_errors=True)
