"""Turns texts into unit vectors: with a small ONNX model on the CPU, or with a provider's."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from shelftalk.errors import EmbeddingError, SettingsError
from shelftalk.providers import KEYS, open_embeddings

NONE, LOCAL = "none", "local"
DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
LONGEST = 128  # tokens
BATCH = 16

Vectors = NDArray[np.float32]
Embedder = Callable[[Sequence[str]], Vectors]


def checked_choice(choice: str) -> str:
    """`local` spelled out, so that a store's vectors stay tied to the model that made them."""
    source, _, name = choice.partition(":")
    if choice not in (NONE, LOCAL) and not (name and source in (LOCAL, *KEYS)):
        hosted = " or ".join(f"{vendor}:NAME" for vendor in KEYS)
        raise SettingsError(f"Unknown embeddings {choice!r}. Use none, local, local:FOLDER, local:HUB/NAME, {hosted}.")
    if source == LOCAL and name and Path(name).is_dir():
        return f"{LOCAL}:{Path(name).resolve()}"
    return f"{LOCAL}:{DEFAULT_MODEL}" if choice == LOCAL else choice


@cache
def open_embedder(choice: str) -> Embedder:
    source, _, name = choice.partition(":")
    embed = _SentenceModel(name) if source == LOCAL else open_embeddings(source, name)

    def unit_vectors(texts: Sequence[str]) -> Vectors:
        vectors = np.asarray(embed(list(texts)), np.float32)
        return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9), np.float32)

    return unit_vectors


class _SentenceModel:
    def __init__(self, name: str) -> None:
        import onnxruntime  # slow to import, and not needed by a store without vectors
        from tokenizers import Tokenizer

        tokenizer, weights = _model_file(name, ("tokenizer.json",)), _model_file(name, WEIGHTS)
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # or idle threads slow each turn
        options.enable_cpu_mem_arena = False  # or it keeps the memory of its largest batch for good
        try:
            self._tokenizer = Tokenizer.from_file(tokenizer).compile()
            self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # neither library has a base class for its errors
            raise EmbeddingError(f"the model {name} cannot be loaded ({error})") from error

    def __call__(self, texts: list[str]) -> Vectors:
        encoded = [list(own.ids) for own in self._tokenizer.encode_batch(texts, padding=None, truncation=None)]
        clipped = [ids if len(ids) <= LONGEST else [*ids[: LONGEST - 1], ids[-1]] for ids in encoded]
        order = np.argsort([len(ids) for ids in clipped], kind="stable")  # so that little of a batch is padding
        pooled = [self._pooled([clipped[n] for n in order[at : at + BATCH]]) for at in range(0, len(order), BATCH)]
        return np.concatenate(pooled)[np.argsort(order)]

    def _pooled(self, batch: list[list[int]]) -> Vectors:
        ids = np.zeros((len(batch), max(map(len, batch))), np.int64)
        mask = np.zeros_like(ids)
        for row, own in enumerate(batch):
            ids[row, : len(own)], mask[row, : len(own)] = own, 1
        given = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, {wanted.name: given[wanted.name] for wanted in self._session.get_inputs()})[0]
        return np.asarray((tokens * mask[..., None]).sum(axis=1), np.float32)


def _model_file(name: str, candidates: Sequence[str]) -> str:
    """From a folder, the machine's cache or the Hugging Face hub, in that order."""
    if Path(name).is_dir() or Path(name).is_absolute():
        if found := next((path for file in candidates if (path := Path(name) / file).is_file()), None):
            return str(found)
        raise EmbeddingError(f"the folder {name} has no {' or '.join(candidates)}")
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import LocalEntryNotFoundError, RemoteEntryNotFoundError

    for cached in (True, False):
        for file in candidates:
            try:
                return str(hf_hub_download(name, file, local_files_only=cached))
            except Exception as error:  # the hub's client lets its transport's errors through
                if not isinstance(error, LocalEntryNotFoundError if cached else RemoteEntryNotFoundError):
                    raise EmbeddingError(f"the model {name} cannot be downloaded ({type(error).__name__})") from error
    raise EmbeddingError(f"the model {name} has no {' or '.join(candidates)}")
