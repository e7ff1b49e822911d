"""Which tags a post uses, and how: typed, linked, or by being posted in a channel."""

import re
from functools import cached_property
from typing import NamedTuple

from ...core.text.tags import MAX_TAG_LENGTH, MAX_TAGS_PER_POST, tag_key, typed_tags, without_hash
from ..database import Store
from ..records import Record

CHANNEL_LINK = re.compile(r"<#([A-Z0-9]+)(?:\|[^<>]*)?>")


class Use(NamedTuple):
    tag: str
    origin: str
    spelling: str
    about: str | None  # the id of the channel that the tag names


class Tagger:
    """Finds uses, given the channels as they stand in one transaction."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._names: dict[str, tuple[str, str]] = {}

    def uses(self, post: Record) -> list[Use]:
        """Each tag once for each origin, in its first spelling.

        Only the first `MAX_TAGS_PER_POST` links and typed tags count; the text keeps the rest.
        Listed tags are stored nowhere else, so all of them are kept.
        """
        found: dict[tuple[str, str], Use] = {}
        if post.channel:
            use = self._of_channel(post.channel, "posted")
            found[use.tag, use.origin] = use
        if "<#" in post.text:
            for channel in CHANNEL_LINK.findall(post.text)[:MAX_TAGS_PER_POST]:
                use = self._of_channel(channel, "linked")
                found[use.tag, use.origin] = use

        # On another network `#giants` names no channel, and must not be renamed or hidden with one.
        channels = self._channels if post.channel and "#" in post.text else {}
        spellings = typed_tags(post.text, channels)
        if len(spellings) > MAX_TAGS_PER_POST:
            spellings = list(dict.fromkeys(spellings))[:MAX_TAGS_PER_POST]
        for listed in post.tags:
            # An export lists every tag of a post, its channels too; those were never typed.
            tag = tag_key(listed)
            if (tag, "posted") not in found and (tag, "linked") not in found:
                spellings.append(without_hash(listed))
        for spelling in spellings:
            if (tag := tag_key(spelling)) and len(spelling) <= MAX_TAG_LENGTH:
                found.setdefault((tag, "typed"), Use(tag, "typed", spelling, channels.get(tag)))
        # A file may give a channel a name, such as `#`, of which the key is empty.
        return [use for use in found.values() if use.tag]

    def in_draft(self, text: str) -> list[str]:
        """The keys of the tags that a text types or links."""
        linked = (self._of_channel(channel, "linked").tag for channel in CHANNEL_LINK.findall(text))
        typed = typed_tags(text, self._channels if "#" in text else ())
        return list(dict.fromkeys([*map(tag_key, typed), *linked]))[:MAX_TAGS_PER_POST]

    def _of_channel(self, channel: str, origin: str) -> Use:
        if channel not in self._names:
            row = self._store.execute("SELECT tag, name FROM channels WHERE id = ?", (channel,))
            self._names[channel] = row.fetchone() or (channel, channel)
        tag, name = self._names[channel]
        return Use(tag, origin, name, channel)

    @cached_property
    def _channels(self) -> dict[str, str]:
        """Ids by tag. Where two share a name, a live channel comes before an archived one."""
        return dict(
            self._store.execute(
                "SELECT tag, id FROM channels WHERE visible ORDER BY archived DESC, id"
            )
        )
