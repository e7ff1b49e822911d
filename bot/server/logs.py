"""The server's log, which holds no token and no message text, whichever library writes to it."""

import logging
import re
import traceback

from ..failures import cause

SECRETS = re.compile(r"(xox[a-z]|xapp)[-.][\w.-]+|ticket=[\w-]+")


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
