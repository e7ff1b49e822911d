"""The tables of `tagyose evaluate`."""

from collections.abc import Mapping

from ...core.problems import UserError
from ..evaluate import Results
from .language import Language
from .reply import Heading, Note, Paragraph, Part, Reply, Table


def render(
    results: Mapping[str, Results], skipped: Mapping[str, UserError], language: Language
) -> Reply:
    parts: list[Part] = []
    for task, methods in results.items():
        header = [language.text("evaluate.method"), *next(iter(methods.values()))]
        rows = [[method, *map(_figure, scores.values())] for method, scores in methods.items()]
        parts += [
            Heading(language.text(f"evaluate.{task}")),
            Table(header, rows),
            Note(language.line(f"evaluate.{task}_note")),
        ]
    for task, problem in skipped.items():
        parts += [Heading(language.text(f"evaluate.{task}")), Paragraph(language.describe(problem))]
    return Reply(parts)


def _figure(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:.3f}"
