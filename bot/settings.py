"""Settings, from `TAGYOSE_*` variables or a `.env` file. docs/settings.md describes each."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from pydantic import BeforeValidator, DirectoryPath, Field, FilePath, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from ..core.analysis import Engine, best_engine
from ..core.problems import Problem
from ..core.tags import key


def _items(value: Any) -> Any:
    return re.findall(r"[^\s,、，;]+", value) if isinstance(value, str) else value


def _lowered(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


Lowered = BeforeValidator(_lowered)
Names = Annotated[frozenset[str], NoDecode, BeforeValidator(_items)]
Tags = Annotated[frozenset[str], NoDecode, BeforeValidator(lambda v: set(map(key, _items(v))))]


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
    weights: DirectoryPath | None = None
    watch_dir: Path | None = None

    curators: Names = frozenset()
    names: Annotated[Literal["members", "curators", "nobody"], Lowered] = "members"
    sensitive_tags: Tags = frozenset()
    retention_days: int | None = Field(None, gt=0)

    slack_bot_token: SecretStr | None = Field(None, validation_alias="SLACK_BOT_TOKEN")
    slack_app_token: SecretStr | None = Field(None, validation_alias="SLACK_APP_TOKEN")
    slack_signing_secret: SecretStr | None = Field(None, validation_alias="SLACK_SIGNING_SECRET")
    slack_api_url: str = Field("https://slack.com/api/", validation_alias="SLACK_API_URL")


def load_settings(**overrides: Any) -> Settings:
    try:
        return Settings(**overrides)
    except ValidationError as invalid:
        first = invalid.errors()[0]
        name = str(first["loc"][0]).upper()
        name = name if name.startswith("SLACK_") else f"TAGYOSE_{name}"
        raise Problem("store.bad_setting", name=name, reason=first["msg"]) from None
