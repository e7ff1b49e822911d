"""The whole of a workspace's suggestion model: training it, saving it and asking it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..corpus import Corpus, Post
from ..ml.sparse import Array
from ..relations.lexicon import Lexicon
from .candidates import candidates
from .evidence import Evidence
from .post_index import PostIndex
from .ranker import Ranker
from .retrieval import Draft, Retrieval
from .text_model import TextModel
from .training_data import Replay, batch_size


@dataclass(frozen=True)
class Ranking:
    """The model's answer to one draft."""

    probabilities: dict[str, float]  # of each candidate, if the draft belongs here
    new: dict[str, str]  # the spelling of each candidate that nobody has used
    in_domain: float  # the probability that it does belong
    has_history: bool  # its author has tagged posts
    evidence: Evidence


@dataclass(frozen=True)
class SuggestModel:
    index: PostIndex  # grows as posts arrive; the rest changes only with training
    text_model: TextModel
    ranker: Ranker

    @classmethod
    def train(
        cls,
        corpus: Corpus,
        shipped: Ranker,
        descriptions: Sequence[Post] = (),
        lexicon: Lexicon | None = None,
    ) -> "SuggestModel":
        replay = Replay(corpus, descriptions, lexicon)
        ranker = shipped.fine_tune(replay.examples(replay.questions()))
        return cls(replay.index, replay.text_model, ranker)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "SuggestModel":
        return cls(
            PostIndex.from_arrays(arrays), TextModel.from_arrays(arrays), Ranker.from_arrays(arrays)
        )

    def to_arrays(self) -> dict[str, Array]:
        return self.index.to_arrays() | self.text_model.to_arrays() | self.ranker.to_arrays()

    def rank(self, drafts: Sequence[Draft]) -> Iterator[Ranking]:
        """A ranking for each draft, in order. They are scored in batches."""
        size = batch_size(self.index)
        for start in range(0, len(drafts), size):
            retrieval = Retrieval(self.index, self.text_model, drafts[start : start + size])
            found = candidates(retrieval)
            probabilities = self.ranker.predict_proba(found.table).tolist()
            in_domain = self.ranker.in_domain_probability(found.table).tolist()
            for row, tags in enumerate(found.tags):
                of_tags = {tag: p for tag, p in zip(tags, probabilities[row], strict=True) if tag}
                has_history, evidence = bool(retrieval.own.valid[row, 0]), Evidence(retrieval, row)
                yield Ranking(of_tags, found.new[row], in_domain[row], has_history, evidence)
