"""Settings, from `TAGYOSE_*` variables or a `.env` file. docs/settings.md describes each."""

import re
import unicodedata
from datetime import time
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from pydantic import (
    BeforeValidator,
    DirectoryPath,
    Field,
    FilePath,
    HttpUrl,
    SecretStr,
    ValidationError,
    ValidationInfo,
    WebsocketUrl,
    field_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from ..core.errors import UserError
from ..core.text.printable import is_utf8
from ..core.text.tags import tag_key
from ..core.text.tokenizer import Engine, best_engine
from .social.addresses import parse_tokens


def _items(value: Any) -> Any:
    return re.findall(r"[^\s,、，;]+", value) if isinstance(value, str) else value


def _tokens(value: Any) -> Any:
    return parse_tokens(value) if isinstance(value, str) else value


def _lowered(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _weekday(value: Any) -> int:
    """Names only: people and programs disagree about which day is 0 or 1."""
    name = unicodedata.normalize("NFKC", str(value)).strip().lower()
    for number, spellings in enumerate(_WEEKDAYS):
        if re.fullmatch(rf"({spellings})(days?|曜日?|\.)?", name):
            return number
    raise ValueError("give a day's name, such as Monday or 月曜日")


def _time_of_day(value: Any) -> time:
    text = unicodedata.normalize("NFKC", str(value)).strip().lower()
    found = re.fullmatch(r"(\d\d?)(?:[:.時](\d\d)?分?(?::(\d\d))?)? ?([ap]m)?", text)
    if not found:
        raise ValueError("give a time of day, such as 09:00")
    hour, minute, second = (int(part or 0) for part in found.groups()[:3])
    return time(hour % 12 + 12 * (found[4] == "pm") if found[4] else hour, minute, second)


_WEEKDAYS = (
    "mon|月",
    "tues?|火",
    "wed(nes)?|水",
    "thu(rs?)?|木",
    "fri|金",
    "sat(ur)?|土",
    "sun|日",
)
Lowered = BeforeValidator(_lowered)
UserIds = Annotated[frozenset[str], NoDecode, BeforeValidator(_items)]
Tags = Annotated[frozenset[str], NoDecode, BeforeValidator(lambda v: set(map(tag_key, _items(v))))]


_PATHS = ("db", "dictionary", "lexicon", "weights", "watch_dir")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="TAGYOSE_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        populate_by_name=True,
    )

    db: Path = Path("tagyose.db")
    timezone: ZoneInfo = ZoneInfo("UTC")
    language: Annotated[Literal["en", "ja"], Lowered] = "en"
    catch_alls: Tags = frozenset()
    analyser: Annotated[Engine, Lowered] = Field(default_factory=best_engine)
    dictionary: FilePath | None = None
    lexicon: FilePath | DirectoryPath | None = None
    shipped_lexicon: bool = True
    weights: DirectoryPath | None = None
    watch_dir: Path | None = None

    curators: UserIds = frozenset()
    names: Annotated[Literal["members", "curators", "nobody"], Lowered] = "members"
    sensitive_tags: Tags = frozenset()
    retention_days: int | None = Field(None, gt=0)

    digest_channel: str | None = None
    digest_day: Annotated[int, BeforeValidator(_weekday)] = Field(0, validate_default=False)
    digest_time: Annotated[time, BeforeValidator(_time_of_day)] = time(9)
    calls_per_minute: float = Field(50, gt=0)  # Slack's Tier 3, which history and replies are in

    follow_seconds: float = Field(60, ge=1)
    follow_backfill: int = Field(2000, gt=0)
    follow_tokens: Annotated[dict[str, SecretStr], NoDecode, BeforeValidator(_tokens)] = Field(
        default_factory=dict
    )
    bluesky_jetstream_url: WebsocketUrl = WebsocketUrl(
        "wss://jetstream2.us-east.bsky.network/subscribe"
    )
    bluesky_api_url: HttpUrl = HttpUrl("https://public.api.bsky.app")

    slack_bot_token: SecretStr | None = Field(None, validation_alias="SLACK_BOT_TOKEN")
    slack_app_token: SecretStr | None = Field(None, validation_alias="SLACK_APP_TOKEN")
    slack_signing_secret: SecretStr | None = Field(None, validation_alias="SLACK_SIGNING_SECRET")
    slack_api_url: str = Field("https://slack.com/api/", validation_alias="SLACK_API_URL")

    @field_validator("*", mode="before")
    @classmethod
    def _require_utf8(cls, value: Any, info: ValidationInfo) -> Any:
        """Only a path may hold any bytes."""
        if isinstance(value, str) and info.field_name not in _PATHS and not is_utf8(value):
            raise ValueError("it is not UTF-8")
        return value


def load_settings(**overrides: Any) -> Settings:
    try:
        return Settings(**overrides)
    except UnicodeDecodeError:
        raise UserError("errors.bad_env_file") from None
    except ValidationError as invalid:
        first = invalid.errors()[0]
        name = str(first["loc"][0]).upper()
        name = name if name.startswith("SLACK_") else f"TAGYOSE_{name}"
        raise UserError("errors.bad_setting", name=name, reason=first["msg"]) from None
