"""Each tag as it is used: in which words, by whom, when, and in whose company."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from ..corpus import DAY, HOUR, Corpus, Post, sample_evenly
from ..ml.sparse import (
    Array,
    Matrix,
    count_matrix,
    largest,
    normalize_rows,
    numbered,
    one_hot,
    top_k_per_row,
    with_values,
)
from ..ml.vectors import truncated_svd, unit, without_diagonal
from ..text.vectorizer import document_frequencies
from .mentions import find_mentions
from .name_forms import NameForms, WordSplitter, with_full_years

MIN_USES = 3  # below it there is only the name to go by, and that is read when someone asks
MAX_TAGS = 10_000
MAX_WORDS = 100  # of a tag, for its subject
SUBJECTS = 60  # latent dimensions: enough to tell React from Rails, too few for React from Vue
CAMPS = 8  # latent dimensions of the audience
OUTLYING_SHARE = 0.05  # of posts at either end of a period


class Profiles:
    """Tables with a row for each tag that is used enough, the most used first.

    In the shapes, `posts` counts the tagged posts only.
    """

    def __init__(self, corpus: Corpus, reading: Callable[[str], str]) -> None:
        totals = corpus.uses.sum(axis=0)
        chosen = largest(totals, MAX_TAGS)
        chosen = chosen[totals[chosen] >= MIN_USES]
        self.tags = [corpus.tags[number] for number in chosen]
        self.numbers = numbered(self.tags)
        self.uses: Array = totals[chosen].astype(np.float64)
        self.corpus, self._reading = corpus, reading
        # Untagged posts are left out: workspaces differ in little else as much as in their share.
        self._rows = np.flatnonzero(np.diff(corpus.uses.indptr))
        self.post_tags: Matrix = corpus.uses[self._rows][:, chosen]
        self.posts_of: Matrix = self.post_tags.T.tocsr()

    def sample(self, tag: int, limit: int) -> list[Post]:
        """Up to `limit` of a tag's posts, spread over time."""
        start, end = self.posts_of.indptr[tag : tag + 2]
        rows = self._rows[self.posts_of.indices[start:end]].tolist()
        return [self.corpus.posts[row] for row in sample_evenly(rows, limit)]

    @cached_property
    def periods(self) -> Array:
        """(tags, 2): the times between which each tag has all but its outlying posts."""
        starts, counts = self.posts_of.indptr[:-1], np.diff(self.posts_of.indptr)
        outliers = (counts * OUTLYING_SHARE).astype(int)
        ends = np.c_[starts + outliers, starts + counts - 1 - outliers]
        return self.corpus.times[self._rows[self.posts_of.indices[ends]]]

    @cached_property
    def duration(self) -> float:
        """The time over which all but the outlying tagged posts were written."""
        ends = np.quantile(self.corpus.times[self._rows], [OUTLYING_SHARE, 1 - OUTLYING_SHARE])
        return float(np.ptp(ends))

    @cached_property
    def splitter(self) -> WordSplitter:
        return WordSplitter.fit(self._bodies)

    @cached_property
    def names(self) -> list[NameForms]:
        return [
            NameForms.of(tag, self._reading, self.splitter) for tag in with_full_years(self.tags)
        ]

    @cached_property
    def mentions(self) -> Matrix:
        """(posts, tags): 1 where the post's words hold the tag's name."""
        return find_mentions(self._bodies, self.tags)

    @cached_property
    def post_words(self) -> Matrix:
        """(posts, words that two posts or more have): 1 or 0."""
        words = self.corpus.word_counts[self._rows].sign()
        return words[:, document_frequencies(words) > 1]

    @cached_property
    def post_days(self) -> Matrix:
        """(posts, days), one-hot."""
        return one_hot(self.corpus.times[self._rows] // DAY)

    @cached_property
    def post_hours(self) -> Matrix:
        """(posts, hours since the first), one-hot."""
        return one_hot(self.corpus.times[self._rows] // HOUR)

    @cached_property
    def post_authors(self) -> Matrix:
        """(posts, authors), one-hot."""
        return one_hot(self.corpus.authors[self._rows])

    @cached_property
    def authors(self) -> Matrix:
        """(tags, authors): numbers of posts."""
        return self.posts_of @ self.post_authors

    @cached_property
    def people(self) -> Array:
        """(tags,): numbers of authors."""
        return np.diff(self.authors.indptr).astype(np.float64)

    @cached_property
    def loyalty(self) -> Array:
        """(tags,): given a post with the tag, the probability that its author's others have it."""
        with_tag = (self.authors * self.authors).sum(axis=1) - self.uses
        return with_tag / (self.authors @ self.post_authors.sum(axis=0) - self.uses).clip(1)

    @cached_property
    def together(self) -> Matrix:
        """(tags, tags): posts that carry both."""
        return without_diagonal(self.posts_of @ self.post_tags)

    @cached_property
    def naming(self) -> Matrix:
        """(tags, tags): posts of the first that spell out the second."""
        return self.posts_of @ self.mentions

    # Unit vectors, so that the product of two tags' rows is a cosine.

    @cached_property
    def text(self) -> Matrix:
        """(tags, words): TF-IDF of each tag's most distinctive words."""
        return normalize_rows(top_k_per_row(weighted(self.posts_of @ self.post_words), MAX_WORDS))

    @cached_property
    def subject(self) -> Array:
        """(tags, `SUBJECTS`): latent semantic analysis of `text`."""
        return unit(truncated_svd(self.text, SUBJECTS))

    @cached_property
    def co_occurrence(self) -> Matrix:
        """(tags, tags): those that each is used with."""
        return normalize_rows(self.together.sqrt())

    @cached_property
    def things_named(self) -> Matrix:
        """(tags, tags): those whose names each one's posts spell out."""
        return normalize_rows(weighted(self.naming))

    @cached_property
    def name_parts(self) -> Matrix:
        """(tags, stems): the words of each name."""
        stems = [name.stems for name in self.names]
        columns = numbered(stem for each in stems for stem in each)
        return normalize_rows(weighted(count_matrix(stems, columns).sign()))

    @cached_property
    def audience_embedding(self) -> Array:
        """(tags, `CAMPS`): where a tag's authors stand among all, by everything that they tag.

        Two small tags rarely share an author even within one camp. This still tells them from
        tags of opposite camps, whose product is negative.
        """
        # The first direction is what everybody has in common.
        stances = truncated_svd(normalize_rows(weighted(self.authors.T.tocsr())), CAMPS + 1)[:, 1:]
        return unit(self.authors.log1p() @ unit(stances - stances.mean(axis=0)))

    @cached_property
    def _bodies(self) -> list[str]:
        return [self.corpus.posts[row].body for row in self._rows]


def weighted(table: Matrix) -> Matrix:
    """Damped counts times an IDF that leaves next to nothing of what every row has."""
    idf = np.log((1 + table.shape[0]) / (0.5 + document_frequencies(table)))
    return with_values(table, np.log1p(table.data) * idf[table.indices])
