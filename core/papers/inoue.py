"""Inoue and Wakabayashi: cluster one document per tag, then assign other documents to clusters."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..attendance.classifier import Inferred
from ..attendance.event_posts import EventPosts, by_author
from ..corpus import Corpus
from ..ml.sparse import (
    Array,
    Matrix,
    count_matrix,
    largest,
    matrix,
    normalize_rows,
    scale_rows,
    with_values,
)

Assignment = Literal["centroid", "neighbours"]

RATIO = 0.7  # clusters per tag; the paper tries 0.5 to 0.9 and does best at 0.6 to 0.7
NEIGHBOURS = 5
MIN_POSTS = 5  # of a person during the event
IN_CLUSTER = 0.5  # the lowest score of a tag in the draft's own cluster
MAX_SCORED = 30
MAX_TAGS = 2000  # stands in for the paper's floor of 100 uses a week, which few stores reach


@dataclass(frozen=True)
class TagClusters:
    tags: list[str]  # most used first
    vocabulary: dict[str, int]
    idf: Array
    documents: Matrix  # (tags, words): unit TF-IDF rows
    labels: Array  # (tags,): each tag's cluster
    centroids: Matrix  # (clusters, words)

    def cluster_with(self, tag: str) -> list[str]:
        return [self.tags[n] for n in np.flatnonzero(self.labels == self.cluster_of(tag))] or [tag]

    def cluster_of(self, tag: str) -> int | None:
        return int(self.labels[self.tags.index(tag)]) if tag in self.tags else None

    def vectors(self, documents: Sequence[Sequence[str]]) -> Matrix:
        """Documents, such as a draft or one person's posts, in the tag documents' space."""
        return _weighted(count_matrix(documents, self.vocabulary), self.idf)

    def similarity(self, words: Sequence[str]) -> Array:
        """(tags,): the cosine similarity of a document to each tag's."""
        return (self.vectors([words]) @ self.documents.T).toarray()[0]

    def assign(self, words: Sequence[str], assignment: Assignment) -> int | None:
        """The cluster of a document, or None if it shares no word with any tag."""
        vector = self.vectors([words])
        if not vector.nnz:
            return None
        if assignment == "centroid":
            squared_lengths = (self.centroids * self.centroids).sum(axis=1)
            return int(np.argmin(squared_lengths - 2 * (self.centroids @ vector.T).toarray()[:, 0]))
        similarity = self.similarity(words)
        nearest = [tag for tag in largest(similarity, NEIGHBOURS) if similarity[tag] > 0]
        return Counter(self.labels[nearest].tolist()).most_common(1)[0][0]  # ties: the nearest

    def scores(self, words: Sequence[str], assignment: Assignment) -> dict[str, float]:
        """The tags of a draft's cluster above the others, each in order of similarity."""
        inside = self.labels == self.assign(words, assignment)
        scores = IN_CLUSTER * (inside + self.similarity(words))
        best = largest(scores, min(int(np.count_nonzero(scores)), MAX_SCORED))
        return {self.tags[tag]: float(scores[tag]) for tag in best}


def cluster_tags(corpus: Corpus, ratio: float = RATIO) -> TagClusters:
    """The paper uses one week of posts. The corpus must hold a tag."""
    chosen = largest(corpus.uses.sum(axis=0), MAX_TAGS)
    frequencies = (corpus.uses[:, chosen].T @ corpus.word_counts).tocsr()
    idf = inverse_frequencies(frequencies)
    documents = _weighted(frequencies, idf)
    labels = k_means(documents, max(1, round(ratio * len(chosen))))
    membership = matrix(labels, np.arange(len(labels)), (labels.max() + 1, len(labels)))
    centroids = scale_rows(membership, 1 / np.bincount(labels)) @ documents
    tags = [corpus.tags[number] for number in chosen]
    return TagClusters(tags, corpus.vocabulary, idf, documents, labels, centroids)


def inverse_frequencies(frequencies: Matrix) -> Array:
    """ln(N / df) + 1, and 0 for a word that no document holds."""
    holding = np.bincount(frequencies.indices, minlength=frequencies.shape[1])
    return np.where(holding, np.log(frequencies.shape[0] / np.maximum(holding, 1)) + 1, 0)


def k_means(documents: Matrix, clusters: int) -> Array:
    """Labels from 0 with no gaps. A factor of the Gram matrix keeps distances in fewer columns."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    values, vectors = np.linalg.eigh((documents @ documents.T).toarray().astype(np.float64))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # equal documents
        labels = KMeans(clusters, random_state=0).fit_predict(vectors * np.sqrt(values.clip(0)))
    return np.unique(labels, return_inverse=True)[1]


def _weighted(frequencies: Matrix, idf: Array) -> Matrix:
    weighted = with_values(frequencies, frequencies.data * idf[frequencies.indices]).copy()
    weighted.eliminate_zeros()
    return normalize_rows(weighted)


def attending(
    clusters: TagClusters, event_posts: EventPosts, assignment: Assignment
) -> list[Inferred]:
    """A person's posts in the window form one document, to be assigned to the event's cluster."""
    wanted = {clusters.cluster_of(tag) for tag in event_posts.names} - {None}
    found = []
    for posts in by_author(event_posts.candidates).values():
        words = [word for post in posts for word in post.words]
        if len(posts) >= MIN_POSTS and clusters.assign(words, assignment) in wanted:
            found.append(Inferred(posts[len(posts) // 2], IN_CLUSTER))
    return found
