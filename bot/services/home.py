"""What the Home tab shows a member: the week's topics, and what is held and inferred about them."""

import time
from dataclasses import dataclass, replace

from ...core.errors import UserError
from ...core.periods import Period
from ...storage.curation import decisions
from ...storage.posts import authors
from ...storage.records import SLACK
from ..privacy import Requester
from ..workspace import Workspace
from . import digest
from .attendance import Attendee, attendees, is_requester
from .events import Event, find_event

FRESH_SECONDS = 600  # a busy week's digest takes seconds, and the tab is opened often


@dataclass(frozen=True)
class Home:
    digest: digest.Digest | None  # None while there are no posts
    posts: int
    oldest: float | None
    opted_out: bool
    appearances: list[tuple[Event, Attendee]]  # in the digest's events


def home(workspace: Workspace, requester: Requester) -> Home:
    accounts = authors.accounts(workspace.store, requester.user or "", SLACK)
    posts, oldest = authors.post_stats(workspace.store, accounts[0]) if accounts else (0, None)
    opted_out = any(account.opted_out for account in accounts)
    week = _this_week(workspace)
    appearances = []
    for news in week.events if week and posts and not opted_out else ():
        try:
            event = find_event(
                workspace, requester, news.asked_as, Period(news.since, news.until, True)
            )
            everyone, _ = attendees(workspace, workspace.reader, event)
        except UserError:  # it has gone out of sight since
            continue
        appearances += [(event, each) for each in everyone if is_requester(each, requester)]
    return Home(week, posts, oldest, opted_out, appearances)


def _this_week(workspace: Workspace) -> digest.Digest | None:
    """Only its tags and counts may be shown: its phrases could be from a post deleted since."""
    reader = workspace.reader
    if reader.newest_time() is None:
        return None
    version = workspace.model, decisions.revision(workspace.store), time.time() // FRESH_SECONDS
    week = workspace.cached("this week", version, lambda: digest.latest(workspace))
    in_sight = (topic for topic in week.topics if reader.spelling(topic.tags[0].tag))
    return replace(week, topics=tuple(in_sight))
