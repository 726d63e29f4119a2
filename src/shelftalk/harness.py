"""`Agent`: the assistant, as conversational-search benchmarks call it."""

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

from shelftalk.app import Assistant
from shelftalk.errors import RequestError
from shelftalk.providers import ModelChoice
from shelftalk.state.turn import LARGEST_LIMIT, LONGEST_MESSAGE, ShopperProfile
from shelftalk.store import Location, import_catalog, temporary_store

ASKABLE = ("category", "material", "color", "size", "style", "brand", "budget", "feature", "use_case")
_RENAMED = {"price": "budget", "fit": "style"}


class Agent:
    """`catalog` is a store's folder, or a catalog file, which is imported into a temporary store without vectors."""

    def __init__(self, catalog: Location | None = None, *, model: ModelChoice | None = None) -> None:
        with ExitStack() as stack:
            store = catalog
            if catalog and Path(catalog).is_file():
                store = stack.enter_context(temporary_store())
                import_catalog(catalog, store, keep_unpriced=True, keep_free=True, vectors=False)
            self._assistant = stack.enter_context(Assistant(store, model=model, recording=False))
            self._opened = stack.pop_all()
        self._sessions: dict[str, tuple[str, ShopperProfile]] = {}

    def reset(self, session_id: str, user_profile: Mapping[str, Any] | None = None) -> None:
        """Start a session afresh. Of the profile, `preference_tags`, `likes` and `dislikes` are used."""

        def tastes(*keys: str) -> tuple[str, ...]:
            lists = ((user_profile or {}).get(key) or () for key in keys)
            return tuple(str(text)[:100] for own in lists for text in ([own] if isinstance(own, str) else own))[:30]

        profile = ShopperProfile(likes=tastes("preference_tags", "likes"), dislikes=tastes("dislikes"))
        self._sessions[session_id] = f"harness-{uuid4().hex}", profile

    def respond(self, session_id: str, user_message: str, turn: int = 1, top_k: int = 10) -> dict[str, Any]:
        """The thread counts its own turns, so `turn` is not used."""
        if session_id not in self._sessions:
            raise RequestError(f"There is no session {session_id!r}. Call reset first.")
        thread, profile = self._sessions[session_id]
        message, limit = user_message[:LONGEST_MESSAGE], min(top_k, LARGEST_LIMIT)
        answer = self._assistant.send(message, thread, limit=limit, profile=profile)
        asked = self._assistant.concept_of(answer.question.attribute) if answer.question else None
        asked = _RENAMED.get(asked, asked) if asked else None
        usage = answer.usage
        return {
            "message": answer.reply,
            "ask_attribute": asked if asked is None or asked in ASKABLE else "other",
            "recommendations": [{"parent_asin": card.id} for card in answer.products],
            "usage": {"prompt_tokens": usage.input_tokens, "completion_tokens": usage.output_tokens},
        }

    def close(self) -> None:
        self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
