"""The demo: made-up posts through the real pipeline, and what each command then answers."""

from collections.abc import Iterator

from ...storage.imports.native import read_row
from ...storage.posts import writer
from .. import privacy
from ..progress import Progress, no_progress
from ..replies import attendance as attendance_wording
from ..replies import digest as digest_wording
from ..replies import relations as relations_wording
from ..replies import suggest as suggest_wording
from ..replies.parts import Reply
from ..services import digest, training
from ..services.attendance import attendance
from ..services.events import find_event
from ..services.relations import related
from ..services.suggest import suggest
from ..services.tag_summary import tag_summary
from ..workspace import Workspace
from .posts import made_up_posts

DRAFTS = (
    "今週の変身シーン、作画がすごかった。妖精もかわいい",
    "Great keynote on free threading, slides are up",
)
EVENT, TAG = "#HarborConf", "#giants"


def fill(workspace: Workspace, progress: Progress = no_progress) -> int:
    """Store the posts and train on them. Returns how many there are."""
    saved = writer.save(workspace.store, map(read_row, made_up_posts()))
    training.train(workspace, progress)
    return saved.stored


def answers(workspace: Workspace) -> Iterator[tuple[str, Reply]]:
    """Each command as it would be typed in Slack, with its answer."""
    requester = privacy.operator(workspace.settings)
    language = requester.language
    for draft in DRAFTS:
        yield f"/suggest-tags {draft}", suggest_wording.render(suggest(workspace, draft), language)
    people = attendance(workspace, requester, find_event(workspace, requester, EVENT))
    yield f"/who-attended {EVENT}", attendance_wording.render(people, language)
    found = related(workspace, TAG, guesses=False)
    cards = [tag_summary(workspace, found.tag)]
    yield f"/related-tags {TAG}", relations_wording.render(found, cards, language, curator=False)
    yield "/tagyose digest", digest_wording.render(digest.latest(workspace), language)
