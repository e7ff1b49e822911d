"""What Slack says about members and channels, cached for a short while.

Slack may send no event when a channel turns private, so every answer starts from this list.
"""

import logging
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from http.client import HTTPException
from math import inf
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError, SlackClientError

from ...core.errors import UserError
from ...storage.imports.slack_index import Described
from ...storage.imports.slack_messages import display_name
from ...storage.posts import visibility
from ...storage.records import Channel
from ..logs import cause
from ..privacy import Member
from ..workspace import Workspace
from .blocks import Json
from .client import TIER_2, TIER_4, RateLimitedClient

log = logging.getLogger(__name__)

FRESH_SECONDS = 60
# Slack gives 20 pages a minute. A long list stays valid for twice the time that it takes to fetch.
FRESH_SECONDS_PER_PAGE = 2 * 60 / TIER_2
MAX_WAIT_SECONDS = (
    60  # for a list that another thread is fetching; Slack counts calls by the minute
)
MAX_MEMBER_LOOKUPS = TIER_4 // 2  # leaves half of a minute's `users.info` calls for questions
PAGE = 999  # the most that Slack allows; it often gives fewer


@dataclass(frozen=True)
class PublicChannel:
    id: str
    name: str
    joined: bool  # by the bot
    archived: bool
    general: bool
    shared: bool  # with another organisation, or about to be
    description: str


class Directory:
    """Each look-up raises a UserError if Slack cannot say: when in doubt, nothing is answered."""

    def __init__(
        self, client: WebClient, workspace: Workspace, stopping: threading.Event | None = None
    ) -> None:
        self.client, self.workspace = client, workspace
        self.clock = time.monotonic
        rate = workspace.settings.calls_per_minute
        self._api = RateLimitedClient(client, rate, stopping or threading.Event())
        self._members: dict[str, tuple[float, Member]] = {}
        self._channels: dict[str, PublicChannel] = {}
        self._pages = 1
        self._list_started_at = self._list_ended_at = self._expired_at = -inf
        self._changed_at: dict[str, float] = {}  # when an event last told of each channel
        self._updated_at = -inf  # earlier changes are in `_channels`
        self._list_lock = threading.Lock()  # held for minutes in a large workspace
        self._update_lock = threading.Lock()

    @cached_property
    def identity(self) -> Mapping[str, Any]:
        """Slack's `auth.test`: the workspace's `team_id` and `url`, and the bot's `user_id`."""
        found = self._api.call("auth_test")
        return {name: found.get(name) for name in ("team_id", "url", "user_id", "bot_id")}

    @property
    def team(self) -> str:
        return self.identity["team_id"]

    def member(self, user: str) -> Member:
        now, known = self.clock(), self._members.get(user)
        if known and now - known[0] < FRESH_SECONDS:
            return known[1]
        with _as_problem("privacy.unknown_member"):
            found = self._api.call("users_info", user=user, include_locale=True)
            member = self._parse_member(found["user"])
        self._members[user] = now, member
        return member

    def cached_member(self, user: str) -> Member | None:
        """What Slack last said of someone, however long ago."""
        known = self._members.get(user)
        return known and known[1]

    def drop(self, user: str) -> None:
        """Slack has said that this person changed."""
        self._members.pop(user, None)

    def channels(self) -> Mapping[str, PublicChannel]:
        """The public channels by id. The store then hides every other channel of this workspace."""
        if self._needs_list(self._max_age):
            if not self._list_lock.acquire(timeout=MAX_WAIT_SECONDS):
                raise UserError("privacy.unknown_channels")
            try:
                if self._needs_list(self._max_age):
                    self._fetch_list()
            finally:
                self._list_lock.release()
        with self._update_lock:
            if self._changed_since(self._updated_at):
                self._update(self._channels, self._updated_at)
            return self._channels

    def refresh(self, *, force: bool = False) -> None:
        """Renew the list once it is half spent, so that no answer waits. It may take minutes."""
        with self._list_lock:
            if force or self._needs_list(self._max_age / 2):
                self._fetch_list()

    def check_joined(self) -> None:
        """Notice sooner than a long list can that one of the bot's channels has turned private."""
        if self._max_age == FRESH_SECONDS:
            return
        expected = {c.id for c in self._channels.values() if c.joined and not c.archived}
        with _as_problem("privacy.unknown_channels"):
            for page in self._api.pages("users_conversations", types="public_channel", limit=PAGE):
                expected -= {found["id"] for found in page["channels"]}
        for channel in expected:
            self.expire(channel)

    def expire(self, channel: str | None = None) -> None:
        """Ask Slack about this channel, or about all of them, before the next answer."""
        if channel:
            self._changed_at[channel] = self.clock()
        else:
            self._expired_at = self.clock()

    def joinable(self) -> tuple[list[PublicChannel], list[PublicChannel]]:
        """The public channels to join, and those that need an invitation.

        Someone chose to remove the bot from a channel, and people of another organisation cannot
        run the command that opts them out.
        """
        outside = [c for c in self.channels().values() if not c.joined and not c.archived]
        left = visibility.note_joined(self.workspace.store, [])
        withheld = {c.id: c for c in outside if c.shared or c.id in left}
        return [c for c in outside if c.id not in withheld], list(withheld.values())

    def has_outsiders(self, channel: str) -> bool:
        """Whether a guest or someone from another organisation can read this public channel."""
        listed = self.channels().get(channel)
        if listed is None or listed.shared:
            return True
        with _as_problem("privacy.unknown_member"):
            pages = self._api.pages("conversations_members", channel=channel, limit=PAGE)
            readers = {user for page in pages for user in page["members"] or ()}
            few = len(readers) <= MAX_MEMBER_LOOKUPS
            for member in map(self.member, sorted(readers)) if few else self._all_members():
                if member.id in readers and member.outsider and not member.deactivated:
                    return True
                readers.discard(member.id)
                if not readers:
                    break
        return bool(readers)  # the list of members lacks those of other organisations

    @property
    def _max_age(self) -> float:
        return max(FRESH_SECONDS, self._pages * FRESH_SECONDS_PER_PAGE)

    def _needs_list(self, max_age: float) -> bool:
        return (
            self.clock() - self._list_ended_at >= max_age
            or self._list_started_at <= self._expired_at
            or len(self._changed_since(self._updated_at)) >= self._pages  # the list is fewer calls
        )

    def _changed_since(self, since: float) -> list[str]:
        return [id for id, at in self._changed_at.copy().items() if at >= since]

    def _fetch_list(self) -> None:
        started, pages = self.clock(), 0
        listed: dict[str, PublicChannel] = {}
        with _as_problem("privacy.unknown_channels"):
            for page in self._api.pages("conversations_list", types="public_channel", limit=PAGE):
                listed |= _parse_channels(page["channels"] or [])
                pages += 1
        with self._update_lock:
            self._update(listed, started)
            self._pages, self._list_started_at, self._list_ended_at = pages, started, self.clock()

    def _update(self, listed: Mapping[str, PublicChannel], as_of: float) -> None:
        """Adopt a list from the time `as_of`, looking up each channel that has changed since."""
        started, current = self.clock(), dict(listed)
        for channel in self._changed_since(as_of):
            current.pop(channel, None)
            current |= self._look_up_channel(channel)
        public = [
            Channel(c.id, c.name, self.team, c.archived, c.general, c.description)
            for c in current.values()
        ]
        joined = {channel.id for channel in current.values() if channel.joined}
        visibility.reconcile(self.workspace.store, self.team, public, joined)
        self._channels, self._updated_at = current, started

    def _look_up_channel(self, channel: str) -> dict[str, PublicChannel]:
        """`{id: channel}`, or nothing if it is private or deleted."""
        with _as_problem("privacy.unknown_channels"):
            try:
                found = self._api.call("conversations_info", channel=channel)
            except SlackApiError as error:
                # A private channel that the bot is in would need the scope `groups:read`.
                if error.response.get("error") in ("channel_not_found", "missing_scope"):
                    return {}
                raise
        return _parse_channels([found["channel"]])

    def _all_members(self) -> Iterator[Member]:
        for page in self._api.pages("users_list", limit=PAGE):
            yield from map(self._parse_member, page["members"] or ())

    def _parse_member(self, user: Json) -> Member:
        teams = {user.get("team_id"), *user.get("enterprise_user", {}).get("teams", ())}
        limited = ("is_restricted", "is_ultra_restricted", "is_stranger")
        return Member(
            id=user["id"],
            name=display_name(user.get("profile", {})) or user["id"],
            locale=user.get("locale"),
            zone=_zone(user.get("tz")),
            admin=bool(user.get("is_admin") or user.get("is_owner")),
            outsider=self.team not in teams or any(map(user.get, limited)),
            deactivated=bool(user.get("deleted")),
        )


def _parse_channels(conversations: list[Json]) -> dict[str, PublicChannel]:
    """The public channels among Slack's conversation objects, by id."""
    return {
        found["id"]: PublicChannel(
            id=found["id"],
            name=found["name"],
            joined=bool(found.get("is_member")),
            archived=bool(found.get("is_archived")),
            general=bool(found.get("is_general")),
            shared=any(map(found.get, ("is_ext_shared", "is_pending_ext_shared"))),
            description=Described.model_validate(found).description,
        )
        for found in conversations
        if not found.get("is_private") and not found.get("is_im")
    }


@contextmanager
def _as_problem(key: str) -> Iterator[None]:
    """Raise the UserError with this catalogue key if Slack cannot be asked."""
    try:
        yield
    except (SlackClientError, OSError, HTTPException) as error:
        log.warning("Slack could not be asked (%s): %s", key, cause(error))
        raise UserError(key) from error


def _zone(name: str | None) -> ZoneInfo | None:
    with suppress(ZoneInfoNotFoundError, ValueError):
        return ZoneInfo(name) if name else None
