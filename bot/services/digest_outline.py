"""A digest as it is kept once posted, and what may be shown of it later.

An outline is the digest with a checksum in place of each quote and no links, so that a post's
words are stored once and leave the store with it. Nothing is chosen anew from an outline: a story
can go, return or follow its post's edit, but no other takes its place.
"""

import zlib
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

from pydantic import TypeAdapter

from ...core.conversations.headlines import Headline, headline, quotable_texts
from ...core.corpus import Post
from ...core.text.tags import tag_key
from ...storage.curation import dropped_stories
from ...storage.posts import activity
from ...storage.posts.conversations import ConversationReader
from ...storage.posts.reader import Reader
from ..privacy import conversation_reader
from ..workspace import Workspace
from .digest import Digest
from .labels import Label
from .stories import Quotation, StoryNews, naming_nobody, quote

_JSON = TypeAdapter(Digest)

Requote = Callable[[Quotation], Quotation | None]


def outline_of(digest: Digest) -> Digest:
    def blank(quotation: Quotation) -> Quotation:
        return replace(quotation, text=_checksum(quotation.text), link=None)

    return replace(
        digest,
        stories=_requoted(digest.stories, blank),
        questions=_requoted(digest.questions, blank),
        untagged=tuple(replace(proposal, link=None) for proposal in digest.untagged),
    )


def to_json(outline: Digest) -> str:
    return _JSON.dump_json(outline).decode()


def from_json(text: str) -> Digest:
    """Raises `ValidationError` for one that was written in another layout."""
    return _JSON.validate_json(text)


def quoted_posts(outline: Digest) -> list[int]:
    """The ids of the posts that it quotes or links to."""
    told = (*outline.stories, *outline.questions)
    quoted = [quotation.post for story in told for quotation in story.quotations]
    return quoted + [proposal.post for proposal in outline.untagged]


def without_deleted(outline: Digest, stored: Collection[int]) -> Digest:
    """Without what rests on a post that is no longer stored, and so can never return."""

    def if_stored(quotation: Quotation) -> Quotation | None:
        return quotation if quotation.post in stored else None

    return replace(
        outline,
        stories=_requoted(outline.stories, if_stored),
        questions=_requoted(outline.questions, if_stored),
        untagged=tuple(proposal for proposal in outline.untagged if proposal.post in stored),
    )


def fill(workspace: Workspace, reader: Reader, outline: Digest) -> Digest:
    """The digest with its quotes as the posts read now, less whatever `reader` may not show."""
    quoting = conversation_reader(workspace, reader)
    posts = quoting.quotable(quoted_posts(outline))
    dropped = dropped_stories.posts(workspace.store)

    def told(stories: Iterable[StoryNews], reword: bool) -> tuple[StoryNews, ...]:
        def requote(old: Quotation) -> Quotation | None:
            found = old.post in posts and _headline(quoting, posts[old.post], old.text, reword)
            return quote(quoting, found) if found else None

        kept = (s for s in stories if dropped.isdisjoint(s.identity))
        allowed = (s for s in kept if not (s.tag and s.tag.tag in quoting.withheld))
        return _requoted(allowed, requote)

    sources = reader.sources(posts)
    return replace(
        _without_hidden_tags(quoting, outline),
        stories=told(outline.stories, reword=True),
        questions=told(outline.questions, reword=False),  # reworded, it may no longer be open
        untagged=tuple(
            replace(proposal, link=sources[proposal.post].url)
            for proposal in outline.untagged
            if proposal.post in sources and tag_key(proposal.proposed) not in quoting.withheld
        ),
    )


def narrowed(outline: Digest, reader: Reader) -> Digest:
    """Without what was counted over channels that `reader` cannot see."""
    posts, people = activity.count_writers(reader, outline.since, outline.until)
    bare = Digest(outline.since, outline.until, posts, people, outline.month, outline.past)
    return replace(bare, stories=outline.stories, questions=outline.questions)


def _requoted(stories: Iterable[StoryNews], requote: Requote) -> tuple[StoryNews, ...]:
    """Each story with its quotes replaced. One that loses a quote is left out."""
    kept = []
    for story in stories:
        quoted, follows = requote(story.headline), story.follows and requote(story.follows)
        if quoted and (follows or not story.follows):
            kept.append(replace(story, headline=quoted, follows=follows))
    return tuple(kept)


def _headline(
    quoting: ConversationReader, post: Post, checksum: str, reword: bool
) -> Headline | None:
    """The sentence that was quoted if the post still has it, or else the post's best."""
    for text in quotable_texts(post):
        if _checksum(text) == checksum:
            return Headline(text, post, quality=0.0)
    if not reword:
        return None
    around = quoting.around([post.id])
    if not around:
        return None
    anonymous = naming_nobody(quoting, around)
    return headline(around[0], quoting.names(around), [post], anonymous, strict=True)


def _without_hidden_tags(quoting: ConversationReader, digest: Digest) -> Digest:
    def in_sight(tag: str) -> bool:
        return tag not in quoting.withheld and quoting.reader.spelling(tag) is not None

    def all_in_sight(*labels: Label) -> bool:
        return all(in_sight(label.tag) for label in labels)

    def may_name(event: str) -> bool:
        """An event has a tag's name, or one that a curator gave it."""
        tag = tag_key(event)
        return in_sight(tag) if event.startswith("#") else tag not in quoting.withheld

    return replace(
        digest,
        topics=tuple(t for t in digest.topics if all_in_sight(*t.tags, *t.variants)),
        events=tuple(event for event in digest.events if may_name(event.asked_as)),
        upcoming=tuple(e for e in digest.upcoming if tag_key(e.name) not in quoting.withheld),
        rivalries=tuple(r for r in digest.rivalries if all_in_sight(*r.tags)),
        synonyms=tuple(s for s in digest.synonyms if all_in_sight(s.new, s.known)),
    )


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"
