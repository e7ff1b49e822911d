"""What the pydantic models of posts share. A model names only the fields that are read."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator

from ...core.text.printable import is_utf8
from ..records import MAX_NAME_LENGTH, MAX_REACTIONS

_UNITS = {"k": 1e3, "千": 1e3, "万": 1e4, "m": 1e6}
_COUNT = re.compile(rf"(?P<number>\d[\d,. ]*?(?:e\+?\d\d?)?) ?(?P<unit>[{''.join(_UNITS)}]?)")
_THOUSANDS_SEPARATOR = re.compile(r"[,. ](?=\d{3}(?![\de]))")

Time = str
"""A time as the payload wrote it, for `Dates.parse`. A number is turned into its digits."""

Payload = Mapping[str, Any]


class PayloadModel(BaseModel):
    """Collectors write ids as numbers or strings, and leave a field out or set it to null."""

    model_config = ConfigDict(coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return {key: item for key, item in value.items() if item is not None}


def count_of(value: Any) -> int:
    """A count of likes as collectors write it, such as `1,204`, `1.2K` or `3万`.

    Anything else gives 0, since a post is worth keeping without its count.
    """
    if type(value) is int:
        return min(max(value, 0), MAX_REACTIONS)
    found = _COUNT.fullmatch(unicodedata.normalize("NFKC", str(value)[:30]).strip().lower())
    if found is None:
        return 0
    number, unit = found["number"], found["unit"]
    number = number.replace(",", ".") if unit else _THOUSANDS_SEPARATOR.sub("", number)
    try:
        return min(round(float(number) * _UNITS.get(unit, 1)), MAX_REACTIONS)
    except ValueError:
        return 0


def titles_of(value: Any) -> tuple[str, ...]:
    """The strings in a list of link titles, or a lone title."""
    titles = value if isinstance(value, list | tuple) else [value]
    return tuple(title for title in titles if isinstance(title, str) and title and is_utf8(title))


def part(payload: Any, *path: str) -> Any:
    """What lies at the end of a path of keys, or None. For details that no post is refused over."""
    for key in path:
        payload = payload.get(key) if isinstance(payload, Mapping) else None
    return payload


def parts(payload: Any, *path: str) -> list[Any]:
    """As `part`, for a list. It is empty if there is none."""
    found = part(payload, *path)
    return found if isinstance(found, list) else []


def id_of(value: Any) -> str | None:
    """The id of another post, such as the one replied to, if the value can be one."""
    id = str(value).strip() if type(value) in (str, int) else ""
    return id if id not in ("", "0") and len(id) <= MAX_NAME_LENGTH and is_utf8(id) else None
