"""Which of a workspace's channels answers may draw on, by Slack's list and by exports."""

from collections.abc import Collection
from dataclasses import dataclass

from ..database import IN_JSON_LIST, Store, json_list
from ..records import UNLISTED, Channel
from ..state import StateKey
from . import channels


@dataclass(frozen=True)
class ExportListing:
    """What an export says of its workspace's channels, as they stood no earlier than `as_of`."""

    team: str | None
    as_of: float
    public: tuple[Channel, ...]
    private_ids: frozenset[str]
    private_tags: frozenset[str]
    unlisted_tags: frozenset[str]  # of the folders that its index lacks and that were skipped
    included_ids: frozenset[str]  # of the channels of such folders that were read on request
    complete: bool  # a channel that it does not list is not public


def note_joined(store: Store, ids: Collection[str]) -> set[str]:
    """Remember that the bot has been in these channels. Returns all that it has ever been in."""
    if not set(ids) <= set(store.get(StateKey.JOINED_CHANNELS, ())):
        with store.transaction():
            store.put(
                StateKey.JOINED_CHANNELS, sorted({*store.get(StateKey.JOINED_CHANNELS, ()), *ids})
            )
    return set(store.get(StateKey.JOINED_CHANNELS, ()))


def reconcile(store: Store, team: str, public: Collection[Channel], joined: set[str]) -> None:
    """Given every public channel and those that the bot is in, hide what must be hidden.

    That is a channel of this workspace which is no longer listed (private or deleted), or which
    the bot was removed from. One that is known only from an export stays while it is public.
    """
    if store.get(StateKey.LISTED_TEAM) != team:
        store.put(StateKey.LISTED_TEAM, team)
    channels.upsert(store, public)
    removed = note_joined(store, joined) - joined
    visible = channels.of_listed_team(store)
    # Archiving empties a channel, so it neither hides it nor brings a hidden one back.
    shown = {c.id for c in public if c.id not in removed or (c.archived and visible.get(c.id))}
    channels.set_visible(store, [id for id in visible if visible[id] and id not in shown], False)
    channels.set_visible(store, [id for id in visible if not visible[id] and id in shown], True)


def apply_export(store: Store, export: ExportListing) -> list[str]:
    """Bring the channels up to date with an export. Returns the names of those that it hid.

    Exports may be imported in any order. Word that a channel is private always hides it, and only
    an export with newer messages brings it back. Where Slack's own list is known, only that can.
    """
    hidden = _hide_closed(store, export)
    checked_live = channels.of_listed_team(store)
    reopened = store.execute(
        f"SELECT id FROM closed_channels WHERE (id {IN_JSON_LIST} AND as_of < ?)"
        f" OR (id {IN_JSON_LIST} AND NOT private)",
        [json_list(c.id for c in export.public), export.as_of, json_list(export.included_ids)],
    ).fetchall()
    with store.transaction():
        store.executemany("DELETE FROM closed_channels WHERE id = ?", reopened)
        channels.set_visible(store, [id for (id,) in reopened if id not in checked_live], True)

    newest_stored = max((_newest_post(store, c.id) for c in export.public), default=0)
    # A shared channel is also in other workspaces' exports, and must stay under Slack's list.
    others = [channel.id for channel in export.public if channel.id not in checked_live]
    store.execute(
        f"UPDATE channels SET team = ? WHERE id {IN_JSON_LIST}", [export.team, json_list(others)]
    )
    if 0 < newest_stored <= export.as_of:
        channels.update(store, export.public)
    channels.drop_unlisted_copies(store)
    return hidden


def count_unconfirmed(store: Store, export: ExportListing) -> int:
    """How many of the export's channels are hidden because Slack's list has not shown them."""
    visible = channels.of_listed_team(store)
    ids = export.included_ids.union(channel.id for channel in export.public)
    return sum(not visible.get(id, True) for id in ids)


def _hide_closed(store: Store, export: ExportListing) -> list[str]:
    """Hide the channels that the export lists as private, or that it no longer lists."""
    public = {channel.id for channel in export.public}
    closed = dict.fromkeys(export.private_ids, True)  # id -> whether it is known to be private
    stored = store.execute(
        "SELECT id, tag, team FROM channels WHERE id NOT LIKE '#%' AND (team IS ? OR id LIKE ?)",
        [export.team, f"{UNLISTED}%"],
    )
    for id, tag, team in stored.fetchall():
        if id in public or id in closed:
            continue
        if id.startswith(UNLISTED) and tag in export.private_tags:
            closed[id] = True
        elif (
            tag in export.unlisted_tags
            or tag in export.private_tags
            or (export.complete and team is not None and team == export.team)
        ) and 0 < _newest_post(store, id) <= export.as_of:
            closed[id] = False
    rows = [(id, max(export.as_of, _newest_post(store, id)), sure) for id, sure in closed.items()]
    names = {id: c.name for id, c in channels.by_id(store, only_visible=True).items()}
    with store.transaction():
        store.executemany(
            "INSERT INTO closed_channels (id, as_of, private) VALUES (?, ?, ?) ON CONFLICT (id)"
            " DO UPDATE SET as_of = max(as_of, excluded.as_of),"
            " private = private OR excluded.private",
            rows,
        )
        channels.set_visible(store, closed, False)
    return sorted(names[id] for id in closed if id in names)


def _newest_post(store: Store, channel: str) -> float:
    query = "SELECT ts FROM posts WHERE channel = ? ORDER BY ts DESC LIMIT 1"
    return store.scalar(query, [channel]) or 0.0
