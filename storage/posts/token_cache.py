"""The cache of each post's words, filled when a job first needs them."""

import logging
import sqlite3
import sys
import time
from collections.abc import Mapping
from contextlib import suppress

from ...core.text.tags import normalised_text
from ...core.text.tokenizer import Analyser
from ..database import IN_JSON_LIST, Store, json_list

log = logging.getLogger(__name__)

WORTH_SAVING = 0.03  # seconds; quicker work is done again faster than a transaction commits

Analysis = tuple[str, tuple[str, ...]]  # the body and its words


def analyse(store: Store, analyser: Analyser, texts: Mapping[int, str]) -> dict[int, Analysis]:
    """The analysis of each post, given its text by its id.

    A post on which the analyser fails has no words, and is tried again the next time.
    """
    cached = store.execute(
        f"SELECT post, stamp, body, words FROM analyses WHERE post {IN_JSON_LIST}",
        [json_list(texts)],
    )
    analyses = {
        post: (said, tuple(map(sys.intern, words.split("\t"))) if words else ())
        for post, stamp, said, words in cached
        if stamp == analyser.cache_key(texts[post], said)
    }
    fresh, started = [], time.thread_time()
    for post in sorted(texts.keys() - analyses.keys()):
        try:
            said = normalised_text(texts[post])
            words = analyser.words(said)
        except (ImportError, OSError, MemoryError):  # no fault of this post
            raise
        except Exception as error:
            # The error's message may quote the post.
            log.warning("Post %d could not be analysed (%s).", post, type(error).__name__)
            analyses[post] = "", ()
            continue
        analyses[post] = said, words
        stamp = analyser.cache_key(texts[post], said)
        fresh.append((stamp, said, "\t".join(words), post, texts[post]))
    if time.thread_time() - started >= WORTH_SAVING:
        # Selecting from `posts` keeps out a text that was erased or edited meanwhile.
        with suppress(sqlite3.OperationalError):  # a full disk must not cost the answer
            store.executemany(
                "INSERT OR REPLACE INTO analyses"
                " SELECT id, ?, ?, ? FROM posts WHERE id = ? AND text = ?",
                fresh,
            )
    return analyses
