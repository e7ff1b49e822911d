"""Kernel ridge regression from a text's character n-grams to its tags.

A document is a few posts with one tag: openers, a stretch of a conversation, or a single post
where there is room. That bounds the size of the model, whatever the store holds.

Documents are ordered by period. The leading block of a Cholesky factor is the factor of the leading
block, so one fit is also the fit as of each earlier period, and a replayed draft can be scored by
a model that has never seen it. scikit-learn's `KernelRidge` would need a fit for each period.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ..corpus import Post, sample_evenly
from ..ml.sparse import Array, Matrix, count_matrix, normalize_rows, scale_rows, top_k_per_row
from ..text.tags import fold, without_tags
from ..text.vectorizer import document_frequencies, hash_ngrams, smoothed_idf, tf_idf

MAX_DOCUMENTS = 1500  # the fit is cubic in them, and twice as many gain next to nothing
MAX_POSTS = 12  # read for one document, spread evenly over it
MAX_CHARACTERS = 600  # of a post; its subject is named early
MAX_NGRAMS = 400  # kept for a document, the heaviest
SPACED_NGRAMS, UNSPACED_NGRAMS = (2, 4), (1, 2)  # lengths; adding the others gains nothing
RIDGE = 1.0  # for a document of one post; it falls with the square root of their number
SINGLETON_WEIGHT = 0.5  # of an n-gram that only one document holds, which is mostly noise
IDF_EXPONENT = 1.5  # most n-grams are only the language, and plain IDF leaves them too much weight
PERIOD_EXPONENT = 0.75  # periods share the documents by this power of their posts
DENSE_SHARE = 0.04  # an n-gram in more of the documents is quicker to multiply as a dense column

_MENTION = re.compile(r"<[@#!][^<>\s]*>")
_SPARSE_PARTS = ("data", "indices", "indptr", "shape")


class TextScores(NamedTuple):
    predicted: Array  # (texts, tags): about 1 for a sure tag, and about 0 for an unrelated one
    similarity: Array  # (texts, tags): the root mean square cosine with the tag's documents
    explained: Array  # (texts,): 1 less the Gaussian process's variance; 0 if like no document


@dataclass(frozen=True)
class TextModel:
    idf: Array  # (n-grams,)
    documents: Matrix  # (n-grams, documents): unit TF-IDF columns
    labels: Matrix  # (documents, tags): the share of a document's posts that have each tag
    inverse_factor: Array  # (documents, documents): the inverse of the kernel's Cholesky factor
    until: Array  # (documents,): the time at which each one's period ends

    @classmethod
    def fit(
        cls,
        posts: Sequence[Post],
        tag_numbers: dict[str, int],
        openers: Mapping[int, int],
        cuts: Sequence[float] = (),
    ) -> "TextModel":
        """`posts` are tagged and oldest first, and `cuts` are the times between periods.

        `openers` gives the id of the post that opened each one's conversation, where known.
        """
        times = np.array([post.ts for post in posts])
        ends = [*cuts, np.nextafter(times.max(initial=0), np.inf)]
        bounds = [0, *np.searchsorted(times, ends)]
        shares = np.diff(bounds) ** PERIOD_EXPONENT
        budgets = np.ceil(MAX_DOCUMENTS * shares / max(shares.sum(), 1)).astype(int)
        groups, until = [], []
        for (start, stop), budget, end in zip(pairwise(bounds), budgets, ends, strict=True):
            groups += _documents(posts[start:stop], openers, budget)
            until += [end] * (len(groups) - len(until))

        counts = _ngrams(["\n".join(map(_text, group)) for group in groups])
        idf = smoothed_idf(counts) ** IDF_EXPONENT
        idf[document_frequencies(counts) <= 1] *= SINGLETON_WEIGHT
        vectors = normalize_rows(top_k_per_row(tf_idf(counts, idf), MAX_NGRAMS))
        sizes = np.array([len(group) for group in groups], np.float32)
        tags = [[tag for post in group for tag in post.tags] for group in groups]
        labels = scale_rows(count_matrix(tags, tag_numbers), 1 / sizes)
        weights = _mean_weights(groups, openers)
        inverse = _inverse_factor(vectors, RIDGE / (np.sqrt(sizes) * weights))
        return cls(idf, vectors.T.tocsr(), labels, inverse, np.array(until))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "TextModel":
        def csr(name: str) -> Matrix:
            *parts, shape = (arrays[f"{name} {part}"] for part in _SPARSE_PARTS)
            return csr_array(tuple(parts), shape=tuple(shape))

        size = len(arrays["until"])
        inverse = np.zeros((size, size), np.float32)
        inverse[np.tri(size, dtype=bool)] = arrays["inverse factor"]
        return cls(arrays["ngram idf"], csr("documents"), csr("labels"), inverse, arrays["until"])

    def to_arrays(self) -> dict[str, Array]:
        lower = self.inverse_factor[np.tri(len(self.until), dtype=bool)]
        return {"ngram idf": self.idf, "inverse factor": lower, "until": self.until} | {
            f"{name} {part}": np.asarray(getattr(rows, part))
            for name, rows in (("documents", self.documents), ("labels", self.labels))
            for part in _SPARSE_PARTS
        }

    def predict(self, posts: Sequence[Post], as_of: float = np.inf) -> TextScores:
        """Scores for the tags known at training, from the periods that had ended by a time."""
        known = np.searchsorted(self.until, as_of, "right")
        inverse, labels = self.inverse_factor[:known, :known], self.labels[:known]
        vectors = tf_idf(_ngrams([_text(post) for post in posts]), self.idf)
        cosines = (vectors @ self.documents).toarray()[:, :known]
        whitened = cosines @ inverse.T
        coefficients, totals = whitened @ inverse, labels.sum(axis=0)
        # Any text gets each tag's base rate, times the sum of its coefficients. One busy day can
        # make that rate, so it gives way to its square root, scaled to the same total.
        flattened = np.sqrt(totals) * totals.sum() / max(np.sqrt(totals).sum(), 1)
        shift = coefficients.sum(axis=1, keepdims=True) * (flattened - totals) / max(int(known), 1)
        return TextScores(
            predicted=coefficients @ labels + shift,
            similarity=np.sqrt(cosines**2 @ labels / (totals + 2)),
            explained=(whitened**2).sum(axis=1),
        )


def _documents(
    posts: Sequence[Post], openers: Mapping[int, int], budget: int
) -> Iterator[list[Post]]:
    """About `budget` documents at most, each of posts that share their rarest tag."""
    if len(posts) <= budget:
        yield from ([post] for post in posts)
        return
    uses = Counter(tag for post in posts for tag in post.tags)
    ranks = {tag: rank for rank, (tag, _) in enumerate(uses.most_common(budget // 2 + 1))}
    by_tag: defaultdict[str, list[Post]] = defaultdict(list)
    for post in posts:
        if tags := [tag for tag in post.tags if tag in ranks]:
            by_tag[max(tags, key=ranks.__getitem__)].append(post)

    def replies_to(post: Post) -> int:
        """0 for an opener, so that openers sort first and each conversation stays together."""
        opener = openers.get(post.id, post.id)
        return 0 if opener == post.id else opener

    shares = _apportion(budget, np.array([len(own) for own in by_tag.values()]))
    for own, share in zip(by_tag.values(), shares.tolist(), strict=True):
        own.sort(key=replies_to)
        for start, end in pairwise(len(own) * piece // share for piece in range(share + 1)):
            yield sample_evenly(own[start:end], MAX_POSTS)


def _mean_weights(groups: Sequence[list[Post]], openers: Mapping[int, int]) -> Array:
    """(groups,): a conversation of n posts weighs as much as the square root of n lone posts."""
    lengths = Counter(openers.values())
    weights = (
        fmean(lengths[openers[post.id]] ** -0.5 if post.id in openers else 1 for post in group)
        for group in groups
    )
    return np.fromiter(weights, np.float32, len(groups))


def _apportion(budget: int, sizes: Array) -> Array:
    """(sizes,): from 1 up to each size, in proportion to its square root, within the budget."""
    scales = np.geomspace(1 / sizes.max(), sizes.max(), 200)[:, None]
    options = np.minimum(np.ceil(scales * np.sqrt(sizes)), sizes).astype(int)
    return options[np.searchsorted(options.sum(axis=1)[1:], budget, "right")]


def _text(post: Post) -> str:
    """Unlike the body, it keeps links, whose hosts and paths often tell the subject."""
    text = without_tags(_MENTION.sub(" ", post.text[:MAX_CHARACTERS]))
    return f" {' '.join(fold(text).split())} "


def _ngrams(texts: Sequence[str]) -> Matrix:
    return hash_ngrams(texts, SPACED_NGRAMS, UNSPACED_NGRAMS)


def _inverse_factor(vectors: Matrix, ridge: Array) -> Array:
    """(rows, rows): the lower triangular W for which W.T @ W inverts the regularised kernel."""
    from scipy.linalg import cholesky, get_lapack_funcs  # answering does without them

    common = document_frequencies(vectors) > DENSE_SHARE * vectors.shape[0]
    dense, rare = vectors[:, common].toarray(), vectors[:, ~common]
    kernel = dense @ dense.T + (rare @ rare.T).toarray() + np.diag(ridge)
    if not kernel.size:
        return kernel
    factor = cholesky(kernel.T, lower=True, overwrite_a=True, check_finite=False)
    (invert_triangle,) = get_lapack_funcs(["trtri"], [factor])
    return invert_triangle(factor, lower=True, overwrite_c=True)[0]
