"""What Slack says about members and channels, never more than a minute old.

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
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from slack_sdk import WebClient
from slack_sdk.errors import SlackClientError

from ...core.problems import Problem
from ...storage import visibility
from ...storage.importers.slack_messages import display_name
from ...storage.records import Channel
from ..failures import cause
from ..privacy import Member
from ..workspace import Workspace

log = logging.getLogger(__name__)

FRESH_SECONDS = 60
PAGE = 999  # the most that Slack allows


@dataclass(frozen=True)
class PublicChannel:
    id: str
    name: str
    joined: bool  # by the bot
    archived: bool
    general: bool
    shared: bool  # with another organisation, or about to be


class Directory:
    """Each look-up raises a Problem if Slack cannot say: when in doubt, nothing is answered."""

    def __init__(self, client: WebClient, workspace: Workspace) -> None:
        self.client, self.workspace = client, workspace
        self.clock = time.monotonic
        self._members: dict[str, tuple[float, Member]] = {}
        self._channels: dict[str, PublicChannel] = {}
        self._listed_at = self._expired_at = float("-inf")
        self._listing = threading.Lock()

    @cached_property
    def identity(self) -> Mapping[str, Any]:
        """Slack's `auth.test`: the workspace's `team_id` and `url`, and the bot's `user_id`."""
        found = self.client.auth_test()
        return {name: found.get(name) for name in ("team_id", "url", "user_id", "bot_id")}

    @property
    def team(self) -> str:
        return self.identity["team_id"]

    def member(self, user: str) -> Member:
        now, known = self.clock(), self._members.get(user)
        if known and now - known[0] < FRESH_SECONDS:
            return known[1]
        with _or_refusing("privacy.unknown_member"):
            found: Any = self.client.users_info(user=user, include_locale=True)["user"]
            member = self._member(found)
        self._members[user] = now, member
        return member

    def remembered(self, user: str) -> Member | None:
        """What Slack last said of someone, however long ago."""
        known = self._members.get(user)
        return known and known[1]

    def drop(self, user: str) -> None:
        """Slack has said that this person changed."""
        self._members.pop(user, None)

    def channels(self) -> Mapping[str, PublicChannel]:
        """The public channels by id. The store then hides every other channel of this workspace."""
        with self._listing:
            now = self.clock()
            if now - self._listed_at >= FRESH_SECONDS or self._listed_at <= self._expired_at:
                with _or_refusing("privacy.unknown_channels"):
                    listed = {channel.id: channel for channel in self._list()}
                self._record(listed)
                self._channels, self._listed_at = listed, now
            return self._channels

    def expire(self) -> None:
        """Slack has said that a channel changed: list them again before the next answer."""
        self._expired_at = self.clock()

    def has_outsiders(self, channel: str) -> bool:
        """Whether a guest or someone from another organisation can read this public channel."""
        listed = self.channels().get(channel)
        if listed is None or listed.shared:
            return True
        with _or_refusing("privacy.unknown_member"):
            pages = self.client.conversations_members(channel=channel, limit=PAGE)
            readers = {user for page in pages for user in page["members"] or ()}
            for page in self.client.users_list(limit=PAGE):
                everyone = map(self._member, page["members"] or ())
                readers -= {m.id for m in everyone if m.deactivated or not m.outsider}
        return bool(readers)

    def _member(self, user: Mapping[str, Any]) -> Member:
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

    def _list(self) -> Iterator[PublicChannel]:
        for page in self.client.conversations_list(types="public_channel", limit=PAGE):
            for found in page["channels"] or ():
                if not found.get("is_private"):
                    yield PublicChannel(
                        id=found["id"],
                        name=found["name"],
                        joined=bool(found.get("is_member")),
                        archived=bool(found.get("is_archived")),
                        general=bool(found.get("is_general")),
                        shared=any(map(found.get, ("is_ext_shared", "is_pending_ext_shared"))),
                    )

    def _record(self, listed: Mapping[str, PublicChannel]) -> None:
        public = [Channel(c.id, c.name, self.team, c.archived, c.general) for c in listed.values()]
        joined = {channel.id for channel in listed.values() if channel.joined}
        visibility.reconcile(self.workspace.store, self.team, public, joined)


@contextmanager
def _or_refusing(problem: str) -> Iterator[None]:
    try:
        yield
    except (SlackClientError, OSError, HTTPException) as error:
        log.warning("Slack could not be asked (%s): %s", problem, cause(error))
        raise Problem(problem) from error


def _zone(name: str | None) -> ZoneInfo | None:
    with suppress(ZoneInfoNotFoundError, ValueError):
        return ZoneInfo(name) if name else None
