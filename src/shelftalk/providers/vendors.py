"""The providers. To add one, give it an entry in `VENDORS`. No other module imports their libraries."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel
from pydantic import SecretStr

from shelftalk.providers.openai_models import effort_for, family, needs_responses
from shelftalk.settings import Settings

BATCH_EMBEDDING_S = 120
_OPENAIS_OWN = re.compile(r"https://([\w-]+\.)?api\.openai\.com(:443)?(/|$)", re.IGNORECASE)

Role = Literal["document", "query"]
Embed = Callable[[list[str]], list[list[float]]]
_GEMINI_PREFIXES: dict[Role, str] = {"document": "title: none | text: ", "query": "task: search result | query: "}


@dataclass(frozen=True)
class Vendor:
    """Each function takes a model's name and the key, imports its library, and turns the client's own retries off."""

    key_variable: str
    chat: Callable[[str, SecretStr, Settings], BaseChatModel]
    embeddings: Callable[[str, SecretStr], Embeddings] | None = None
    retrieval: Callable[[str, SecretStr, Role], Embed] | None = None  # if it embeds documents and queries differently

    def key(self) -> SecretStr | None:
        key = os.environ.get(self.key_variable, "").strip()
        return SecretStr(key) if key and key.isascii() else None


def _openai(name: str, key: SecretStr, settings: Settings) -> BaseChatModel:
    from langchain_openai import ChatOpenAI

    address = os.environ.get("OPENAI_BASE_URL") or None
    # Another server may lack the Responses API, and refuse any field that it does not know.
    is_openai = not address or settings.openai_gateway or bool(_OPENAIS_OWN.match(address))
    responds = is_openai and needs_responses(name)
    effort: str | None = settings.reasoning_effort
    if is_openai:
        profile = ChatOpenAI(model=family(name), api_key=key).profile or {}
        effort = effort_for(name, settings.reasoning_effort, profile.get("reasoning_effort_levels", ()))
    return ChatOpenAI(
        model=name,
        api_key=key,
        base_url=address,
        use_responses_api=responds,
        reasoning_effort=effort,
        include=["reasoning.encrypted_content"] if responds else None,  # to send back, as nothing is stored
        store=False if is_openai else None,  # or the Responses API keeps the shopper's words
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
        temperature=None,  # or the client sends its own, which harms Gemini 3, under any name that hides the version
        max_retries=1,  # this client counts attempts
        timeout=max(10, settings.call_timeout_s + 1),  # the API refuses a deadline under 10 s
        max_tokens=settings.max_output_tokens,
    )


def _gemini_embeddings(name: str, key: SecretStr) -> Embeddings:
    """For a store whose vectors were made with the similarity task."""
    from langchain_google_genai import GoogleGenerativeAIEmbeddings

    return GoogleGenerativeAIEmbeddings(model=name, api_key=key, task_type="SEMANTIC_SIMILARITY")


def _gemini_retrieval(name: str, key: SecretStr, role: Role) -> Embed:
    from langchain_google_genai import GoogleGenerativeAIEmbeddings

    client = GoogleGenerativeAIEmbeddings(model=name, api_key=key)
    if not re.search(r"gemini-embedding-[2-9]", name):
        return partial(client.embed_documents, task_type=f"RETRIEVAL_{role.upper()}")

    def embed(texts: list[str]) -> list[list[float]]:
        """These models read their task from the text and take no task type, which `embed_documents` always sends."""
        contents = [{"parts": [{"text": _GEMINI_PREFIXES[role] + text}]} for text in texts]
        return [own.values for own in client.client.models.embed_content(model=name, contents=contents).embeddings]

    return embed


VENDORS = {
    "openai": Vendor("OPENAI_API_KEY", _openai, _openai_embeddings),
    "google_genai": Vendor("GOOGLE_API_KEY", _gemini, _gemini_embeddings, _gemini_retrieval),
}
KEYS = {prefix: vendor.key_variable for prefix, vendor in VENDORS.items()}
