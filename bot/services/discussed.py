"""The earlier conversations on a draft's subject. The draft is never stored or logged.

The index only proposes posts. What is shown is read from the store when someone asks, so it
follows deletions, edits, opt-outs and late answers at once.
"""

import threading
import time
from collections.abc import Collection
from dataclasses import dataclass
from math import inf

import numpy as np

from ...core.conversations.grouping import Conversation
from ...core.corpus import HOUR, Corpus
from ...core.discussed.closeness import (
    MAX_LISTED,
    MIN_COVERED,
    Precedent,
    close_openers,
    precedents,
)
from ...core.discussed.opener_index import OpenerIndex
from ...core.discussed.wording import Wording
from ...core.errors import UserError
from ...core.text.tags import tag_key
from ...storage.model import snapshots
from ...storage.posts import openers, training_sample, writer
from ...storage.posts.conversations import ConversationReader
from ..privacy import conversation_reader
from ..workspace import Workspace
from .labels import Label, joined_channel
from .stories import dropped_posts, quote

PART = "openers"
MAX_UNTRAINED = 10_000  # posts since the last training that are indexed: the last stored
MAX_CANDIDATES = 8
MAX_READ = MAX_LISTED + 1  # conversations, since one may be unfit to quote
SAME_SITTING = 3 * HOUR
SAME_TEXT = 0.97  # closeness
RUN_BEFORE, RUN_AFTER = 8, 8  # posts of its channel: whether it opened the talk, and was answered


@dataclass(frozen=True)
class Discussion:
    headline: str
    link: str | None
    ts: float
    channel: Label | None
    answered: bool | None  # None unless it opens with a question
    closeness: float


@dataclass(frozen=True)
class PostedAt:
    """Where a draft already stands as a message."""

    channel: str
    ts: float

    def is_in(self, conversation: Conversation) -> bool:
        """Whether the message is in a conversation, or follows it so closely that it may be."""
        lately = any(self.ts - SAME_SITTING <= post.ts <= self.ts for post in conversation.posts)
        return lately and conversation.channel == self.channel

    def repeats(self, found: Precedent) -> bool:
        """Whether the message was just posted in another channel too, and got no answer there."""
        is_copy = found.closeness >= SAME_TEXT and self.ts - found.headline.post.ts <= SAME_SITTING
        return is_copy and not found.answered


def discussed_before(
    workspace: Workspace, text: str, at: float | None = None, posted: PostedAt | None = None
) -> list[Discussion]:
    """The close conversations that began before `at`, or before the message and apart from it."""
    draft, live = Wording(text), load_current(workspace)
    reader, until = conversation_reader(workspace), posted.ts if posted else at or inf
    with live.lock:
        covered = live.index.nearest(live.index.idf(draft.terms), MAX_CANDIDATES)
    likely = [post for post, share in covered.items() if share >= MIN_COVERED]
    if not likely or draft.follows_on or draft.is_passing:
        return []
    earlier = [post for post in reader.quotable(likely).values() if post.ts < until]
    close = close_openers(draft, earlier, live.idf)
    if not close:
        return []
    talks = reader.around(list(close)[:MAX_READ], RUN_BEFORE, RUN_AFTER)
    dropped = dropped_posts(workspace, talks)
    talks = [talk for talk in talks if talk.opener.id not in dropped]
    talks = [talk for talk in talks if not (posted and posted.is_in(talk))]
    found = precedents(draft, close, talks, reader.names(talks))
    found = [each for each in found if not (posted and posted.repeats(each))]
    return [_discussion(workspace, reader, each) for each in found]


def _discussion(workspace: Workspace, quoting: ConversationReader, found: Precedent) -> Discussion:
    post, quotation = found.headline.post, quote(quoting, found.headline)
    name = quoting.channel_names().get(post.channel or "")
    channel = Label(tag_key(name), name, joined_channel(workspace, post.channel)) if name else None
    return Discussion(
        quotation.text, quotation.link, post.ts, channel, found.answered, found.closeness
    )


def learn(workspace: Workspace, corpus: Corpus, model: int) -> None:
    """Index the openers. The corpus is of tagged posts, and so lacks the catch-all channels."""
    reader, index = workspace.reader, OpenerIndex()
    index.add(openers.texts(reader, openers.remembered(reader, writer.last_id(workspace.store))))
    snapshots.save_part(workspace.store, model, PART, index.to_arrays())


class LiveOpenerIndex:
    """The model's index, kept up with the posts that have arrived or changed since."""

    def __init__(self, workspace: Workspace, model: snapshots.Model) -> None:
        arrays = snapshots.load_part(workspace.store, model.id, PART)
        if arrays is None:
            raise UserError("errors.untrained")
        self.index, self.lock = OpenerIndex(**arrays), threading.Lock()
        self._last_post, self._last_edit = model.last_post, model.until

    def idf(self, words: Collection[str]) -> dict[str, float]:
        with self.lock:
            return self.index.idf(words)

    def catch_up(self, workspace: Workspace) -> None:
        store, reader = workspace.store, workspace.reader
        last_post, last_edit = writer.last_id(store), writer.last_edit(store, until=time.time())
        if last_post <= self._last_post and last_edit <= self._last_edit:
            return
        arrived = training_sample.arrived(reader, self._last_post, last_post, MAX_UNTRAINED)
        edited = training_sample.edited(reader, self._last_edit, last_edit, MAX_UNTRAINED)
        new = np.setdiff1d(list(openers.among(reader, arrived)), self.index.posts).tolist()
        self.index.add(openers.texts(reader, {*new, *openers.among(reader, edited) & {*edited}}))
        self._last_post = max(last_post, self._last_post)
        self._last_edit = max(last_edit, self._last_edit)


def load_current(workspace: Workspace) -> LiveOpenerIndex:
    model = workspace.require_model()
    # Starting afresh now and then drops the older of the untrained posts, and so bounds the memory.
    arrived = writer.last_id(workspace.store) - model.last_post
    version = model.id, max(arrived, 0) // (4 * MAX_UNTRAINED)
    live = workspace.cached(PART, version, lambda: LiveOpenerIndex(workspace, model))
    with live.lock:
        live.catch_up(workspace)
    return live
