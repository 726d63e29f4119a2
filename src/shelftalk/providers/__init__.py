"""Language models and their providers."""

from shelftalk.providers.chat import MOST_CALLS, ModelChoice, Models, NoAnswer, Provider, TurnBudget, log, open_models
from shelftalk.providers.embeddings import for_documents, for_queries, open_embeddings
from shelftalk.providers.vendors import KEYS, VENDORS, Vendor

__all__ = [
    "KEYS",
    "MOST_CALLS",
    "VENDORS",
    "ModelChoice",
    "Models",
    "NoAnswer",
    "Provider",
    "TurnBudget",
    "Vendor",
    "for_documents",
    "for_queries",
    "log",
    "open_embeddings",
    "open_models",
]
