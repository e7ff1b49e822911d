"""The tables of `tagyose evaluate`."""

from collections.abc import Mapping

from ...core.errors import UserError
from ..services.evaluation import Results
from .i18n import Language
from .parts import Heading, Note, Paragraph, Part, Reply, Table


def render(
    results: Mapping[str, Results], skipped: Mapping[str, UserError], language: Language
) -> Reply:
    parts: list[Part] = []
    for task, methods in results.items():
        header = [language.text("evaluation.method"), *next(iter(methods.values()))]
        rows = [[method, *map(_figure, scores.values())] for method, scores in methods.items()]
        parts += [
            Heading(language.text(f"evaluation.{task}")),
            Table(header, rows),
            Note(language.line(f"evaluation.{task}_note")),
        ]
    for task, problem in skipped.items():
        parts += [
            Heading(language.text(f"evaluation.{task}")),
            Paragraph(language.describe(problem)),
        ]
    return Reply(parts)


def _figure(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:.3f}"
