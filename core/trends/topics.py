"""Choose the week's topics: what more people than usual wrote about, each thing once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ..corpus import Post
from .phrases import as_written, distinct
from .trend_score import AuthorCounts, Trend
from .week import Subject, Week, people

MAX_TOPICS = 7
MAX_STEADY = 3  # Steady topics never fill a digest up.
MAX_SUBJECTS = 150  # Only those with the most people are weighed.
MAX_PHRASES = 4
MIN_POSTS = 3
SHARED_POSTS = 0.4  # A tag that rides on this share of another topic's posts belongs to it.
SMALL_BESIDE = 0.04  # A topic with less of the leading one's people is padding.
FRESH_VOICES = 0.3  # A steady topic is told only if this share of its people said one new thing,
FRESH_LIFT = 4  # which is a phrase this many times more common than it used to be there.

Count = Callable[[Sequence[str]], AuthorCounts]
"""The people who used any of some tags."""


@dataclass(frozen=True)
class Topic:
    subjects: tuple[Subject, ...]  # the one that leads comes first
    turnout: AuthorCounts
    phrases: tuple[str, ...]
    typical: Post
    posts: Sequence[Post] = field(repr=False)

    @property
    def tags(self) -> list[str]:
        return _tags(self.subjects)


def choose_topics(week: Week, count: Count) -> list[Topic]:
    """Up to seven topics: new and rising ones by surprise, then steady ones with something new."""
    turnouts = {subject: count(subject) for subject in week.subjects[:MAX_SUBJECTS]}
    ranked = sorted(turnouts, key=lambda subject: _rank(turnouts[subject]))
    groups = [(group, count(_tags(group))) for group in _grouped(ranked, turnouts, week)]
    topics: list[Topic] = []
    for group, turnout in sorted(groups, key=lambda pair: _rank(pair[1])):
        posts = week.about(group)
        minimum = max(week.fewest_people, SMALL_BESIDE * topics[0].turnout.people if topics else 0)
        if turnout.people < minimum or len(posts) < MIN_POSTS:
            continue
        before = week.earlier_about(group)
        if turnout.trend is Trend.STEADY:
            steady = sum(topic.turnout.trend is Trend.STEADY for topic in topics)
            if steady == MAX_STEADY or not _says_something_new(posts, before, week):
                continue
        telling = week.phrasebook.telling(posts, before)
        said = [as_written(p, posts) for p in distinct(telling, MAX_PHRASES, said=_tags(group))]
        typical = week.phrasebook.typical(posts, telling)
        topics.append(Topic(tuple(group), turnout, tuple(said), typical, posts))
        if len(topics) == MAX_TOPICS:
            break
    return topics


def _rank(turnout: AuthorCounts) -> tuple[bool, float, int]:
    steady = turnout.trend is Trend.STEADY
    return steady, 0 if steady else -turnout.surprise, -turnout.people


def _grouped(
    ranked: Sequence[Subject], turnouts: dict[Subject, AuthorCounts], week: Week
) -> list[list[Subject]]:
    """Each subject joins the first group that is in its cluster or holds many of its posts.

    An everyday tag never joins a piece of news, whose people it would drown in its own; it is
    dropped, since its cluster has been told.
    """
    groups: list[tuple[list[Subject], set[int]]] = []
    for subject in ranked:
        posts = {post.id for post in week.by_subject[subject]}
        cluster, rivals = week.thesaurus.cluster(subject[0]), week.thesaurus.rivals(subject[0])
        for group, held in groups:
            if any(member[0] in rivals for member in group):
                continue
            if group[0][0] in cluster or len(posts & held) >= SHARED_POSTS * len(posts):
                if _fits(turnouts[subject], turnouts[group[0]]):
                    group.append(subject)
                    held |= posts
                break
        else:
            groups.append(([subject], posts))
    return [group for group, _ in groups]


def _fits(turnout: AuthorCounts, leader: AuthorCounts) -> bool:
    return leader.trend is Trend.STEADY or turnout.usual <= max(leader.usual, leader.people / 10)


def _says_something_new(posts: Sequence[Post], before: Sequence[Post], week: Week) -> bool:
    """False for a greeting or a signature tag, whose posts read the same every week."""
    now, then = week.phrasebook.counts(posts), week.phrasebook.counts(before)
    voices = max(2, FRESH_VOICES * people(posts))
    return (
        any(
            writers >= voices
            and now[phrase] / len(posts) >= FRESH_LIFT * then[phrase] / len(before)
            for phrase, writers in week.phrasebook.writers(posts).items()
        )
        if before
        else True
    )


def _tags(subjects: Sequence[Subject]) -> list[str]:
    return [tag for subject in subjects for tag in subject]
