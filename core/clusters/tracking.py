"""Following a cluster from week to week: its identity, and the drift of its words."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain

from ..corpus import Post
from ..ml.sparse import count_matrix, numbered
from ..text.vectorizer import smoothed_idf, tf_idf

RANK_DECAY = 0.5  # a tag's weight, relative to that of the next more used tag in its cluster


def match_cluster_ids(
    clusters: Sequence[Sequence[str]], known: Mapping[int, Sequence[str]]
) -> list[int | None]:
    """For each cluster, the known identity that it continues, or None if it is new.

    A cluster with the same tags as before keeps its identity. Otherwise each tag, most used first,
    weighs half as much as the one before, so an identity follows its main tag however many rare
    tags go elsewhere. One that was lost when two clusters joined returns if they come apart.
    """
    holders: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
    for identity, tags in known.items():
        for rank, tag in enumerate(tags):
            holders[tag].append((identity, RANK_DECAY**rank))

    overlaps: defaultdict[tuple[int, int], float] = defaultdict(float)
    for position, tags in enumerate(clusters):
        for rank, tag in enumerate(tags):
            for identity, weight in holders[tag]:
                overlaps[position, identity] += weight * RANK_DECAY**rank

    def precedence(pair: tuple[int, int]) -> tuple[bool, float, tuple[int, int]]:
        position, identity = pair
        return set(clusters[position]) != set(known[identity]), -overlaps[pair], pair

    found: list[int | None] = [None] * len(clusters)
    taken = set()
    for position, identity in sorted(overlaps, key=precedence):
        if found[position] is None and identity not in taken:
            found[position] = identity
            taken.add(identity)
    return found


def word_similarity(
    reference: Sequence[Post], others: Sequence[Sequence[Post]], background: Sequence[Post]
) -> list[float]:
    """The cosine between the words of some posts, as one document, and of each other set of posts.

    The paper takes IDF from the tag documents themselves. Taking it from `background` makes each
    figure independent of what else is compared, and lets a store with three tags discount common
    words too.
    """
    documents = [[word for post in posts for word in post.words] for posts in (reference, *others)]
    vocabulary = numbered(chain.from_iterable(documents))
    idf = smoothed_idf(count_matrix([post.words for post in background], vocabulary))
    vectors = tf_idf(count_matrix(documents, vocabulary), idf)
    return (vectors[1:] @ vectors[[0]].T).toarray()[:, 0].tolist()
