"""What in a draft speaks for a tag, in a form that can be shown to its author."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations
from math import log, sqrt

import numpy as np

from ..conversations.terms import terms
from ..discussed.stems import stems
from ..text.keywords import is_distinctive
from ..text.stemming import stem
from ..text.vectorizer import word_columns
from .retrieval import Retrieval
from .tag_names import pieces, strip_separators, subject_words
from .votes import co_occurrence

# A word's ratio is its rate in posts with a tag over its rate in the others, or in any text.
MIN_RATIO = 0.5  # below it, the word does not speak for the tag at all
# A word is a reason if several posts show a high ratio. Its evidence is posts times log ratio.
MIN_REASON_POSTS, MIN_REASON_RATIO, MIN_REASON_EVIDENCE = 2, 4.0, 4.0
# A word with this share of any text fits many subjects, and gathers under one tag by chance.
COMMON_WORD, MIN_COMMON_EVIDENCE = 3e-5, 15.0
MIN_SHARE_OF_BEST = 0.3  # of the strongest reason's strength; beside it, weaker ones are noise
# Posts that say a tag's name, for each that has the tag. With more, the name is an ordinary word.
MAX_NAME_POSTS, SURE_NAME_POSTS = 30, 3
MAX_NAMES = 2  # of tags that have a word; with more, it tells none of them from the others
SURE_DESCRIBED_WORDS = 2  # shared with a channel's description; one can be an accident
LIKE_DESCRIPTION = 0.15  # cosine similarity
BROAD_SHARE, MIN_BROAD_POSTS = 0.25, 20
GOES_WITH = 0.1  # of a typed tag's posts
MAX_WORDS = 4  # given as the reason for one tag
POSTS_PER_WORD = 2  # since one may have been deleted


@dataclass(frozen=True)
class SharedWord:
    word: str
    posts: list[int]  # ids of the last posts with both word and tag
    described: bool  # the description of the tag's channel has it
    is_reason: bool  # a person would accept it as one


@dataclass(frozen=True)
class Evidence:
    retrieval: Retrieval
    row: int  # the draft's, in the batch

    @property
    def has_subject(self) -> bool:
        """Whether the draft says more than a greeting or thanks does."""
        draft = self.retrieval.drafts[self.row]
        return bool(draft.tags or stems(draft.body))

    def calls_for(self, tag: str, *, beyond_doubt: bool) -> bool:
        """Whether the draft names a tag, or reads like its channel's description."""
        retrieval, number = self.retrieval, self.retrieval.index.numbers.get(tag)
        if number is None or not retrieval.in_use[self.row, number]:
            return False
        first = retrieval.timeline.first_use[number]
        has_description = retrieval.timeline.ids[first] < 0
        if has_description and retrieval.similarity[self.row, first] >= LIKE_DESCRIPTION:
            described = sum(word.is_reason and word.described for word in self.shared_words(tag))
            if described >= (SURE_DESCRIBED_WORDS if beyond_doubt else 1):
                return True
        said = self._name_as_said(tag)
        if not any(map(terms, said)):
            return False
        written = min(retrieval.seen[self._terms[w]] if w in self._terms else 0 for w in said)
        uses = len(retrieval.timeline.by_tag.posts_of(number))
        if beyond_doubt:  # one use may be a joke, and its name any word at all
            is_spelt_out = number in retrieval.names.stated[self.row]
            is_plain = is_spelt_out or not self.is_named_by_chance(tag)
            return bool(is_plain and uses > 1 and written <= SURE_NAME_POSTS * uses)
        return bool(written <= MAX_NAME_POSTS * uses)

    def points_to(self, tag: str) -> bool:
        """Whether the draft says a tag's name, or already has a tag that goes with it."""
        if self.name_words(tag):
            return True
        number = self.retrieval.index.numbers[tag]
        return co_occurrence(self.retrieval, self.retrieval.typed)[self.row, number] >= GOES_WITH

    def name_words(self, tag: str) -> list[str]:
        """A tag's name or alias as the draft has it, or words that few other names have."""
        names, number = self.retrieval.names, self.retrieval.index.numbers.get(tag)
        if number is None:  # only a noun of the draft can have proposed it
            return [tag]
        words = names.words[self.row].get(number, [])
        if self._says_whole_name(tag):
            return words
        return list(filter(stems, words)) if names.part[self.row, number] >= 1 / MAX_NAMES else []

    def is_named_by_chance(self, tag: str) -> bool:
        """Whether all that names a tag is one common word."""
        words = self.name_words(tag)
        return len(words) == 1 and self.is_common(words[0])

    def is_common(self, word: str) -> bool:
        """Whether a text on any subject may have the word."""
        return bool(self.retrieval.index.general[word_columns([word])[0]] >= COMMON_WORD)

    def is_broad(self, tag: str) -> bool:
        """Whether a tag comes with many posts of every other tag, as a language's does."""
        timeline, number = self.retrieval.timeline, self.retrieval.index.numbers.get(tag)
        if number is None:
            return False
        posts, tagged = timeline.by_tag.posts_of(number), np.count_nonzero(timeline.tag_counts)
        if len(posts) < BROAD_SHARE * tagged:
            return False
        with_others = np.count_nonzero(timeline.tag_counts[posts] > 1)
        others = tagged - len(posts) + with_others
        return bool(with_others >= max(BROAD_SHARE * others, MIN_BROAD_POSTS))

    def shared_words(self, tag: str) -> list[SharedWord]:
        """The draft's words that posts with a tag have too, the best reasons first."""
        retrieval, index, timeline = self.retrieval, self.retrieval.index, self.retrieval.timeline
        number, postings = index.numbers.get(tag), retrieval.postings
        if number is None:
            return []
        has_tag = np.zeros(len(timeline), bool)
        has_tag[timeline.by_tag.posts_of(number)] = True
        has_tag[retrieval.settled :] = False
        uses = np.count_nonzero(has_tag)
        without = np.count_nonzero(timeline.tag_counts[: retrieval.settled]) - uses
        found = []
        for word, place in self._terms.items():
            posts = postings.indices[postings.indptr[place] : postings.indptr[place + 1]]
            ids = timeline.ids[np.sort(posts[has_tag[posts]])].tolist()
            both, elsewhere = len(ids), float(retrieval.holders[place]) - len(ids)
            if both and both * without >= MIN_RATIO * elsewhere * uses:
                frequency = float(index.general[retrieval.terms[place]])
                usual = max((elsewhere + 1) / (without + 1), frequency * index.post_length)
                ratio, described = both / (uses + 1) / usual, ids[0] < 0
                needed = MIN_COMMON_EVIDENCE if frequency >= COMMON_WORD else MIN_REASON_EVIDENCE
                solid = both >= MIN_REASON_POSTS and both * log(ratio) >= needed
                is_reason = (solid or described) and ratio >= MIN_REASON_RATIO and stems(word)
                # The geometric mean of the word's evidence and its precision.
                strength = both * sqrt(log(ratio) / (both + elsewhere)) if is_reason else 0
                last = [post for post in ids[-POSTS_PER_WORD:] if post > 0]
                found.append((strength, SharedWord(word, last, described, bool(is_reason))))
        found.sort(key=lambda each: -each[0])
        return [
            word
            if word.described or strength >= MIN_SHARE_OF_BEST * found[0][0]
            else replace(word, is_reason=False)
            for strength, word in found
        ]

    def as_written(self, words: Sequence[str], tag: str) -> list[str]:
        """The tag's `name_words`, then a few of the words, with neighbours joined up again."""
        body, name = self.retrieval.drafts[self.row].body, self.name_words(tag)
        words = [*name, *(word for word in words if word not in "".join(name))]
        distinct = [w for n, w in enumerate(words) if stem(w) not in map(stem, words[:n])]
        phrases = distinct[:MAX_WORDS]
        for left, right in permutations(phrases.copy(), 2):
            first = next(p for p in phrases if left in p)
            second = next(p for p in phrases if right in p)
            joined = f"{first} {second}" if (first + second).isascii() else first + second
            if first != second and joined in body:
                phrases[phrases.index(first)] = joined
                phrases.remove(second)
        return phrases

    def _name_as_said(self, tag: str) -> list[str]:
        """The name or an alias, or else all the words of the name, in any order or inflection."""
        words = self.name_words(tag)
        is_whole = self._says_whole_name(tag) or len(words) >= len(subject_words(pieces(tag)))
        return list(map(strip_separators, words)) if is_whole else []

    def _says_whole_name(self, tag: str) -> bool:
        names, number = self.retrieval.names, self.retrieval.index.numbers[tag]
        return bool(names.whole[self.row, number] or names.alias[self.row, number])

    @cached_property
    def _terms(self) -> dict[str, int]:
        """The place in `Retrieval.terms` of each word of the draft that tells a subject."""
        words = list(filter(is_distinctive, self.retrieval.drafts[self.row].words))
        places = dict(
            zip(self.retrieval.terms.tolist(), range(len(self.retrieval.terms)), strict=True)
        )
        columns = zip(words, word_columns(words).tolist(), strict=True)
        return {word: places[column] for word, column in columns if column in places}
