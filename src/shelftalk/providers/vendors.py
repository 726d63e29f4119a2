"""The providers. To add one, give it an entry in `VENDORS`. No other module imports their libraries."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass

from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel
from pydantic import SecretStr

from shelftalk.settings import Settings

BATCH_EMBEDDING_S = 120


@dataclass(frozen=True)
class Vendor:
    """Each function takes a model's name and the key, imports its library, and turns the client's own retries off."""

    key_variable: str
    chat: Callable[[str, SecretStr, Settings], BaseChatModel]
    embeddings: Callable[[str, SecretStr], Embeddings] | None = None

    def key(self) -> SecretStr | None:
        key = os.environ.get(self.key_variable, "").strip()
        return SecretStr(key) if key and key.isascii() else None


def _openai(name: str, key: SecretStr, settings: Settings) -> BaseChatModel:
    from langchain_openai import ChatOpenAI

    address = os.environ.get("OPENAI_BASE_URL") or None
    # These are not on Chat Completions, or refuse tools there while they reason, as they do by default.
    needs_responses = not address and bool(re.match(r"gpt-(5\.[5-9]|[6-9]|5[.\d]*-pro)|.*codex", name))
    return ChatOpenAI(
        model=name,
        api_key=key,
        base_url=address,
        use_responses_api=needs_responses,  # another server may lack it
        include=["reasoning.encrypted_content"] if needs_responses else None,  # to send back, as nothing is stored
        store=None if address else False,  # or the Responses API keeps the shopper's words
        max_retries=0,
        timeout=settings.call_timeout_s + 1,
        max_completion_tokens=settings.max_output_tokens,
    )


def _openai_embeddings(name: str, key: SecretStr) -> Embeddings:
    from langchain_openai import OpenAIEmbeddings

    # Left on, that check sends token ids, which only OpenAI's own server reads.
    return OpenAIEmbeddings(
        model=name, api_key=key, check_embedding_ctx_length=False, max_retries=0, timeout=BATCH_EMBEDDING_S
    )


def _gemini(name: str, key: SecretStr, settings: Settings) -> BaseChatModel:
    from langchain_google_genai import ChatGoogleGenerativeAI

    return ChatGoogleGenerativeAI(
        model=name,
        api_key=key,
        base_url=os.environ.get("GOOGLE_GEMINI_BASE_URL") or None,
        max_retries=1,  # this client counts attempts
        timeout=max(10, settings.call_timeout_s + 1),  # the API refuses a deadline under 10 s
        max_tokens=settings.max_output_tokens,
    )


def _gemini_embeddings(name: str, key: SecretStr) -> Embeddings:
    from langchain_google_genai import GoogleGenerativeAIEmbeddings

    return GoogleGenerativeAIEmbeddings(model=name, api_key=key, task_type="SEMANTIC_SIMILARITY")


VENDORS = {
    "openai": Vendor("OPENAI_API_KEY", _openai, _openai_embeddings),
    "google_genai": Vendor("GOOGLE_API_KEY", _gemini, _gemini_embeddings),
}
KEYS = {prefix: vendor.key_variable for prefix, vendor in VENDORS.items()}
