"""The Home tab's content: the week's stories, and what is held and inferred about a member."""

import time
from collections.abc import Hashable
from dataclasses import dataclass

from ...core.corpus import DAY
from ...core.errors import UserError
from ...core.periods import Period
from ...storage.curation import decisions
from ...storage.posts import activity, authors
from ...storage.records import SLACK
from ..privacy import Requester
from ..workspace import Workspace
from . import digest
from .attendance import Attendee, attendees, is_requester
from .events import Event, find_event

# The server renews the digest well before the tab would refuse it, so that nobody waits for one.
RENEW_AFTER, MAX_AGE = 300, 900  # seconds
EVIDENCE_NEAR = 7 * DAY  # Who posted nothing this near an event is not looked for in it.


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
    week = this_week(workspace, MAX_AGE)
    week = week and digest.without_stale_quotes(workspace, week)
    appearances = []
    for news in week.events if week and posts and not opted_out else ():
        near = news.since - EVIDENCE_NEAR, news.until + EVIDENCE_NEAR
        if not activity.has_posted(workspace.reader, accounts[0].id, *near):
            continue
        try:
            event = find_event(
                workspace, requester, news.asked_as, Period(news.since, news.until, True)
            )
            everyone, _ = attendees(workspace, workspace.reader, event)
        except UserError:  # it has gone out of sight since
            continue
        appearances += [(event, each) for each in everyone if is_requester(each, requester)]
    return Home(week, posts, oldest, opted_out, appearances)


@dataclass
class _Kept:
    latest: tuple[Hashable, float, digest.Digest] | None = None  # with its version and its time


def this_week(workspace: Workspace, max_age: float = RENEW_AFTER) -> digest.Digest | None:
    """The latest digest, made again when it is old or the tags have changed.

    Its quotes may be stale. It is made outside any lock, so the last one serves meanwhile.
    """
    if workspace.reader.newest_time() is None:
        return None
    kept = workspace.cached("this week", None, _Kept)
    version = workspace.model, decisions.revision(workspace.store)
    latest = kept.latest
    if not latest or latest[0] != version or time.monotonic() - latest[1] > max_age:
        kept.latest = latest = version, time.monotonic(), digest.latest(workspace)
    return latest[2]
