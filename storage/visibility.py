"""Which of a workspace's channels answers may draw on."""

from collections.abc import Collection

from . import channels
from .records import Channel
from .store import AMONG, Store, listed

JOINED = "channels ever joined"


def note_joined(store: Store, ids: Collection[str]) -> set[str]:
    """Remember that the bot has been in these channels. Returns all that it has ever been in."""
    if not set(ids) <= set(store.get(JOINED, ())):
        with store.writing():
            store.put(JOINED, sorted({*store.get(JOINED, ()), *ids}))
    return set(store.get(JOINED, ()))


def reconcile(store: Store, team: str, public: Collection[Channel], joined: set[str]) -> None:
    """Given every public channel and those that the bot is in, hide what must be hidden.

    That is a channel of this workspace which is no longer listed (private or deleted), or which
    the bot was removed from. One that is known only from an export stays while it is public. An
    export that does not name its workspace is taken to be from this one, which is the safe side.
    """
    channels.upsert(store, public)
    removed = note_joined(store, joined) - joined
    stored = store.sql(
        "SELECT id, visible FROM channels WHERE team = ? OR (team IS NULL AND id NOT LIKE '#%')",
        [team],
    ).fetchall()
    hidden = {id for id, visible in stored if not visible}
    # Archiving empties a channel, so it neither hides it nor brings a hidden one back.
    shown = {
        channel.id
        for channel in public
        if channel.id not in removed or (channel.archived and channel.id not in hidden)
    }
    if changed := [id for id, visible in stored if bool(visible) != (id in shown)]:
        store.sql(
            f"UPDATE channels SET visible = id {AMONG} WHERE id {AMONG}",
            [listed(shown), listed(changed)],
        )
