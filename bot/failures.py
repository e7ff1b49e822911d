"""Logging a failure without the words that caused it."""

import logging
import sqlite3
import traceback

from ..core.problems import UserError


def log_failure(log: logging.Logger, doing: str, error: BaseException) -> None:
    """Log what failed and where. An exception's own message may quote a post, so it is left out."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    log.error("Failed while %s: %s\n%s", doing, cause(error), frames.rstrip())


def cause(error: BaseException) -> str:
    """The exception's type, with the code that Slack, SQLite or the system gave for it."""
    match error:
        case UserError():
            code = error.key
        case sqlite3.Error():
            code = getattr(error, "sqlite_errorname", None)
        case OSError():
            code = error.strerror or getattr(getattr(error, "reason", None), "strerror", None)
        case _:
            data = getattr(getattr(error, "response", None), "data", None)
            code = data.get("error") if isinstance(data, dict) else None
    return type(error).__name__ + (f" ({code})" if code else "")
