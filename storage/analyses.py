"""The cache of each post's words, filled when a job first needs them."""

import sqlite3
import sys
import time
from collections.abc import Mapping
from contextlib import suppress

from ..core.analysis import Analyser
from ..core.tags import body
from .store import AMONG, Store, listed

WORTH_SAVING = 0.03  # seconds; quicker work is done again faster than a transaction commits

Analysis = tuple[str, tuple[str, ...]]  # the body and its words


def analyse(store: Store, analyser: Analyser, texts: Mapping[int, str]) -> dict[int, Analysis]:
    """The analysis of each post, given its text by its id."""
    cached = store.sql(
        f"SELECT post, stamp, body, words FROM analyses WHERE post {AMONG}",
        [listed(texts)],
    )
    analyses = {
        post: (said, tuple(map(sys.intern, words.split("\t"))) if words else ())
        for post, stamp, said, words in cached
        if stamp == analyser.stamp(texts[post], said)
    }
    fresh, started = [], time.thread_time()
    for post in sorted(texts.keys() - analyses.keys()):
        said = body(texts[post])
        words = tuple(map(sys.intern, analyser.words(said)))
        analyses[post] = said, words
        stamp = analyser.stamp(texts[post], said)
        fresh.append((stamp, said, "\t".join(words), post, texts[post]))
    if time.thread_time() - started >= WORTH_SAVING:
        # Selecting from `posts` keeps out a text that was erased or edited meanwhile.
        with suppress(sqlite3.OperationalError):  # a full disk must not cost the answer
            store.many(
                "INSERT OR REPLACE INTO analyses"
                " SELECT id, ?, ?, ? FROM posts WHERE id = ? AND text = ?",
                fresh,
            )
    return analyses
