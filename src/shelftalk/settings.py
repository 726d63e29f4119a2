"""What an operator can set, by argument or by `SHELFTALK_*` environment variable."""

import re
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict
from pydantic_settings import SettingsError as SourceError

from shelftalk.errors import SettingsError, first_fault

SHORTEST_TOKEN = 16
SERVERS_DAILY_TOKENS = 2_000_000


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _address(url: str) -> str:
    with suppress(ValueError):  # whose own words can quote a password
        parts = urlsplit(url)
        if not url or (parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()):
            return url.rstrip("/")
    advice = " (in a password, percent-encode any of / ? # [ ])" if "@" in url else ""
    raise ValueError(f"it is not an http or https address{advice}")


def _origin(origin: str) -> str:
    if not re.fullmatch(r"\*|https?://[\w.\-\[\]:]+/?", origin, re.ASCII):
        raise ValueError(f"{origin!r} is not an origin, such as https://shop.example.com")
    return origin.rstrip("/").lower()


def _split(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]
Address = Annotated[str, AfterValidator(_address)]
Listed = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="SHELFTALK_", env_ignore_empty=True, frozen=True, hide_input_in_errors=True
    )

    store: Path | None = None
    home: Path | None = None
    model: str = "none"
    fallback_model: str = "none"
    embeddings: str | None = None
    interpreter: Literal["rules-first", "model"] = "model"
    deadline_s: float = Field(default=30, gt=0, le=86_400)
    timeout_s: float | None = Field(default=None, gt=0, le=86_400)
    max_output_tokens: int = Field(default=2000, gt=0)  # a reasoning model's thoughts count too
    reasoning_effort: Effort | None = None  # for openai: models
    openai_gateway: bool = False  # OPENAI_BASE_URL leads to OpenAI's own models
    webhook_secret: SecretStr = SecretStr("")
    log_level: Literal["error", "warning", "info"] = "warning"
    prompts: dict[Literal["understand", "write"], str] = Field(default_factory=dict)
    allowed_models: Listed = ()
    daily_tokens: int | None = Field(default=None, ge=0)
    database_url: SecretStr = SecretStr("")
    chroma_url: Address = Field(default="", repr=False)  # it may hold a password
    woocommerce_key: SecretStr = SecretStr("")
    woocommerce_secret: SecretStr = SecretStr("")
    # For `shelftalk serve`.
    sync_minutes: float = Field(default=15, ge=0, le=525_600)
    shop_webhook_secret: SecretStr = SecretStr("")
    public_url: Address = ""
    allowed_origins: Annotated[Listed, AfterValidator(lambda origins: tuple(map(_origin, origins)))] = ()
    merchant_token: SecretStr = SecretStr("")
    rate_limit: int | None = Field(default=None, ge=0)
    max_body_bytes: int = Field(default=65_536, ge=1024)
    thread_days: float = Field(default=30, gt=0, le=36_500)
    log_messages: bool = False
    record: bool = True
    allow_private_shops: bool = False

    @field_validator("database_url")
    @classmethod
    def _is_postgres(cls, url: SecretStr) -> SecretStr:
        if url and not re.match(r"postgres(ql(\+psycopg)?)?://", url.get_secret_value()):
            raise ValueError("it must start with postgresql://")
        return url

    @field_validator("merchant_token")
    @classmethod
    def _is_long(cls, token: SecretStr) -> SecretStr:
        if token and len(token) < SHORTEST_TOKEN:
            raise ValueError(f"it needs {SHORTEST_TOKEN} characters or more")
        return token

    @property
    def served_daily_tokens(self) -> int:
        """Anyone can make a server spend, so there it has a cap even when none is set."""
        return SERVERS_DAILY_TOKENS if self.daily_tokens is None else self.daily_tokens

    @property
    def call_timeout_s(self) -> float:
        """Half the deadline unless set, which leaves time for a retry or for the second model."""
        return self.timeout_s or self.deadline_s / 2


def load_settings(**arguments: Any) -> Settings:
    """The environment's settings, overridden by each argument that is not None."""
    try:
        return Settings(**{name: value for name, value in arguments.items() if value is not None})
    except (ValidationError, SourceError) as error:
        raise SettingsError(f"Bad setting {first_fault(error)}. Check the SHELFTALK_* variables.") from error
