"""What to collect from a source: its followed tags, their firm synonyms, and their users."""

import time
import unicodedata
from dataclasses import dataclass

from ...core.corpus import DAY
from ...core.relations.types import Relation
from ...core.text.tags import tag_key, typed_tags
from ...storage.follow import copies, sources, tags
from ...storage.follow.sources import Source
from ...storage.records import MISSKEY
from ..workspace import Workspace
from .entries import Feed

MAX_SYNONYMS = 10  # of one tag; each costs a request in every pass
AUTHOR_SECONDS = 30 * DAY  # someone's untagged posts are collected this long after a tagged one


@dataclass(frozen=True)
class Plan:
    feeds: dict[str, Feed]  # by the key of each tag, synonyms included
    since: dict[str, float]  # when each tag was followed; a synonym is not here
    untagged: frozenset[str]  # the tags whose users' other posts are collected too


def plan_for(workspace: Workspace, source: Source) -> Plan:
    follows = sources.follows(workspace.store, source)
    spellings = {follow.tag: follow.spelling for follow in follows}
    untagged = set()
    for follow in follows:
        alike = synonyms(workspace, follow.tag)
        spellings = alike | spellings
        if follow.untagged and source.network != MISSKEY:
            untagged |= {follow.tag, *alike}
    feeds = {tag: Feed(_search_form(spelling)) for tag, spelling in sorted(spellings.items())}
    return Plan(feeds, {follow.tag: follow.since for follow in follows}, frozenset(untagged))


def synonyms(workspace: Workspace, tag: str) -> dict[str, str]:
    """The spellings of the synonyms that are followed with a tag, by key.

    A server sees what it is asked for, so a tag known only in Slack needs a curator's merge.
    """
    thesaurus = workspace.thesaurus
    chosen = [
        other
        for other in thesaurus.synonyms(tag)
        if is_hashtag(other)
        and other not in workspace.settings.sensitive_tags
        and (
            thesaurus.decided(tag, other) == Relation.SYNONYM
            or not tags.is_slack_only(workspace.store, other)
        )
    ]
    return {other: workspace.reader.spelling(other) or other for other in chosen[:MAX_SYNONYMS]}


def recent_authors(workspace: Workspace, source: Source, plan: Plan) -> set[str]:
    """The server's ids for those whose untagged posts may be collected."""
    return copies.authors(workspace.store, source, plan.untagged, time.time() - AUTHOR_SECONDS)


def is_hashtag(name: str) -> bool:
    """Whether `#name` is one whole tag. A channel's name, such as `dev-ops`, may not be."""
    return [*map(tag_key, typed_tags(f"#{name}"))] == [tag_key(name)]


def _search_form(spelling: str) -> str:
    """As the servers normalise a tag. Its key will not do: there `ß` has become `ss`."""
    return unicodedata.normalize("NFKC", spelling).lower()
