"""Slack's channels, which are also tags. They are keyed by id, so a rename keeps their history."""

from collections.abc import Iterable

from ..core.tags import key
from . import cluster_history, decisions, events, models
from .records import Channel
from .store import Store

USES_PER_TRANSACTION = 2_000  # renaming a busy channel must not hold up live messages


def upsert(store: Store, channels: Iterable[Channel]) -> None:
    """Record what Slack says of these channels now. Hidden ones stay hidden."""
    known = describe(store)
    for channel in channels:
        stored = known.get(channel.id)
        if stored is None:
            introduce(store, [channel])
        elif stored != channel:
            rename(store, channel.id, channel.name)
            with store.writing():
                store.sql(
                    "UPDATE channels SET team = coalesce(?, team), archived = ?, general = ?"
                    " WHERE id = ?",
                    (channel.team, channel.archived, channel.general, channel.id),
                )


def introduce(store: Store, channels: Iterable[Channel]) -> None:
    """Add those that are new. A file may be older than what is stored, so it changes no other."""
    for channel in channels:
        if store.value("SELECT 1 FROM channels WHERE id = ?", (channel.id,)):
            continue
        with store.writing():
            store.sql(
                "INSERT OR IGNORE INTO channels (id, name, tag, team, archived, general)"
                " VALUES (?, ?, ?, ?, ?, ?)",
                (
                    channel.id,
                    channel.name,
                    key(channel.name),
                    channel.team,
                    channel.archived,
                    channel.general,
                ),
            )
            # Links to it, and posts in it, may have come first.
            rename(store, channel.id, channel.name)


def rename(store: Store, channel: str, name: str) -> None:
    """Move every use of the channel to its new name. If interrupted, it can be run again."""
    names = {"id": channel, "name": name, "tag": key(name), "most": USES_PER_TRANSACTION}
    old = store.value("SELECT tag FROM channels WHERE id = :id", names)
    if old is None:
        return
    while True:
        with store.writing():
            moved = store.sql(
                """UPDATE OR REPLACE uses SET tag = :tag, spelling = :name
                WHERE (tag, ts, post, origin) IN (
                    SELECT tag, ts, post, origin FROM uses
                    WHERE about = :id AND tag != :tag LIMIT :most
                )""",
                names,
            )
            if moved.rowcount < USES_PER_TRANSACTION:
                store.sql("UPDATE channels SET name = :name, tag = :tag WHERE id = :id", names)
                _follow_rename(store, old, names["tag"])
                return


def archive(store: Store, channel: str, archived: bool = True) -> None:
    """An archived channel is still a topic, but no place to post."""
    with store.writing():
        store.sql("UPDATE channels SET archived = ? WHERE id = ?", (archived, channel))


def hide(store: Store, channel: str, hidden: bool = True) -> None:
    """Take the channel, its name and its posts out of every answer, or bring them back."""
    with store.writing():
        store.sql("UPDATE channels SET visible = ? WHERE id = ?", (not hidden, channel))


def describe(store: Store, *, only_visible: bool = False) -> dict[str, Channel]:
    """The stored channels, by id."""
    rows = store.sql(
        "SELECT id, name, team, archived, general FROM channels WHERE visible OR NOT ?",
        (only_visible,),
    )
    return {row[0]: Channel(*row) for row in rows}


def hidden_names(store: Store) -> set[str]:
    return {tag for (tag,) in store.sql("SELECT tag FROM channels WHERE NOT visible")}


def _follow_rename(store: Store, old: str, new: str) -> None:
    """What is keyed by the old name moves too, unless that name lives on as a hashtag."""
    if old != new and not store.value("SELECT 1 FROM uses WHERE tag = ?", [old]):
        decisions.follow_rename(store, old, new)
        cluster_history.follow_rename(store, old, new)
        events.follow_rename(store, old, new)
        models.request_training(store)  # the model knows it only by its old name
