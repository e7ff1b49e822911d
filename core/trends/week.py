"""The posts that a digest reads."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from ..clusters.thesaurus import Thesaurus
from ..corpus import Post
from .name_filter import NameFilter
from .phrases import PhraseIndex

Subject = tuple[str, ...]
"""A tag and its synonyms, the spelling to use first."""

SMALL_COMMUNITY = 30  # With fewer writers in a week, two people talking are a topic.


class Week:
    """A period's posts beside those of the weeks before. In a busy store both are samples."""

    def __init__(
        self,
        posts: Sequence[Post],
        earlier: Sequence[Post],
        thesaurus: Thesaurus,
        names: NameFilter,
        threads: Iterable[Sequence[int]] = (),
    ) -> None:
        self.posts, self.earlier, self.thesaurus = posts, earlier, thesaurus
        self.phrasebook = PhraseIndex(posts, earlier, names)
        self.by_subject = self._by_subject(posts)
        self.earlier_by_subject = self._by_subject(earlier)
        self.fewest_people = 2 if people(posts) < SMALL_COMMUNITY else 3
        by_id = {post.id: post for post in posts}
        self.threads = [[by_id[post] for post in thread] for thread in threads]

    @cached_property
    def subjects(self) -> list[Subject]:
        """Those that were used, the one with the most people first."""
        return sorted(self.by_subject, key=lambda s: (-people(self.by_subject[s]), s))

    def about(self, subjects: Iterable[Subject]) -> list[Post]:
        """The posts that use any of the subjects, each once."""
        return _union(self.by_subject.get(subject, ()) for subject in subjects)

    def earlier_about(self, subjects: Iterable[Subject]) -> list[Post]:
        return _union(self.earlier_by_subject.get(subject, ()) for subject in subjects)

    def subjects_of(self, post: Post) -> set[Subject]:
        shown = (tag for tag in post.tags if tag not in self.thesaurus.hidden)
        return {self.thesaurus.spellings(tag) for tag in shown}

    def _by_subject(self, posts: Sequence[Post]) -> dict[Subject, list[Post]]:
        found: defaultdict[Subject, list[Post]] = defaultdict(list)
        for post in posts:
            for subject in sorted(self.subjects_of(post)):
                found[subject].append(post)
        return dict(found)


def people(posts: Iterable[Post]) -> int:
    return len({post.author for post in posts})


def _union(groups: Iterable[Iterable[Post]]) -> list[Post]:
    return list({post.id: post for posts in groups for post in posts}.values())
