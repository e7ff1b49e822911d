"""`tagyose related`."""

from enum import StrEnum
from typing import Annotated, Any

import typer

from ...core.errors import UserError
from ..replies import relations as replies
from ..replies.i18n import Language
from ..replies.parts import plain
from ..replies.relations import reason
from ..services import paper_methods
from ..services.relations import Related, look_up, related
from ..services.tag_summary import tag_summaries
from .batch import Question, answer_batch
from .options import AsJson, Batch, open_workspace
from .terminal import print_json, show

commands = typer.Typer()


class Method(StrEnum):
    DEFAULT = "default"
    PAPER = "paper"


class Pair(Question):
    tag: str
    other: str | None = None


@commands.command("related")
def related_command(
    tag: Annotated[str | None, typer.Argument(help="Without #, or quoted.")] = None,
    other: Annotated[str | None, typer.Argument(help="Explain how the two relate.")] = None,
    method: Annotated[
        Method, typer.Option(help="paper is Kimura and Miyamori's decision tree.")
    ] = Method.DEFAULT,
    guesses: Annotated[
        bool, typer.Option("--guesses", help="Also show what is doubtful, as curators see it.")
    ] = False,
    as_json: AsJson = False,
    batch: Batch = None,
) -> None:
    """Show a tag's synonyms, rivals and relevant tags."""
    workspace, language = open_workspace()
    ask = related if method is Method.DEFAULT else paper_methods.related

    def answer(pair: Pair) -> dict[str, Any]:
        return _as_json(ask(workspace, pair.tag, pair.other), language)

    if batch:
        answer_batch(batch, Pair, answer, {"related": [], "cluster": []}, language)
    elif tag is None:
        raise UserError("errors.no_tag")
    elif as_json:
        print_json(answer(Pair(tag=tag, other=other)))
    else:
        if method is Method.DEFAULT:
            result = look_up(workspace, [tag] if other is None else [tag, other], guesses)
        else:
            result = ask(workspace, tag, other)
        show(replies.render(result, tag_summaries(workspace, result.asked), language, guesses))


def _as_json(result: Related, language: Language) -> dict[str, Any]:
    entries = [
        {
            "tag": entry.spelling,
            "relation": entry.relation,
            "confidence": round(entry.confidence or 0, 3),
            "firm": bool(entry.firm),
            "reasons": [plain(reason(each, language)) for each in entry.reasons],
        }
        for entry in result.entries
    ]
    return {
        "tag": result.spelling,
        "related": entries,
        "cluster": result.cluster,
        "young": result.untrained,
        "too_few_posts": result.too_few_posts,
    }
