"""Followed tags and their sources, in words and as JSON."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from ...core.errors import Phrase
from ...storage.follow.sources import Source
from ...storage.records import BLUESKY, MISSKEY
from ..services.follow import FollowedTag, Offer, SourceStatus, Unfollowed
from .i18n import Language
from .parts import Bold, Bullets, Button, Heading, Line, Note, Paragraph, Part, Reply

if TYPE_CHECKING:
    from ..social.collector import PassResult

ACCEPT = "follow.accept"
STOP = "follow.stop"
BEHIND_SECONDS = 300  # a stream that is further behind its last pass than this is catching up
MAX_BUTTONS = 10  # of a kind, to stay within a message's 50 blocks; a longer list is plain

_ADDRESS_FAILURES = ("follow.login", "follow.no_api", "follow.moved", "follow.redirected")


def overview(
    following: Sequence[FollowedTag], offers: Sequence[Offer], language: Language, *, slack: bool
) -> list[Part]:
    if not following:
        return [Paragraph(language.line("follow.none_slack" if slack else "follow.none"))]
    lines = [_tag_line(each, language) for each in following]
    parts: list[Part] = [Bullets(lines)]
    if slack and len(lines) <= MAX_BUTTONS:
        label = language.text("follow.stop")
        buttons = (Button(label, STOP, each.tag) for each in following)
        parts = [*map(Paragraph, lines, buttons)]
    heading = Heading(language.text("follow.title"))
    return [heading, *parts, *offer_parts(offers, language, slack=slack)]


def offer_parts(offers: Sequence[Offer], language: Language, *, slack: bool) -> Iterator[Part]:
    for offer in offers[:MAX_BUTTONS]:
        tag, beside = offer.spelling, offer.beside
        line = language.line(
            "follow.offer", tag=Bold(f"#{tag}"), beside=f"#{beside.spelling}", count=offer.people
        )
        value = [tag, [source.id for source in beside.sources]]
        button = Button(language.text("follow.accept"), ACCEPT, value)
        hint = "" if slack else language.line("follow.offer_command", tag=tag)
        yield Paragraph([line, hint], button)


def started(
    following: Sequence[FollowedTag], language: Language, *, serving: bool, untagged: bool = False
) -> Reply:
    parts: list[Part] = [
        Paragraph(language.line("follow.started", what=(_tag_line(each, language),)))
        for each in following
    ]
    if untagged and any(s.network == MISSKEY for each in following for s in each.sources):
        parts.append(Note(language.line("follow.never_on_misskey")))
    return Reply([*parts, Note(language.line("follow.soon" if serving else "follow.next_step"))])


def stopped(result: Unfollowed, language: Language) -> Reply:
    servers, tags = _names(result.sources), [f"#{each}" for each in result.spellings]
    line = language.line("follow.stopped" if tags else "follow.removed", tags=tags, servers=servers)
    posts = "follow.posts_stay" if result.deleted is None else "follow.posts_deleted"
    return Reply([Paragraph(line), Note(language.line(posts, count=result.deleted))])


def collected(outcome: "PassResult", language: Language) -> Line:
    tally = vars(outcome.tally)
    counts = [
        language.line(f"follow.count_{name}", count=count)
        for name, count in tally.items()
        if count or name == "stored"
    ]
    return language.line("follow.collected", server=outcome.source.name, counts=counts)


def failure(source: Source, error: Phrase) -> Phrase:
    """A failure with its fix. Bluesky's addresses are settings, and it takes no token."""
    key = error.key
    if source.network == BLUESKY and key in _ADDRESS_FAILURES:
        key = "follow.bluesky_address"
    known = {"server": source.name, "network": source.network, "url": source.url}
    phrase = Phrase(key, **error.fields, **known, software=source.network.title())
    tag = error.fields.get("tag")
    return Phrase("follow.one_tag_failed", tag=tag, cause=phrase) if tag else phrase


def status_phrase(status: SourceStatus) -> Phrase:
    source = status.source
    lag = (source.collected_at or 0) - status.read_until if status.read_until else 0
    if not status.tags:
        key = "idle"
    elif lag > BEHIND_SECONDS:
        key = "behind"
    elif status.posts:
        key = "status"
    else:
        key = "no_posts" if source.collected_at else "waiting"
    return Phrase(
        f"follow.source_{key}",
        server=source.name,
        count=status.posts,
        newest=source.last_post,
        checked=source.collected_at or source.failing_since or source.last_post,
        read_until=status.read_until,
    )


def warnings(status: SourceStatus) -> Iterator[Phrase]:
    """What is wrong with a source on which a tag is followed, each with its fix."""
    source = status.source
    if not status.tags:
        return
    if source.failure:
        cause = failure(source, source.failure)
        yield Phrase("follow.failing", cause=cause, since=source.failing_since)
    elif status.is_stale:
        key = "follow.stale_stream" if source.network == BLUESKY else "follow.stale"
        yield Phrase(key, server=source.name)
    if source.unreadable:
        yield Phrase("follow.unreadable", server=source.name, count=source.unreadable)


def source_parts(statuses: Sequence[SourceStatus], language: Language) -> list[Part]:
    facts = Bullets([language.describe(status_phrase(each)) for each in statuses])
    failures = (language.describe(phrase) for each in statuses for phrase in warnings(each))
    parts = [facts, *(Paragraph(["⚠ ", line]) for line in failures)]
    return [Heading(language.text("follow.sources")), *parts] if statuses else []


def source_fields(status: SourceStatus, language: Language) -> dict[str, Any]:
    source = status.source
    times = {
        "last_post": source.last_post,
        "collected_at": source.collected_at,
        "failing_since": source.failing_since,
    }
    return {
        "network": source.network,
        "url": source.url or None,
        "tags": status.tags,
        "posts": status.posts,
        **{name: ts and language.iso(ts) for name, ts in times.items()},
        "unreadable": source.unreadable,
        "failure": failure_text(source, source.failure, language),
    }


def failure_text(source: Source, error: Phrase | None, language: Language) -> str | None:
    phrase = error and failure(source, error)
    return phrase and language.text(phrase.key, **phrase.fields)


def tag_fields(followed: FollowedTag, offers: Sequence[Offer]) -> dict[str, Any]:
    return {
        "tag": followed.spelling,
        "synonyms": followed.synonyms,
        "sources": [
            {"network": s.network, "url": s.url or None, "untagged": s in followed.untagged}
            for s in followed.sources
        ],
        "offers": [offer.spelling for offer in offers if offer.beside.tag == followed.tag],
    }


def _tag_line(followed: FollowedTag, language: Language) -> Line:
    say, synonyms = language.line, [f"#{each}" for each in followed.synonyms]
    tag = (Bold(f"#{followed.spelling}"), say("follow.with", tags=synonyms) if synonyms else "")
    where = "untagged" if followed.untagged == followed.sources else "untagged_on"
    untagged = (
        say(f"follow.{where}", servers=_names(followed.untagged)) if followed.untagged else ""
    )
    return [say("follow.tag_on", tag=tag, servers=_names(followed.sources)), untagged]


def _names(sources: Sequence[Source]) -> list[str]:
    return [source.name for source in sources]
