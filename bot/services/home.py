"""The Home tab's content: the week's stories, and what is held and inferred about a member."""

import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic, TypeVar

from ...core.errors import UserError
from ...core.periods import Period
from ...storage.curation import decisions
from ...storage.curation.events import corrections
from ...storage.posts import authors
from ...storage.records import SLACK
from ..privacy import Requester, operator
from ..workspace import Workspace
from . import digest
from .attendance import Attendee, attendees, is_requester
from .events import Event, find_event

# The server renews the tab's content well before the tab would refuse it.
RENEW_AFTER, MAX_AGE = 300, 900  # seconds

T = TypeVar("T")
Appearance = tuple[Event, Attendee]


@dataclass(frozen=True)
class Home:
    digest: digest.Digest | None  # None while there are no posts
    posts: int
    oldest: float | None
    opted_out: bool
    appearances: list[Appearance]  # in the digest's events


@dataclass
class _Latest(Generic[T]):
    """The last result of slow work. It is renewed outside any lock, and so serves meanwhile."""

    entry: tuple[Hashable, float, T] | None = None  # its version, when it was made, and itself

    def get(self, version: Hashable, max_age: float, build: Callable[[], T]) -> T:
        entry = self.entry
        if not entry or entry[0] != version or time.monotonic() - entry[1] > max_age:
            self.entry = entry = version, time.monotonic(), build()
        return entry[2]


def home(workspace: Workspace, requester: Requester) -> Home:
    accounts = authors.accounts(workspace.store, requester.user or "", SLACK)
    posts, oldest = authors.post_stats(workspace.store, accounts[0]) if accounts else (0, None)
    opted_out = any(account.opted_out for account in accounts)
    week = _this_week(workspace, MAX_AGE)
    if week is None:
        return Home(None, posts, oldest, opted_out, [])
    appearances = [
        (event, attendee)
        for event, attendee in (_attendance(workspace, week, MAX_AGE) if posts else ())
        if is_requester(attendee, requester) and not opted_out
        if _in_sight(workspace, event, attendee)
    ]
    return Home(digest.without_stale_quotes(workspace, week), posts, oldest, opted_out, appearances)


def prepare(workspace: Workspace) -> None:
    """Renew what the tab shows, so that nobody who opens it waits."""
    if week := _this_week(workspace, RENEW_AFTER):
        _attendance(workspace, week, RENEW_AFTER)


def _this_week(workspace: Workspace, max_age: float) -> digest.Digest | None:
    """Its quotes may be stale."""
    if workspace.reader.newest_time() is None:
        return None
    version = workspace.model, decisions.revision(workspace.store)
    latest = workspace.cached("this week", None, _Latest[digest.Digest])
    return latest.get(version, max_age, lambda: digest.latest(workspace))


def _attendance(workspace: Workspace, week: digest.Digest, max_age: float) -> list[Appearance]:
    """Everyone at each of the week's events."""

    def build() -> list[Appearance]:
        found = []
        for news in week.events:
            period = Period(news.since, news.until, exact=True)
            with suppress(UserError):  # it has been hidden since
                event = find_event(workspace, operator(workspace.settings), news.asked_as, period)
                found += [(event, one) for one in attendees(workspace, workspace.reader, event)[0]]
        return found

    version = week.events, tuple(corrections(workspace.store, week.since, week.until))
    latest = workspace.cached("this week's attendance", None, _Latest[list[Appearance]])
    return latest.get(version, max_age, build)


def _in_sight(workspace: Workspace, event: Event, attendee: Attendee) -> bool:
    if attendee.post and not workspace.reader.sources([attendee.post]):
        return False
    return not event.subject.tags or bool(workspace.reader.usage(event.subject.tags))
