"""The suggestion model: saved at training, and kept up with the posts that come after."""

import re
import threading
import time
from collections.abc import Iterable
from hashlib import blake2b

from ...core.corpus import Corpus, Post, drop_duplicates
from ...core.errors import UserError
from ...core.relations.lexicon import Lexicon
from ...core.suggest.model import SuggestModel
from ...core.suggest.ranker import Ranker
from ...core.text.tags import normalised_text
from ...storage.model import snapshots
from ...storage.posts import training_sample, writer
from ...storage.posts.channel_descriptions import Place, places
from ..workspace import Workspace

MAX_UNTRAINED = 20_000  # posts since the last training that are indexed: the newest
PART = "suggestions"


def learn(workspace: Workspace, corpus: Corpus, model: int, lexicon: Lexicon) -> None:
    shipped = Ranker.from_weights(workspace.weights("suggest"))
    described = descriptions(workspace, places(workspace.reader).values())
    trained = SuggestModel.train(corpus, shipped, described, lexicon)
    snapshots.save_part(workspace.store, model, PART, trained.to_arrays())


def descriptions(workspace: Workspace, channels: Iterable[Place]) -> list[Post]:
    """Each channel's name, purpose and topic as a post in it, under a negative id of their hash."""
    analyser, found = workspace.analyser, []
    for place in channels:
        text = f"{re.sub('[-_.]', ' ', place.name)} {place.description}"
        digest = blake2b(f"{place.tag}\0{text}".encode(), digest_size=6).digest()
        body = normalised_text(text)
        found.append(
            Post(-1 - int.from_bytes(digest), 0, 0, text, body, analyser.words(body), (place.tag,))
        )
    return found


class LiveSuggestModel:
    """The trained model, with the posts and channels that have arrived or changed since."""

    def __init__(self, workspace: Workspace, model: snapshots.Model) -> None:
        arrays = snapshots.load_part(workspace.store, model.id, PART)
        if arrays is None:
            raise UserError("errors.untrained")
        self.model, self.lock = SuggestModel.from_arrays(arrays), threading.Lock()
        self.places: dict[str, Place] = {}
        self._last_post, self._last_edit = model.last_post, model.until

    def catch_up(self, workspace: Workspace) -> None:
        store, reader = workspace.store, workspace.reader
        # An edit dated in the future would otherwise hide every real one after it.
        last_post, last_edit = writer.last_id(store), writer.last_edit(store, until=time.time())
        ids = training_sample.arrived(reader, self._last_post, last_post, MAX_UNTRAINED)
        ids += training_sample.edited(reader, self._last_edit, last_edit, MAX_UNTRAINED)
        posts = reader.posts(ids, characters=training_sample.MAX_CHARACTERS / 2)
        if changed := drop_duplicates(posts):
            self.model.index.add(Corpus(changed))
        self._last_post = max(last_post, self._last_post)
        self._last_edit = max(last_edit, self._last_edit)
        if (current := places(reader)) != self.places:
            self.model.index.describe(descriptions(workspace, current.values()))
            self.places = current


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
