"""Who may ask, and what they may be told.

Which posts an answer may draw on is the other half of privacy: see `storage/posts/reader.py`.
"""

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import tzinfo
from typing import TYPE_CHECKING

from ..core.corpus import DAY
from ..core.errors import UserError
from ..core.text.tags import tag_key
from ..core.text.word_search import whole_words
from ..storage.posts.conversations import ConversationReader
from ..storage.posts.reader import Reader
from .replies.i18n import Language
from .settings import Settings

if TYPE_CHECKING:
    from .workspace import Workspace


@dataclass(frozen=True)
class Member:
    """Someone as Slack describes them."""

    id: str
    name: str
    locale: str | None = None
    zone: tzinfo | None = None
    admin: bool = False
    outsider: bool = False  # a guest, or from another organisation: "public" is not public to them
    deactivated: bool = False


@dataclass(frozen=True)
class Requester:
    """Someone who has been let in. `user` is their Slack id; the operator has none."""

    language: Language
    user: str | None = None
    curator: bool = False
    operator: bool = False


@dataclass(frozen=True)
class NamingPolicy:
    """Which lists of attendees may be given by name rather than as a count."""

    stated: bool
    inferred: bool


def default_language(settings: Settings) -> Language:
    """For the digest, the command line, and anyone whose own language is unknown."""
    return Language(settings.language, settings.timezone)


def language_of(settings: Settings, member: Member) -> Language:
    code = settings.language
    if member.locale:
        code = "ja" if member.locale.startswith("ja") else "en"
    return Language(code, member.zone or settings.timezone)


def operator(settings: Settings) -> Requester:
    """Whoever runs the command line. They can read the database file anyway."""
    return Requester(default_language(settings), curator=True, operator=True)


def admit(settings: Settings, member: Member) -> Requester:
    if member.outsider or member.deactivated:
        raise UserError("privacy.members_only")
    curator = member.admin or member.id in map(str.upper, settings.curators)
    return Requester(language_of(settings, member), member.id, curator)


def retention_cutoff(settings: Settings) -> float:
    """Posts from before this time are past the retention period, if one is set."""
    return time.time() - settings.retention_days * DAY if settings.retention_days else 0.0


def require_curator(requester: Requester) -> None:
    if not requester.curator:
        raise UserError("privacy.curators_only")


def names_allowed(settings: Settings, requester: Requester, *, real_event: bool) -> NamingPolicy:
    """A real event is a burst of several people, or one that a curator declared.

    Anything else is a subject, and naming who writes about it would be profiling.
    """
    if requester.operator:
        return NamingPolicy(stated=True, inferred=True)
    allowed = settings.names == "members" or (settings.names == "curators" and requester.curator)
    return NamingPolicy(stated=allowed, inferred=allowed and real_event)


def sensitive_tags(workspace: "Workspace") -> set[str]:
    """The keys of the tags for which attendance is never answered, and of their synonyms."""
    listed = set(workspace.settings.sensitive_tags)
    return listed.union(*(workspace.thesaurus.synonyms(tag) for tag in listed))


def check_attendance_allowed(workspace: "Workspace", asked: Iterable[str]) -> None:
    """Refuse a question that names a sensitive tag, as a tag or among plain words."""
    said = list(map(tag_key, asked))
    if any(any(map(whole_words(tag), said)) for tag in sensitive_tags(workspace)):
        raise UserError("privacy.sensitive_tag")


def attendance_reader(workspace: "Workspace", reader: Reader | None = None) -> Reader:
    """A reader for attendance, to which posts with a sensitive tag do not exist."""
    return replace(reader or workspace.reader, withheld=sensitive_tags(workspace))


def conversation_reader(workspace: "Workspace", reader: Reader | None = None) -> ConversationReader:
    """A reader of what may be quoted, which leaves out sensitive and hidden tags."""
    withheld = sensitive_tags(workspace) | workspace.thesaurus.hidden
    return ConversationReader(reader or workspace.reader, withheld)
