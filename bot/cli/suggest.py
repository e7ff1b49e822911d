"""`tagyose suggest`."""

from typing import Annotated, Any

import typer

from ...core.errors import UserError
from ..replies.discussed import discussion_json, with_discussions
from ..replies.suggest import render
from ..services import paper_methods
from ..services.discussed import Discussion, discussed_before
from ..services.suggest import Suggestions, suggest
from .batch import Moment, Question, answer_batch, seconds
from .options import AsJson, Assignment, Batch, Method, open_workspace
from .terminal import print_json, show

commands = typer.Typer()


class DraftQuestion(Question):
    text: str
    user: str | None = None
    at: Moment | None = None


@commands.command("suggest")
def suggest_command(
    text: Annotated[list[str] | None, typer.Argument(help="The draft.", show_default=False)] = None,
    user: Annotated[str | None, typer.Option(help="Its author, whose habits then count.")] = None,
    method: Method = Assignment.DEFAULT,
    as_json: AsJson = False,
    batch: Batch = None,
) -> None:
    """Suggest tags and channels for a draft."""
    workspace, language = open_workspace()

    def answer(draft: DraftQuestion) -> Suggestions:
        at = seconds(draft.at, language.zone)
        if method is Assignment.DEFAULT:
            return suggest(workspace, draft.text, draft.user, at)
        return paper_methods.suggest(workspace, draft.text, method.value, at)

    def earlier(draft: DraftQuestion) -> list[Discussion]:
        return discussed_before(workspace, draft.text, seconds(draft.at, language.zone))

    def answer_as_json(draft: DraftQuestion) -> dict[str, Any]:
        tags = _as_json(answer(draft))
        return tags | {"discussed": [discussion_json(each, language) for each in earlier(draft)]}

    if batch:
        workspace.require_model()
        empty = {"tags": [], "clusters": [], "discussed": []}
        answer_batch(batch, DraftQuestion, answer_as_json, empty, language)
        return
    if not (draft := " ".join(text or ()).strip()):
        raise UserError("suggest.no_draft")
    asked = DraftQuestion(text=draft, user=user)
    if as_json:
        print_json(answer_as_json(asked))
    else:
        show(with_discussions(render(answer(asked), language), earlier(asked), language))


def _as_json(result: Suggestions) -> dict[str, Any]:
    return {
        "tags": [
            {"tag": tag.spelling, "confidence": round(tag.confidence, 4), "new": not tag.usage}
            for tag in result.ranked
        ],
        "clusters": [
            {
                "tags": cluster.spellings,
                "variants": [variant.spelling for variant in cluster.variants],
                "confidence": round(cluster.lead.confidence, 4),
                "people": cluster.lead.usage.people if cluster.lead.usage else 0,
                "channel": cluster.lead.is_place,
                "words": cluster.words,
            }
            for cluster in result.shown
        ],
        "sure": result.is_sure,
        "copy": result.to_copy,
        "respellings": result.respellings,
    }
