"""How what people say under a tag changes by the week: Inoue and Wakabayashi, table 1."""

from collections.abc import Sequence
from itertools import chain

from .corpus import Post
from .features import smoothed_idf, tf_idf
from .sparse import count_matrix, numbered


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
