"""People and posts, apart from how a network writes them. Tests may change their fields."""

import re
import time
import unicodedata
from dataclasses import dataclass
from datetime import UTC, datetime

HASHTAG = re.compile(r"(?<![\w/])#(\w*[^\W\d]\w*)")


@dataclass(eq=False)
class Person:
    name: str
    host: str
    id: str
    bot: bool = False
    indexable: bool = False  # Mastodon's
    hidden: bool = False  # `noindex`, `requireSigninToViewContents` or `!no-unauthenticated`
    closed: bool = False
    bio: str = ""


@dataclass(eq=False)
class Post:
    author: Person
    text: str
    ts: float
    uri: str
    visibility: str = "public"  # or unlisted, followers or local
    likes: int = 0
    edited_at: float | None = None
    deleted: bool = False

    @property
    def tags(self):
        return [normalised(tag) for tag in HASHTAG.findall(self.text)] if "#" in self.text else []

    @property
    def exists(self):
        return not (self.deleted or self.author.closed)

    def edit(self, text):
        self.text = text
        self.edited_at = max(time.time(), (self.edited_at or 0) + 0.002)


def normalised(tag):
    return unicodedata.normalize("NFKC", tag).lower()


def iso(ts):
    return datetime.fromtimestamp(ts, UTC).isoformat(timespec="milliseconds")[:-6] + "Z"
