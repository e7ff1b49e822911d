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

DRAFTS = {
    "en": "Great keynote on free threading, slides are up",
    "ja": "今週の変身シーン、作画がすごかった。妖精もかわいい",
}
EVENTS = {"en": "#HarborConf", "ja": "#プリキュア"}
TAGS = {"en": ["#HarborConf", "#giants"], "ja": ["#巨人"]}  # The only rivals post in Japanese.


def fill(workspace: Workspace, progress: Progress = no_progress) -> int:
    """Store the posts and train on them. Returns how many there are."""
    saved = writer.save(workspace.store, map(read_row, made_up_posts(workspace.settings.language)))
    training.train(workspace, progress)
    return saved.stored


def answers(workspace: Workspace) -> Iterator[tuple[str, Reply]]:
    """Each command as it would be typed in Slack, with its answer. The user's language leads."""
    requester = privacy.operator(workspace.settings)
    language = requester.language
    event = EVENTS[language.code]
    for draft in dict.fromkeys([DRAFTS[language.code], *DRAFTS.values()]):
        yield f"/suggest-tags {draft}", suggest_wording.render(suggest(workspace, draft), language)
    people = attendance(workspace, requester, find_event(workspace, requester, event))
    yield f"/who-attended {event}", attendance_wording.render(people, language)
    for tag in TAGS[language.code]:
        found = related(workspace, tag, guesses=False)
        cards = [tag_summary(workspace, found.tag)]
        reply = relations_wording.render(found, cards, language, curator=False)
        yield f"/related-tags {tag}", reply
    yield "/tagyose digest", digest_wording.render(digest.latest(workspace), language)
