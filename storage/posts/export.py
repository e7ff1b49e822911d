"""Reads the posts back out as records."""

from collections import defaultdict
from collections.abc import Iterator

from ...core.text.tags import tag_key, typed_tags
from ..database import IN_JSON_LIST, json_list
from ..records import MAX_TAGS, Record
from . import channels
from .reader import Reader

CHUNK = 2_000


def records(reader: Reader) -> Iterator[Record]:
    """Every visible post, in the order stored, with all of its tags in `tags`.

    Hidden channels and people who opted out are left out: an export does not carry those marks,
    so importing it elsewhere would bring them into sight.
    """
    visible = channels.by_id(reader.store, only_visible=True)
    last = 0
    while rows := reader.execute(
        "SELECT p.id, p.network, source_id, handle, ts, text, name, channel, url, thread, version,"
        " reactions, link_titles FROM visible_posts p CROSS JOIN authors a ON a.id = p.author"
        " WHERE p.id > ? ORDER BY p.id LIMIT ?",
        (last, CHUNK),
    ).fetchall():
        last = rows[-1][0]
        tags: defaultdict[int, dict[str, str]] = defaultdict(dict)
        named: defaultdict[int, set[str]] = defaultdict(set)
        for post, tag, spelling, about in reader.store.execute(
            "SELECT post, tag, spelling, about FROM uses"
            f" WHERE post {IN_JSON_LIST} ORDER BY post, tag, origin DESC",
            (json_list(row[0] for row in rows),),
        ):
            if about is None or about in visible:
                tags[post].setdefault(tag, spelling)
            if about in visible:
                named[post].add(about)
        for post, network, id, user, ts, text, name, channel, *details in rows:
            url, thread, version, reactions, link_titles = details
            if channel in visible:  # even one whose name makes no tag
                named[post].add(channel)
            yield Record(
                network=network,
                id=id,
                user=user,
                ts=ts,
                text=text,
                name=name,
                tags=_listed(tags[post], text),
                channel=channel,
                url=url,
                thread=thread,
                version=version,
                channels=tuple(visible[about] for about in sorted(named[post])),
                reactions=reactions,
                link_titles=tuple(link_titles.splitlines()),
            )


def _listed(spellings: dict[str, str], text: str) -> tuple[str, ...]:
    """A post's tags, given by key. If too many to list, those in its text are left out."""
    typed = set(map(tag_key, typed_tags(text))) if len(spellings) > MAX_TAGS else ()
    return tuple(spelling for tag, spelling in spellings.items() if tag not in typed)[:MAX_TAGS]
