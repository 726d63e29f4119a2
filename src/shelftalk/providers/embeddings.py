"""A provider's embeddings, in batches and with retries.

Where a provider embeds documents and queries differently, the role ends the model's name, as in `NAME#document`.
Stored vectors are filed under that whole name, so those of different tasks are never mixed.
"""

from functools import partial
from time import monotonic

from pydantic import SecretStr
from tenacity import (
    Retrying,
    retry_if_exception,
    stop_after_attempt,
    stop_before_delay,
)

from shelftalk.errors import EmbeddingError
from shelftalk.providers.failures import MOST_ATTEMPTS, backoff, explained, is_passing, within
from shelftalk.providers.vendors import BATCH_EMBEDDING_S, VENDORS, Embed, Vendor

QUERY_EMBEDDING_S = 5
MOST_TEXTS = 100  # in one request: Gemini takes no more, and a retry repeats no more
_DOCUMENT, _QUERY = "#document", "#query"


def for_documents(model: str) -> str:
    """What new vectors are made with."""
    vendor = VENDORS.get(model.partition(":")[0])
    return model.removesuffix(_DOCUMENT) + _DOCUMENT if vendor and vendor.retrieval else model


def for_queries(model: str) -> str:
    """What searches the vectors that were made with this."""
    vendor = VENDORS.get(model.partition(":")[0])
    is_retrieval = vendor and vendor.retrieval and model.endswith(_DOCUMENT)
    return model.removesuffix(_DOCUMENT) + _QUERY if is_retrieval else model


def open_embeddings(provider: str, name: str) -> Embed:
    """A provider's embeddings. Its own words stay out of the error, since they can echo a key."""
    vendor, model = VENDORS[provider], f"{provider}:{name}".removesuffix(_DOCUMENT).removesuffix(_QUERY)
    if not (key := vendor.key()):
        raise EmbeddingError(f"{model} needs a key in {vendor.key_variable}")
    if not (client := _client(vendor, name, key)):
        raise EmbeddingError(f"{provider} has no embeddings")

    def request(texts: list[str], seconds: float) -> list[list[float]]:
        stop, ends_at = stop_after_attempt(MOST_ATTEMPTS) | stop_before_delay(seconds), monotonic() + seconds
        retrying = Retrying(retry=retry_if_exception(is_passing), wait=backoff, stop=stop, reraise=True)
        try:
            vectors = retrying(lambda: within(ends_at - monotonic(), partial(client, texts)))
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


def _client(vendor: Vendor, name: str, key: SecretStr) -> Embed | None:
    if vendor.retrieval and name.endswith(_DOCUMENT):
        return vendor.retrieval(name.removesuffix(_DOCUMENT), key, "document")
    if vendor.retrieval and name.endswith(_QUERY):
        return vendor.retrieval(name.removesuffix(_QUERY), key, "query")
    return vendor.embeddings(name, key).embed_documents if vendor.embeddings else None
