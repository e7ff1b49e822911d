"""Slack's channels, which are also tags. They are keyed by id, so a rename keeps their history."""

from collections.abc import Collection, Iterable

from ...core.text.tags import tag_key
from ..curation import cluster_history, decisions, events
from ..database import IN_JSON_LIST, Store, json_list
from ..model import snapshots
from ..records import SLACK, UNLISTED, Channel, Record
from ..state import StateKey

ROWS_PER_TRANSACTION = 2_000  # renaming a busy channel must not hold up live messages

# An export that does not name its workspace is taken to be from this one, which is the safe side.
_OF_LISTED_TEAM = ":team NOTNULL AND (team = :team OR (team IS NULL AND id NOT LIKE '#%'))"


def upsert(store: Store, channels: Collection[Channel]) -> None:
    """Record what Slack says of these channels now. Hidden ones stay hidden."""
    known = by_id(store)
    insert_missing(store, [channel for channel in channels if channel.id not in known])
    if moved := [(c.team, c.id) for c in channels if c.id in known and known[c.id].team != c.team]:
        store.executemany("UPDATE channels SET team = coalesce(?, team) WHERE id = ?", moved)
    update(store, channels)


def update(store: Store, channels: Iterable[Channel]) -> None:
    """Rename, describe, archive and unarchive those of the channels that are stored."""
    known = by_id(store)
    for channel in channels:
        stored = known.get(channel.id)
        if stored and stored.name != channel.name:
            rename(store, channel.id, channel.name)
        if stored and channel.description not in (None, stored.description):
            query = "UPDATE channels SET description = ? WHERE id = ?"
            store.execute(query, (channel.description, channel.id))
        if stored and (stored.archived, stored.general) != (channel.archived, channel.general):
            store.execute(
                "UPDATE channels SET archived = ?, general = ? WHERE id = ?",
                (channel.archived, channel.general, channel.id),
            )


def insert_missing(store: Store, channels: Iterable[Channel]) -> None:
    """Add those that are new. A file may be older than what is stored, so it changes no other.

    A new channel starts hidden if an export showed that it is not public, or if it is of the
    workspace whose list the server reads: that list would have brought it already.
    """
    new = [c for c in channels if not store.scalar("SELECT 1 FROM channels WHERE id = ?", [c.id])]
    if not new:
        return
    with store.transaction():
        store.executemany(
            "INSERT OR IGNORE INTO channels (id, name, tag, team, archived, general, description)"
            " VALUES (?, ?, ?, ?, ?, ?, coalesce(?, ''))",
            [
                (c.id, c.name, tag_key(c.name), c.team, c.archived, c.general, c.description)
                for c in new
            ],
        )
        store.execute(
            "UPDATE channels SET visible = 0 WHERE id IN (SELECT value FROM json_each(:new))"
            f" AND (id IN (SELECT id FROM closed_channels) OR ({_OF_LISTED_TEAM}))",
            {"new": json_list(c.id for c in new), "team": store.get(StateKey.LISTED_TEAM)},
        )
        for channel in new:  # links to it may have come first
            rename(store, channel.id, channel.name)


def rename(store: Store, channel: str, name: str) -> None:
    """Move every use of the channel to its new name. If interrupted, it can be run again."""
    names = {"id": channel, "name": name, "tag": tag_key(name), "limit": ROWS_PER_TRANSACTION}
    old = store.scalar("SELECT tag FROM channels WHERE id = :id", names)
    if old is None:
        return
    while True:
        with store.transaction():
            moved = store.execute(
                """UPDATE OR REPLACE uses SET tag = :tag, spelling = :name
                WHERE (tag, ts, post, origin) IN (
                    SELECT tag, ts, post, origin FROM uses
                    WHERE about = :id AND tag != :tag LIMIT :limit
                )""",
                names,
            )
            if moved.rowcount < ROWS_PER_TRANSACTION:
                store.execute("UPDATE channels SET name = :name, tag = :tag WHERE id = :id", names)
                _follow_rename(store, old, names["tag"])
                return


def hide(store: Store, channel: str) -> None:
    """Take the channel, its name and its posts out of every answer."""
    set_visible(store, [channel], False)


def set_visible(store: Store, ids: Collection[str], visible: bool) -> None:
    """Show or hide channels. If that changes which posts are seen, a training is requested."""
    if not ids:
        return
    changing, values = f"id {IN_JSON_LIST} AND visible != ?", [json_list(ids), visible]
    with_posts = "EXISTS (SELECT 1 FROM posts WHERE channel = channels.id)"
    with store.transaction():
        if store.scalar(f"SELECT 1 FROM channels WHERE {changing} AND {with_posts}", values):
            snapshots.request_training(store)
            hidden = set(newly_hidden(store))
            hidden = hidden.difference(ids) if visible else hidden.union(ids)
            store.put(StateKey.NEWLY_HIDDEN, sorted(hidden))
        store.execute(f"UPDATE channels SET visible = NOT visible WHERE {changing}", values)


def newly_hidden(store: Store) -> list[str]:
    """The ids of the hidden channels whose posts the model may have learned from."""
    return store.get(StateKey.NEWLY_HIDDEN, [])


def tags_used_in(store: Store, ids: Collection[str]) -> set[str]:
    """The keys of the tags of these channels' posts, visible or not."""
    query = "SELECT DISTINCT tag FROM posts p CROSS JOIN uses ON post = p.id WHERE p.channel"
    return {tag for (tag,) in store.execute(f"{query} {IN_JSON_LIST}", [json_list(ids)])}


def of_listed_team(store: Store) -> dict[str, bool]:
    """The ids of the channels that Slack's list decides on, each with whether it is visible."""
    query = f"SELECT id, visible FROM channels WHERE {_OF_LISTED_TEAM}"
    return {
        id: bool(visible)
        for id, visible in store.execute(query, {"team": store.get(StateKey.LISTED_TEAM)})
    }


def holding(store: Store, posts: Iterable[Record]) -> str | None:
    """The id of another channel in which one of these Slack posts is stored, if there is one."""
    query = """SELECT channel FROM posts p CROSS JOIN authors a ON a.id = author
        WHERE ts = ? AND +p.network = ? AND text = ? AND handle = ? AND +channel != ?"""
    found = (store.scalar(query, [p.ts, SLACK, p.text, p.user, p.channel]) for p in posts)
    return next(filter(None, found), None)


def drop_unlisted_copies(store: Store) -> None:
    """Delete posts of unlisted folders that have since been stored under their channel's id."""
    copies = f"""SELECT p.id FROM channels c CROSS JOIN posts p ON p.channel = c.id
        WHERE c.id LIKE '{UNLISTED}%' AND EXISTS (
            SELECT 1 FROM posts WHERE author = p.author AND ts = p.ts AND text = p.text
            AND channel NOT LIKE '{UNLISTED}%'
        )"""
    ids = [id for (id,) in store.execute(copies)]
    for start in range(0, len(ids), ROWS_PER_TRANSACTION):
        chunk = json_list(ids[start : start + ROWS_PER_TRANSACTION])
        store.execute(f"DELETE FROM posts WHERE id {IN_JSON_LIST}", [chunk])
        snapshots.request_training(store)


def delete_unused(store: Store) -> None:
    """Delete imported channels, with their names and purposes, once no post accounts for them.

    An export's empty channels stay while any channel of its workspace has a post.
    """
    store.execute(
        f"""WITH used AS (
            SELECT id, coalesce(team, '') AS team FROM channels c
            WHERE EXISTS (SELECT 1 FROM posts WHERE channel = c.id)
            OR EXISTS (SELECT 1 FROM uses WHERE about = c.id)
        )
        DELETE FROM channels WHERE id NOT IN (SELECT id FROM used)
        AND NOT coalesce({_OF_LISTED_TEAM}, 0) AND (
            substr(id, 1, 1) IN ('#', '{UNLISTED}')
            OR coalesce(team, '') NOT IN (SELECT team FROM used WHERE id NOT LIKE '#%')
        )""",
        {"team": store.get(StateKey.LISTED_TEAM)},
    )


def by_id(store: Store, *, only_visible: bool = False) -> dict[str, Channel]:
    """The stored channels, by id."""
    rows = store.execute(
        "SELECT id, name, team, archived, general, description FROM channels"
        " WHERE visible OR NOT ?",
        (only_visible,),
    )
    return {row[0]: Channel(*row) for row in rows}


def visible_tag(store: Store, channel: str) -> str | None:
    """The key of a channel's name, unless the channel is unknown or hidden."""
    return store.scalar("SELECT tag FROM channels WHERE id = ? AND visible", [channel])


def hidden_names(store: Store) -> set[str]:
    """The tag keys of the hidden channels."""
    return {tag for (tag,) in store.execute("SELECT tag FROM channels WHERE NOT visible")}


def _follow_rename(store: Store, old: str, new: str) -> None:
    """What is keyed by the old name moves too, unless that name lives on as a hashtag."""
    if old != new and not store.scalar("SELECT 1 FROM uses WHERE tag = ?", [old]):
        decisions.follow_rename(store, old, new)
        cluster_history.follow_rename(store, old, new)
        events.follow_rename(store, old, new)
        snapshots.request_training(store)  # the model knows it only by its old name
