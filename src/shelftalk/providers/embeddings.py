"""A provider's embeddings, in batches and with retries."""

from collections.abc import Callable
from functools import partial
from time import monotonic

from tenacity import (
    Retrying,
    retry_if_exception,
    stop_after_attempt,
    stop_before_delay,
)

from shelftalk.errors import EmbeddingError
from shelftalk.providers.failures import MOST_ATTEMPTS, backoff, explained, is_passing, within
from shelftalk.providers.vendors import BATCH_EMBEDDING_S, VENDORS

QUERY_EMBEDDING_S = 5
MOST_TEXTS = 100  # in one request: Gemini takes no more, and a retry repeats no more


def open_embeddings(provider: str, name: str) -> Callable[[list[str]], list[list[float]]]:
    """A provider's embeddings. Its own words stay out of the error, since they can echo a key."""
    vendor, model = VENDORS[provider], f"{provider}:{name}"
    if not vendor.embeddings:
        raise EmbeddingError(f"{provider} has no embeddings")
    if not (key := vendor.key()):
        raise EmbeddingError(f"{model} needs a key in {vendor.key_variable}")
    client = vendor.embeddings(name, key)

    def request(texts: list[str], seconds: float) -> list[list[float]]:
        stop, ends_at = stop_after_attempt(MOST_ATTEMPTS) | stop_before_delay(seconds), monotonic() + seconds
        retrying = Retrying(retry=retry_if_exception(is_passing), wait=backoff, stop=stop, reraise=True)
        try:
            vectors = retrying(lambda: within(ends_at - monotonic(), partial(client.embed_documents, texts)))
        except TimeoutError:
            raise EmbeddingError(f"{model} did not answer in {seconds} s") from None
        except Exception as error:  # noqa: BLE001  # whatever a client raises, search goes on by words
            raise EmbeddingError(explained(error, model, vendor.key_variable).removesuffix(".")) from None
        if len(vectors) != len(texts):
            raise EmbeddingError(f"{model} gave {len(vectors)} vectors for {len(texts)} texts")
        return vectors

    def embed(texts: list[str]) -> list[list[float]]:
        seconds = QUERY_EMBEDDING_S if len(texts) == 1 else BATCH_EMBEDDING_S
        batches = (texts[at : at + MOST_TEXTS] for at in range(0, len(texts), MOST_TEXTS))
        return [vector for batch in batches for vector in request(batch, seconds)]

    return embed
