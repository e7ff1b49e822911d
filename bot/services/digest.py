"""The digest of a period: its topics, events, rivalries, new spellings and untagged talk."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import pairwise
from math import ceil

from ...core.corpus import DAY, WEEK
from ...core.errors import UserError
from ...core.periods import midnight, week_of
from ...core.trends.name_filter import NameFilter
from ...core.trends.topics import Topic, choose_topics
from ...core.trends.trend_score import AuthorCounts, Trend
from ...core.trends.untagged import Untagged, find_untagged
from ...core.trends.week import Subject, Week, people
from ...storage.posts import activity
from ...storage.posts.reader import Reader
from ...storage.state import StateKey
from ..workspace import Workspace
from .digest_events import EventNews, events_of
from .lookup import typed_day

MIN_POSTS = 10  # Fewer are a quiet week, which waits for the next digest.
USUAL_WEEKS = 6  # A topic's usual week is measured over this many.
MAX_READ = 10_000  # posts of the period, and as many from before it; tags are counted in full
MAX_CARRIED = 8  # weeks that `latest` looks back for something to say
MAX_DAYS = 14  # A longer period is charted by the week.
MAX_RIVALRIES = 3
MAX_SYNONYMS = 4


@dataclass(frozen=True)
class Label:
    """A tag as it is shown."""

    tag: str
    spelling: str
    channel: str | None = (
        None  # the id of the channel of this name, if the bot knows it from within
    )


@dataclass(frozen=True)
class TopicNews:
    tags: tuple[Label, ...]  # one spelling of each subject, the leading one first
    variants: tuple[Label, ...]  # the leading subject's other spellings
    trend: Trend | None
    people: int
    usual: float
    phrases: tuple[str, ...]
    link: str | None  # to a typical post
    activity: tuple[int, ...]  # people in each step of the period


@dataclass(frozen=True)
class Rivalry:
    tags: tuple[Label, Label]
    people: tuple[int, int]


@dataclass(frozen=True)
class Synonym:
    new: Label
    known: Label


@dataclass(frozen=True)
class UntaggedNews:
    phrase: str
    proposed: str
    people: int
    phrases: tuple[str, ...]
    link: str | None


@dataclass(frozen=True)
class Digest:
    """Holds no person's name or id, and no sentence of any post."""

    since: float
    until: float
    posts: int
    people: int
    steps: tuple[float, ...] = ()  # when each day, or week, of `TopicNews.activity` starts
    sampled: bool = False  # the untagged talk was counted in a sample, so it had more people
    topics: tuple[TopicNews, ...] = ()
    events: tuple[EventNews, ...] = ()
    rivalries: tuple[Rivalry, ...] = ()
    synonyms: tuple[Synonym, ...] = ()
    untagged: tuple[UntaggedNews, ...] = ()

    @property
    def quiet(self) -> bool:
        return not (self.topics or self.events or self.untagged)


def digest(
    workspace: Workspace, since: float, until: float, reader: Reader | None = None
) -> Digest:
    """The digest of any period, drawn from what `reader` can see. `until` is exclusive."""
    period = _Period(workspace, reader or workspace.reader, since, until)
    bare = Digest(since, until, *activity.count_writers(period.reader, since, until))
    if bare.posts < MIN_POSTS:
        return bare
    week = period.read(MAX_READ)
    topics = choose_topics(week, period.turnout)
    return replace(
        bare,
        steps=period.edges[:-1],
        sampled=len(week.posts) < bare.posts,
        topics=tuple(map(period.topic, topics)),
        events=tuple(events_of(workspace, period.reader, week.subjects, since, until)),
        rivalries=period.rivalries(topics, week),
        synonyms=period.synonyms(week),
        untagged=tuple(map(period.untagged, find_untagged(week, topics))),
    )


def latest(workspace: Workspace) -> Digest:
    """The last seven days, today included; with the weeks before them if those were quiet."""
    workspace.require_posts()
    zone = workspace.settings.timezone
    tomorrow = datetime.fromtimestamp(workspace.now(), zone).date() + timedelta(days=1)
    starts = (midnight(tomorrow - timedelta(weeks=n + 1), zone) for n in range(MAX_CARRIED))
    first = digest(workspace, next(starts), midnight(tomorrow, zone))
    if not first.quiet:
        return first
    longer = (digest(workspace, since, first.until) for since in starts)
    return next((found for found in longer if not found.quiet), first)


def of_week(workspace: Workspace, typed: str) -> Digest:
    """The week, Monday to Sunday, that holds a day. With none, the latest digest."""
    if not typed.strip():
        return latest(workspace)
    workspace.require_posts()
    zone = workspace.settings.timezone
    since, until = week_of(typed_day(workspace, typed), zone)
    oldest, newest = activity.oldest_time(workspace.reader), workspace.now()
    if oldest is None or until <= oldest or since > newest:
        raise UserError("digest.outside", oldest=oldest, newest=newest)
    return digest(workspace, since, until)


class _Period:
    """Reads and counts for one digest."""

    def __init__(self, workspace: Workspace, reader: Reader, since: float, until: float) -> None:
        self.workspace, self.reader, self.since, self.until = workspace, reader, since, until
        self.thesaurus = workspace.thesaurus
        self.own_channels = workspace.store.get(StateKey.JOINED_CHANNELS, ())
        days = round((until - since) / DAY)
        # Whole weeks back, so that a Monday and Tuesday are compared with Mondays and Tuesdays.
        self.stride = max(ceil(days / 7), 1) * WEEK
        shifts = (self.stride * (age + 1) for age in range(USUAL_WEEKS))
        oldest = activity.oldest_time(reader) or since
        self.comparable = [
            (since - shift, until - shift)
            for shift in shifts
            if (since + until) / 2 - shift >= oldest - DAY
            and activity.count_posts(reader, since - shift, until - shift, limit=1)
        ]
        first = datetime.fromtimestamp(since, workspace.settings.timezone)
        offsets = range(0, max(days, 1), 1 if days <= MAX_DAYS else 7)
        self.edges = (*((first + timedelta(days=n)).timestamp() for n in offsets), until)

    def read(self, limit: int) -> Week:
        reader, long_ago = self.reader, self.since - USUAL_WEEKS * self.stride
        posts = reader.posts(activity.sample(reader, self.since, self.until, limit))
        earlier = reader.posts(activity.sample(reader, long_ago, self.since, limit))
        accounts = activity.account_names(reader, {post.author for post in posts})
        names = NameFilter(activity.member_names(reader), accounts)
        threads = activity.threads(reader, (post.id for post in posts))
        return Week(posts, earlier, self.thesaurus, names, threads)

    def turnout(self, tags: Sequence[str]) -> AuthorCounts:
        return AuthorCounts(
            people=activity.count_people(self.reader, tags, self.since, self.until),
            earlier=tuple(activity.count_people(self.reader, tags, *p) for p in self.comparable),
            debut=not activity.first_users(self.reader, tags, self.since),
        )

    def topic(self, topic: Topic) -> TopicNews:
        spellings = [self._labels(subject) for subject in topic.subjects]
        return TopicNews(
            tags=tuple(labels[0] for labels in spellings),
            variants=spellings[0][1:],
            trend=topic.turnout.trend,
            people=topic.turnout.people,
            usual=topic.turnout.usual,
            phrases=topic.phrases,
            link=self._link(topic.typical.id),
            activity=tuple(
                activity.count_people(self.reader, topic.tags, *step)
                for step in pairwise(self.edges)
            ),
        )

    def untagged(self, talk: Untagged) -> UntaggedNews:
        link = self._link(talk.typical.id)
        return UntaggedNews(talk.phrase, talk.proposed, talk.people, talk.phrases, link)

    def rivalries(self, topics: Sequence[Topic], week: Week) -> tuple[Rivalry, ...]:
        """Rivals that both had a following, one of them among the topics."""
        pairs: dict[frozenset[Subject], tuple[Subject, Subject]] = {}
        for subject in (subject for topic in topics for subject in topic.subjects):
            for rival in map(self.thesaurus.spellings, self.thesaurus.rivals(subject[0])):
                if (
                    min(people(week.about([side])) for side in (subject, rival))
                    >= week.fewest_people
                ):
                    pairs.setdefault(frozenset((subject, rival)), (subject, rival))
        found = [
            Rivalry(
                (self._labels(one)[0], self._labels(other)[0]),
                (self._people(one), self._people(other)),
            )
            for one, other in pairs.values()
        ]
        return tuple(sorted(found, key=lambda rivalry: -min(rivalry.people))[:MAX_RIVALRIES])

    def synonyms(self, week: Week) -> tuple[Synonym, ...]:
        """Spellings that caught on in this period: a second person took them up."""

        def caught_on(tag: str) -> bool:
            users = (
                activity.first_users(self.reader, [tag], t, 2) for t in (self.since, self.until)
            )
            return next(users) < 2 == next(users)

        if not self.comparable:  # in the first week on record every spelling is new
            return ()
        found: list[Synonym] = []
        for subject in week.subjects:
            if len(subject) > 1 and len(found) < MAX_SYNONYMS:
                known, *others = sorted(
                    self._labels(subject, ever=True), key=lambda s: caught_on(s.tag)
                )
                found += [Synonym(other, known) for other in others if caught_on(other.tag)][:1]
        return tuple(found)

    def _labels(self, subject: Subject, ever: bool = False) -> tuple[Label, ...]:
        """The spellings used in the period, or up to its end. A curator's choice leads."""
        used = self.reader.usage(subject, 0 if ever else self.since, self.until)
        if subject[0] in self.thesaurus.preferred:
            used = self.reader.usage(subject[:1]) | used
        ranked = sorted(
            used.values(), key=lambda u: (u.tag not in self.thesaurus.preferred, -u.people)
        )
        return tuple(
            Label(
                usage.tag,
                usage.spelling,
                usage.channel if usage.channel in self.own_channels else None,
            )
            for usage in ranked
        )

    def _people(self, subject: Subject) -> int:
        return activity.count_people(self.reader, subject, self.since, self.until)

    def _link(self, post: int) -> str | None:
        source = self.reader.sources([post]).get(post)
        return source and source.url
