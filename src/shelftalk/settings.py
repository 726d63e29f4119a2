"""What an operator can set, by argument or by `SHELFTALK_*` environment variable."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from shelftalk.errors import SettingsError, first_fault


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SHELFTALK_", env_ignore_empty=True, frozen=True)

    store: Path | None = None
    home: Path | None = None
    model: str = "none"


def load_settings(**arguments: Any) -> Settings:
    """The environment's settings, overridden by each argument that is not None."""
    try:
        return Settings(**{name: value for name, value in arguments.items() if value is not None})
    except ValidationError as error:
        raise SettingsError(f"Bad setting {first_fault(error)}. Check the SHELFTALK_* variables.") from error
