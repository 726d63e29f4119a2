"""What an operator can set, by argument or by `SHELFTALK_*` environment variable."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from shelftalk.errors import SettingsError, first_fault


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SHELFTALK_", env_ignore_empty=True, frozen=True)

    store: Path | None = None
    home: Path | None = None
    model: str = "none"
    fallback_model: str = "none"
    embeddings: str | None = None
    interpreter: Literal["rules-first", "model"] = "rules-first"
    deadline_s: float = Field(default=30, gt=0, le=86_400)
    timeout_s: float | None = Field(default=None, gt=0, le=86_400)
    max_output_tokens: int = Field(default=2000, gt=0)  # a reasoning model's thoughts count too
    webhook_secret: SecretStr = SecretStr("")
    log_level: Literal["error", "warning", "info"] = "warning"

    @property
    def call_timeout_s(self) -> float:
        """Half the deadline unless set, which leaves time for a retry or for the second model."""
        return self.timeout_s or self.deadline_s / 2


def load_settings(**arguments: Any) -> Settings:
    """The environment's settings, overridden by each argument that is not None."""
    try:
        return Settings(**{name: value for name, value in arguments.items() if value is not None})
    except ValidationError as error:
        raise SettingsError(f"Bad setting {first_fault(error)}. Check the SHELFTALK_* variables.") from error
