"""What suggestions remember: saved at training, and kept up with the posts that come after."""

import threading
import time

from ...core.corpus import Corpus, drop_duplicates
from ...core.errors import UserError
from ...core.suggest.post_index import PostIndex
from ...core.suggest.ranker import Ranker
from ...core.suggest.training_data import replay
from ...storage.model import snapshots
from ...storage.posts import training_sample, writer
from ..workspace import Workspace

MAX_UNTRAINED = 20_000  # posts since the last training that are remembered: the newest
PART = "suggestions"


def learn(workspace: Workspace, corpus: Corpus, model: int) -> None:
    index = PostIndex.of(corpus)
    ranker = Ranker.from_weights(workspace.weights("suggest")).fine_tune(replay(index, corpus))
    snapshots.save_part(workspace.store, model, PART, index.to_arrays() | ranker.to_arrays())


class LiveSuggestModel:
    """The model's memory, kept up with the posts that have arrived or changed since."""

    def __init__(self, workspace: Workspace, model: snapshots.Model) -> None:
        arrays = snapshots.load_part(workspace.store, model.id, PART)
        if arrays is None:
            raise UserError("errors.untrained")
        self.index, self.ranker = PostIndex.from_arrays(arrays), Ranker.from_arrays(arrays)
        self.lock = threading.Lock()
        self._last_post, self._last_edit = model.last_post, model.until

    def catch_up(self, workspace: Workspace) -> None:
        store, reader = workspace.store, workspace.reader
        # An edit dated in the future would otherwise hide every real one after it.
        last_post, last_edit = writer.last_id(store), writer.last_edit(store, until=time.time())
        ids = training_sample.arrived(reader, self._last_post, last_post, MAX_UNTRAINED)
        ids += training_sample.edited(reader, self._last_edit, last_edit, MAX_UNTRAINED)
        if changed := drop_duplicates(reader.posts(ids)):
            self.index.add(Corpus(changed))
        self._last_post = max(last_post, self._last_post)
        self._last_edit = max(last_edit, self._last_edit)


def load_current(workspace: Workspace) -> LiveSuggestModel:
    model = workspace.require_model()
    # Starting afresh now and then drops the older of the untrained posts, and so bounds the memory.
    arrived = writer.last_id(workspace.store) - model.last_post
    live = workspace.cached(
        PART,
        (model.id, max(arrived, 0) // (2 * MAX_UNTRAINED)),
        lambda: LiveSuggestModel(workspace, model),
    )
    with live.lock:
        live.catch_up(workspace)
    return live
