"""Tags and channels as a digest shows them."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...storage.posts.reader import FOREVER, Reader
from ...storage.state import StateKey
from ..workspace import Workspace


@dataclass(frozen=True)
class Label:
    tag: str
    spelling: str
    channel: str | None = None  # the id of the channel of this name, if the bot is in it


def labels(
    workspace: Workspace,
    reader: Reader,
    synonyms: Sequence[str],
    since: float = -FOREVER,
    until: float = FOREVER,
) -> tuple[Label, ...]:
    """The spellings used in a period: a curator's choice, then by how many people used each."""
    preferred, used = workspace.thesaurus.preferred, reader.usage(synonyms, since, until)
    if synonyms[0] in preferred:
        used = reader.usage(synonyms[:1]) | used
    ranked = sorted(used.values(), key=lambda usage: (usage.tag not in preferred, -usage.people))
    return tuple(Label(u.tag, u.spelling, joined_channel(workspace, u.channel)) for u in ranked)


def joined_channel(workspace: Workspace, channel: str | None) -> str | None:
    """The id, if Slack can link it: an imported channel may be another workspace's."""
    return channel if channel in workspace.store.get(StateKey.JOINED_CHANNELS, ()) else None
