"""What every use case works with: the settings, the store, the model and the time."""

import json
import threading
import time
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from ..core.clusters.thesaurus import Thesaurus
from ..core.corpus import DAY
from ..core.errors import UserError
from ..core.relations.lexicon import Lexicon
from ..core.text.tokenizer import Analyser
from ..storage.curation import decisions
from ..storage.database import Store
from ..storage.model import lexicon_files, relations, snapshots, user_dictionary
from ..storage.posts.reader import Reader
from .privacy import retention_cutoff
from .settings import Settings

ARCHIVE_AFTER = 28 * DAY  # with no post for this long, "now" is the time of the newest post

T = TypeVar("T")


class Workspace:
    """One for each process. Safe to share between threads: each gets its own connection."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._thread = threading.local()
        self._cache: dict[str, tuple[Hashable, Any]] = {}
        self._locks: dict[str, threading.Lock] = {}

    @property
    def store(self) -> Store:
        if not hasattr(self._thread, "store"):
            self._thread.store = Store(self.settings.db)
        return self._thread.store

    @property
    def reader(self) -> Reader:
        catch_alls, since = (
            self.settings.catch_alls | {"random"},
            int(retention_cutoff(self.settings)),
        )
        return Reader(self.store, self.analyser, catch_alls, keep_since=since)

    @property
    def analyser(self) -> Analyser:
        store, engine = self.store, self.settings.analyser
        revision = user_dictionary.revision(store)
        return self.cached(
            "analyser", revision, lambda: Analyser(engine, user_dictionary.load(store))
        )

    @property
    def model(self) -> snapshots.Model | None:
        return snapshots.current(self.store)

    @property
    def thesaurus(self) -> Thesaurus:
        store, model = self.store, self.model
        version = model and model.id, decisions.revision(store)
        return self.cached("thesaurus", version, lambda: relations.thesaurus(store, version[0]))

    @property
    def lexicon(self) -> Lexicon:
        """For tags that the model does not know. Its files are read again after each training."""
        settings, model = self.settings, self.model

        def load() -> Lexicon:
            try:
                return lexicon_files.load(settings.lexicon, settings.shipped_lexicon)
            except UserError:  # training tells the operator; members still get their answers
                return lexicon_files.load(shipped=settings.shipped_lexicon)

        return self.cached("lexicon", model and model.id, load)

    def now(self) -> float:
        """The present, or the moment after the newest post if the store is an old archive."""
        clock, newest = time.time(), self.reader.newest_time()
        if newest is None:
            return clock
        return newest + 1 if clock - newest > ARCHIVE_AFTER else max(clock, newest + 1e-3)

    def require_posts(self) -> None:
        if self.reader.newest_time() is None:
            raise UserError("errors.empty")

    def require_model(self) -> snapshots.Model:
        self.require_posts()
        if model := self.model:
            return model
        raise UserError("errors.untrained")

    def weights(self, task: str) -> Any:
        """A task's learned weights: from the `weights` setting's folder, or as shipped."""
        chosen = self.settings.weights and self.settings.weights / f"{task}.json"
        file = chosen if chosen and chosen.exists() else snapshots.SHIPPED_WEIGHTS / f"{task}.json"
        return self.cached(f"weights of {task}", None, lambda: json.loads(file.read_bytes()))

    def cached(self, name: str, version: Hashable, build: Callable[[], T]) -> T:
        """What `build` returns, built once and again only when `version` changes."""
        with self._locks.setdefault(name, threading.Lock()):
            if name not in self._cache or self._cache[name][0] != version:
                self._cache.pop(name, None)  # so that two large models are never held at once
                self._cache[name] = version, build()
            return self._cache[name][1]
