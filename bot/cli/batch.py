"""`--batch`: one line of JSON out for each line in, whatever is wrong with the others."""

import sys
from collections.abc import Callable, Mapping
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ...core.errors import UserError
from ..replies.i18n import Language
from .terminal import print_json


class Question(BaseModel):
    """A line in. Each command adds its fields."""

    model_config = ConfigDict(coerce_numbers_to_str=True)


Q = TypeVar("Q", bound=Question)
Moment = Annotated[
    datetime, Field(ge=datetime(1971, 1, 1, tzinfo=UTC), lt=datetime(9000, 1, 1, tzinfo=UTC))
]


def seconds(moment: datetime | None, zone: tzinfo) -> float | None:
    """A time that names no zone is in the configured one."""
    return moment and moment.replace(tzinfo=moment.tzinfo or zone).timestamp()


def answer_batch(
    file: Path,
    form: type[Q],
    answer: Callable[[Q], Mapping[str, Any]],
    empty: Mapping[str, Any],
    language: Language,
) -> None:
    """A line that cannot be answered, or is not UTF-8, gets `empty` and an `error` field."""
    source = sys.stdin.fileno() if str(file) == "-" else file
    with open(source, encoding="utf-8-sig", errors="surrogateescape") as lines:  # noqa: PTH123
        for number, line in enumerate(lines, 1):
            if line.strip():
                try:
                    print_json(answer(_parsed(form, line, number)))
                except UserError as problem:
                    error = language.text(problem.key, **problem.fields)
                    print_json({**empty, "error": error})


def _parsed(form: type[Q], line: str, number: int) -> Q:
    try:
        return form.model_validate_json(line)
    except ValidationError as invalid:
        raise UserError("errors.bad_batch_line", line=number, reason=_reason(invalid)) from None


def validated(form: type[Q], **options: object) -> Q:
    """The same question, from a command's options."""
    try:
        return form.model_validate(options)
    except ValidationError as invalid:
        raise UserError("errors.bad_option", reason=_reason(invalid)) from None


def _reason(invalid: ValidationError) -> str:
    first = invalid.errors()[0]
    return ": ".join([*map(str, first["loc"]), first["msg"]])
