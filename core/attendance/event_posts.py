"""The posts that bear on one event."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..corpus import Post, sample_evenly
from .absence import is_no_evidence, may_be_no_evidence, says_absent
from .cues import spoken

MAX_SEEDS = 300
MAX_SEEDS_EACH = 12  # one keen poster must not define the event


@dataclass
class EventPosts:
    """The classifier's input.

    The seeds decide what else is worth reading, so `others` and `background` may be assigned after
    construction, and `candidates` and `untagged_by_attendees` must not be read before that.
    """

    names: Collection[str]  # the event's tags, or the words that were asked for
    marked: Sequence[Post]  # in the window, with the tag or the words
    others: Sequence[Post]  # in the window, without
    tagged_outside_window: Sequence[Post]  # with the tag, outside the window
    background: Sequence[Post]  # without it, outside the window
    written: Mapping[int, int]  # each author's posts in the window, whether or not they were read

    @cached_property
    def absent(self) -> set[int]:
        """Those who said in a marked post that they were not there."""
        return {
            post.author for post in self._no_evidence.values() if says_absent(spoken(post.text))
        }

    @cached_property
    def present(self) -> dict[int, list[Post]]:
        """The others who marked a post, with the posts. A regret or announcement does not count."""
        posts = (post for post in self.marked if post.author not in self.absent)
        return by_author([post for post in posts if post.id not in self._no_evidence])

    @cached_property
    def _no_evidence(self) -> dict[int, Post]:
        posts = (self.marked[n] for n in may_be_no_evidence([post.body for post in self.marked]))
        return {post.id: post for post in posts if is_no_evidence(spoken(post.text))}

    @cached_property
    def seeds(self) -> list[Post]:
        """What the event sounded like, in many people's words."""
        spoken = by_author(
            [post for posts in self.present.values() for post in posts if post.words]
        ).values()
        each = min(max(MAX_SEEDS // max(len(spoken), 1), 1), MAX_SEEDS_EACH)
        return sample_evenly(
            [post for posts in spoken for post in sample_evenly(posts, each)], MAX_SEEDS
        )

    @cached_property
    def candidates(self) -> list[Post]:
        """The posts of people who marked none."""
        marking = {post.author for post in self.marked}
        return [post for post in self.others if post.author not in marking and post.body]

    @cached_property
    def untagged_by_attendees(self) -> list[Post]:
        """What those present wrote without the tag."""
        return sample_evenly(
            [p for p in self.others if p.author in self.present and p.body], MAX_SEEDS
        )


def by_author(posts: Sequence[Post]) -> dict[int, list[Post]]:
    found: defaultdict[int, list[Post]] = defaultdict(list)
    for post in posts:
        found[post.author].append(post)
    return dict(found)
