"""Following tags on social networks: what is followed where, how it is going, and what to add."""

import time
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace

from ...core.corpus import DAY, HOUR, WEEK
from ...core.errors import UserError
from ...core.text.tags import tag_key, without_hash
from ...storage.follow import copies, cursors, sources, tags
from ...storage.follow.sources import Follow, Source
from ...storage.records import BLUESKY, MISSKEY
from ..privacy import sensitive_tags
from ..social.addresses import origin
from ..social.entries import batches
from ..social.plan import is_hashtag, plan_for, synonyms
from ..workspace import Workspace
from . import consent
from .lookup import resolve_tag_key

MAX_TAGS = 100  # on one source: a pass makes a request for each, and Mastodon allows 60 a minute
STALE_SECONDS = 6 * HOUR  # without a pass; well inside the day or so that Jetstream keeps
POSTS_PER_TRANSACTION = 500

# A tag is offered if several people put it beside a followed one this week, and few did before.
MIN_OFFER_PEOPLE = 3
MIN_OFFER_SHARE = 0.02
MIN_OFFER_GROWTH = 3
OFFER_BASELINE_SECONDS = 28 * DAY
MAX_OFFERS = 3  # for each followed tag


@dataclass(frozen=True)
class Server:
    """A source as someone names it. Bluesky has no address."""

    network: str
    address: str = ""


@dataclass(frozen=True)
class FollowedTag:
    tag: str
    spelling: str
    synonyms: list[str]  # spellings
    sources: list[Source]
    untagged: list[Source]  # where its users' other posts are collected too


@dataclass(frozen=True)
class Offer:
    spelling: str
    beside: FollowedTag
    people: int


@dataclass(frozen=True)
class SourceStatus:
    source: Source
    tags: int  # followed on it
    posts: int
    read_until: float | None  # on Bluesky, the stream's cursor
    is_stale: bool


@dataclass(frozen=True)
class Unfollowed:
    spellings: list[str]  # none if whole sources were removed
    sources: list[Source]
    deleted: int | None  # None unless deletion was asked for


def name_sources(workspace: Workspace, servers: Sequence[Server]) -> list[Source]:
    """The sources for these servers, added if they are new. Only the operator may name one."""
    store, found = workspace.store, {}
    for server in servers:
        url = _url(server)
        source = next((each for each in sources.named(store) if each.url == url), None)
        if source and source.network != server.network:
            raise UserError(
                "follow.other_network", server=source.name, network=source.network, url=url
            )
        found[url] = source or sources.add(store, server.network, url)
    return list(found.values())


def find_sources(workspace: Workspace, servers: Sequence[Server]) -> list[Source]:
    """The sources that the operator has named, of these servers or with none given all of them."""
    named = sources.named(workspace.store)
    if not named:
        raise UserError("follow.no_sources")
    found = {}
    for server in servers:
        url = _url(server)
        host = url.partition("://")[2]
        matches = [each for each in named if each.url == url] or [
            each for each in named if each.url.partition("://")[2] == host
        ]
        if not matches:
            names = [each.name for each in named]
            raise UserError("follow.not_named", server=host or "Bluesky", servers=names)
        found[matches[0].id] = matches[0]
    return list(found.values()) or named


def follow(
    workspace: Workspace,
    typed: Sequence[str],
    chosen: Sequence[Source],
    untagged: bool | None = None,
) -> list[FollowedTag]:
    """Follow tags on these sources. With `untagged` None, each keeps the choice that it had."""
    store, spellings = workspace.store, _spellings(workspace, typed)
    with store.transaction():
        for source in chosen:
            present = {each.tag: each for each in sources.follows(store, source)}
            if len(present.keys() | spellings.keys()) > MAX_TAGS:
                raise UserError("follow.too_many", limit=MAX_TAGS, server=source.name)
            for tag, spelling in spellings.items():
                row = present.get(tag) or Follow(source.id, tag, spelling, time.time(), False)
                if untagged is not None and source.network != MISSKEY:
                    row = replace(row, untagged=untagged)
                sources.save_follow(store, row)
    return [each for each in followed(workspace) if each.tag in spellings]


def unfollow(
    workspace: Workspace, typed: Sequence[str], chosen: Sequence[Source], *, delete: bool = False
) -> Unfollowed:
    """Stop following tags on these sources. With `delete`, the posts that they brought go too."""
    store, spellings = workspace.store, _spellings(workspace, typed)
    ids = {source.id for source in chosen}
    rows = [row for row in sources.follows(store) if row.source in ids and row.tag in spellings]
    for tag in spellings.keys() - {row.tag for row in rows}:
        _refuse_if_synonym(workspace, tag, ids)
        if not delete:  # `--delete` also works on a tag that was unfollowed earlier
            raise UserError("follow.not_followed", tag=f"#{spellings[tag]}")
    with store.transaction():
        for row in rows:
            sources.remove_follow(store, row)
        for source in chosen:
            if not sources.follows(store, source):  # no pass will come to tidy up
                cursors.keep_only(store, source, ())
    deleted = None
    if delete:
        dropped = {*spellings, *(other for tag in spellings for other in synonyms(workspace, tag))}
        deleted = sum(_delete_posts(workspace, source, dropped) for source in chosen)
        consent.clean_up(workspace, retrain=deleted > 0)
    affected = [source for source in chosen if any(row.source == source.id for row in rows)]
    return Unfollowed([*spellings.values()], affected or [*chosen], deleted)


def remove_sources(
    workspace: Workspace, chosen: Sequence[Source], *, delete: bool = False
) -> Unfollowed:
    """Unfollow everything on these sources, and take them off the list that curators may use."""
    store, deleted = workspace.store, 0
    for source in chosen:
        for row in sources.follows(store, source):
            sources.remove_follow(store, row)
        if delete:
            deleted += _release(workspace, source, copies.post_ids(store, source))
        sources.remove(store, source)
    if delete:
        consent.clean_up(workspace, retrain=deleted > 0)
    return Unfollowed([], [*chosen], deleted if delete else None)


def followed(workspace: Workspace) -> list[FollowedTag]:
    """Every followed tag, oldest first."""
    named = sources.named(workspace.store)
    by_tag: dict[str, dict[int, Follow]] = {}
    for row in sources.follows(workspace.store):
        by_tag.setdefault(row.tag, {})[row.source] = row
    return [
        FollowedTag(
            tag=tag,
            spelling=next(iter(rows.values())).spelling,
            synonyms=[*synonyms(workspace, tag).values()],
            sources=[each for each in named if each.id in rows],
            untagged=[each for each in named if each.id in rows and rows[each.id].untagged],
        )
        for tag, rows in by_tag.items()
    ]


def offers(workspace: Workspace, following: Sequence[FollowedTag]) -> list[Offer]:
    """Tags that have newly come to be used beside the followed ones."""
    reader, now, found = workspace.reader, time.time(), []
    groups = [{each.tag, *map(tag_key, each.synonyms)} for each in following]
    taken = sensitive_tags(workspace).union(workspace.thesaurus.hidden, *groups)
    for beside, group in zip(following, groups, strict=True):
        week = tags.cooccurring(reader, group, now - WEEK, now + DAY)
        before = tags.cooccurring(reader, group, now - WEEK - OFFER_BASELINE_SECONDS, now - WEEK)
        rising = [
            tag
            for tag, use in week.items()
            if tag not in taken
            and is_hashtag(tag)
            and use.people >= MIN_OFFER_PEOPLE
            and use.share >= MIN_OFFER_SHARE
            and (tag not in before or use.share >= MIN_OFFER_GROWTH * before[tag].share)
        ]
        for tag in sorted(rising, key=lambda tag: (-week[tag].people, tag))[:MAX_OFFERS]:
            if tag not in taken:
                taken |= {tag, *workspace.thesaurus.synonyms(tag)}
                found.append(Offer(reader.spelling(tag) or tag, beside, week[tag].people))
    return found


def source_statuses(workspace: Workspace) -> list[SourceStatus]:
    """How each named source is doing, from the store alone."""
    store, found = workspace.store, []
    for source in sources.named(store):
        rows = sources.follows(store, source)
        saved = cursors.load(store, source).values() if source.network == BLUESKY else ()
        read_until = min((each.time_us / 1e6 for each in saved if each.time_us), default=None)
        last = max(source.collected_at or 0, rows[0].since) if rows else time.time()
        is_stale = time.time() - last > STALE_SECONDS
        posts = copies.count(store, source)
        found.append(SourceStatus(source, len(rows), posts, read_until, is_stale))
    return found


def _url(server: Server) -> str:
    if server.network == BLUESKY:
        return ""
    try:
        return origin(server.address)
    except ValueError:
        raise UserError("follow.bad_address") from None  # it may hold a password


def _spellings(workspace: Workspace, typed: Sequence[str]) -> dict[str, str]:
    """The tags as they were spelt, by key."""
    found = {}
    for text in typed:
        tag = resolve_tag_key(workspace, text)
        spelling = without_hash(text) if tag_key(text) == tag else tag
        if not is_hashtag(spelling):
            raise UserError("follow.bad_tag", tag=text[:60])
        found[tag] = spelling
    if not found:
        raise UserError("follow.no_tag")
    return found


def _refuse_if_synonym(workspace: Workspace, tag: str, source_ids: set[int]) -> None:
    for row in sources.follows(workspace.store):
        if row.source in source_ids and tag in synonyms(workspace, row.tag):
            raise UserError("follow.is_synonym", tag=tag, followed=row.spelling)


def _delete_posts(workspace: Workspace, source: Source, dropped: set[str]) -> int:
    """Delete what these tags brought from a source, unless a tag still followed would bring it."""
    store, plan = workspace.store, plan_for(workspace, source)
    authors = copies.authors(store, source, dropped, since=0)
    brought = copies.posts_brought_by(store, source, dropped, authors)
    authors = copies.authors(store, source, plan.untagged, since=0)
    still_wanted = copies.posts_brought_by(store, source, plan.feeds.keys(), authors)
    return _release(workspace, source, brought - still_wanted)


def _release(workspace: Workspace, source: Source, posts: Set[int]) -> int:
    """Delete those of the posts that no other source has. Returns how many."""
    deleted = 0
    for batch in batches(sorted(posts), POSTS_PER_TRANSACTION):
        deleted += copies.release_posts(workspace.store, source, batch)
        workspace.store.yield_to_writers()
    return deleted
