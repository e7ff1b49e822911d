"""Logging that holds no token and no message text, whichever library writes to it."""

import logging
import re
import sqlite3
import traceback

from ..core.errors import UserError

SECRETS = re.compile(r"(xox[a-z]|xapp)[-.][\w.-]+|ticket=[\w-]+")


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


class RedactingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        text = record.getMessage()
        if record.exc_info and (error := record.exc_info[1]):
            # Libraries put the exception's own message in theirs, and it may quote a post.
            text = f"{cause(error)}\n{''.join(traceback.format_tb(error.__traceback__))}".rstrip()
        when = self.formatTime(record, "%Y-%m-%dT%H:%M:%S%z")
        return SECRETS.sub("[secret]", f"{when} {record.levelname} {record.name}: {text}")


def start_logging() -> None:
    """To stderr. Only tagyose itself is heard below the level of warnings."""
    handler = logging.StreamHandler()
    handler.setFormatter(RedactingFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("tagyose").setLevel(logging.INFO)
