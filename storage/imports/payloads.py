"""What the pydantic models of posts share. A model names only the fields that are read."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator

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
        return {key: part for key, part in value.items() if part is not None}
