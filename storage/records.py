"""The one shape that a post takes on its way into the store, wherever it came from."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field, StringConstraints
from pydantic.dataclasses import dataclass

from ..core.text.tags import tag_key, without_hash

SLACK = "slack"
X = "x"
MASTODON = "mastodon"
BLUESKY = "bluesky"
MISSKEY = "misskey"
FILE = "file"  # posts that name no network
UNLISTED = "~"  # starts the id of a Slack channel whose export gave only its name

MAX_TEXT_LENGTH = 100_000  # characters; Slack stops at 40,000 and X at 25,000
MAX_NAME_LENGTH = 2_000  # ids, names and addresses
MAX_TAGS = 1_000
MAX_REACTIONS = 10**9

Name = Annotated[str, StringConstraints(min_length=1, max_length=MAX_NAME_LENGTH)]


class Skip(StrEnum):
    """Why something that was read correctly is not stored."""

    REPOST = "repost"
    BOT = "bot"
    NOTICE = "notice"
    EMPTY = "empty"
    PRIVATE = "private"
    DELETED = "deleted"
    OPTED_OUT = "opted_out"
    ERASED = "erased"
    EXPIRED = "expired"


@dataclass(frozen=True, slots=True)
class Channel:
    """A public channel, as Slack or a file describes it."""

    id: Name
    name: Name
    team: Name | None = None
    archived: bool = False
    general: bool = False
    # Its purpose and topic, or None if the source does not say. An export of posts leaves it out.
    description: str | None = None

    @classmethod
    def named(cls, name: str) -> "Channel":
        """A channel known by name alone, whose id can never be one of Slack's."""
        return cls(f"#{tag_key(name)}", without_hash(name))


@dataclass(frozen=True, slots=True)
class Record:
    """A post. `network` and `id` identify it, and `network` and `user` its author."""

    network: Name
    id: Name
    user: Name
    ts: Annotated[float, Field(ge=0, allow_inf_nan=False)]
    text: Annotated[str, StringConstraints(max_length=MAX_TEXT_LENGTH)]
    name: Name | None = None  # the author's, for display
    tags: Annotated[tuple[Name, ...], Field(max_length=MAX_TAGS)] = ()  # listed beside the text
    channel: Name | None = None  # its id
    url: Name | None = None
    # On Slack the `ts` of the thread's parent. Elsewhere the `id` of the thread's first post or,
    # where a format does not give that, of the post replied to.
    thread: Name | None = None
    version: Annotated[float, Field(allow_inf_nan=False)] = 0.0  # when it was last edited
    channels: tuple[Channel, ...] = ()  # those it is in or links to, if the store may lack them
    reactions: Annotated[int, Field(ge=0, le=MAX_REACTIONS)] = 0  # or likes; 0 if not known
    link_titles: tuple[str, ...] = ()  # of its link cards


@dataclass(frozen=True, slots=True)
class Deletion:
    """Word that a post's author deleted it."""

    network: Name
    id: Name
