"""What a digest says about tags: those on the rise, rivalries, new synonyms and proposals."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from heapq import nlargest
from itertools import islice, pairwise
from math import ceil

from ...core.conversations.cues import INTRODUCTIONS_CHANNEL
from ...core.conversations.grouping import Conversation
from ...core.corpus import DAY, WEEK
from ...core.text.name_filter import NameFilter
from ...core.text.tags import tag_key
from ...core.trends.new_tags import propose_tags
from ...core.trends.rising import Spellings, TagUses, merge_synonyms, rising_topics
from ...core.trends.trend_score import AuthorCounts, Trend, surprise
from ...storage.posts import activity
from ...storage.posts.reader import Reader
from ..privacy import sensitive_tags
from ..workspace import Workspace
from .labels import Label, labels

USUAL_WEEKS = 6  # A topic's usual week is measured over this many.
SAMPLE = 10_000  # posts, which show the tags that are worth counting in full
MAX_COUNTED = 150  # tags, of those with the most people
MAX_COUNTED_IF_SAMPLED = 8  # the most surprising in the sample: each now takes long to count
MAX_DAYS = 14  # A longer period is charted by the week.
MAX_RIVALRIES = 3
MIN_RIVAL_PEOPLE = 3  # on each side
MAX_SYNONYMS = 4


@dataclass(frozen=True)
class TopicNews:
    tags: tuple[Label, ...]  # one spelling of each, the leading one first
    variants: tuple[Label, ...]  # the leading one's other spellings
    trend: Trend | None
    people: int
    usual: float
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
class ProposedTag:
    phrase: str
    proposed: str
    people: int
    post: int  # the most liked
    link: str | None


class PeriodTags:
    """Counts the tags of one period, of which `posts` is the size."""

    def __init__(
        self, workspace: Workspace, reader: Reader, since: float, until: float, posts: int
    ) -> None:
        self.workspace, self.reader, self.since, self.until = workspace, reader, since, until
        self.thesaurus, self.sampled = workspace.thesaurus, posts > SAMPLE
        self.withheld = sensitive_tags(workspace) | self.thesaurus.hidden
        days = round((until - since) / DAY)
        # Whole weeks back, so that a Monday and Tuesday are compared with Mondays and Tuesdays.
        stride = max(ceil(days / 7), 1) * WEEK
        oldest = activity.oldest_time(reader) or since
        self.comparable = [
            (since - shift, until - shift)
            for shift in (stride * (age + 1) for age in range(USUAL_WEEKS))
            if (since + until) / 2 - shift >= oldest - DAY
            and activity.count_posts(reader, since - shift, until - shift, limit=1)
        ]
        first = datetime.fromtimestamp(since, workspace.settings.timezone)
        offsets = range(0, max(days, 1), 1 if days <= MAX_DAYS else 7)
        self.steps = tuple((first + timedelta(days=n)).timestamp() for n in offsets)
        self.used = dict(islice(self._sample(since, until).items(), MAX_COUNTED))

    def topics(self) -> tuple[TopicNews, ...]:
        found = []
        for topic in rising_topics(self._worth_counting(), self.thesaurus, self._count):
            spellings = [each for each in map(self._labels, topic.members) if each]
            steps = pairwise((*self.steps, self.until))
            people = tuple(activity.count_people(self.reader, topic.tags, *step) for step in steps)
            counts = topic.counts
            tags = tuple(each[0] for each in spellings)
            found.append(
                TopicNews(tags, spellings[0][1:], counts.trend, counts.people, counts.usual, people)
            )
        return tuple(found)

    def rivalries(self, in_the_news: Iterable[Label]) -> tuple[Rivalry, ...]:
        """Firm rivals that both had a following, one of them in the news."""
        pairs: dict[frozenset[Spellings], Rivalry] = {}
        for one in (self.thesaurus.spellings(label.tag) for label in in_the_news):
            for other in map(self.thesaurus.spellings, self.thesaurus.rivals(one[0])):
                if (
                    one in self.used
                    and other in self.used
                    and (pair := frozenset((one, other))) not in pairs
                ):
                    sides = self._labels(one)[0], self._labels(other)[0]
                    pairs[pair] = Rivalry(sides, (self._people(one), self._people(other)))
        found = (each for each in pairs.values() if min(each.people) >= MIN_RIVAL_PEOPLE)
        return tuple(nlargest(MAX_RIVALRIES, found, key=lambda rivalry: min(rivalry.people)))

    def synonyms(self) -> tuple[Synonym, ...]:
        """Spellings that caught on in this period: a second person took them up."""

        def caught_on(tag: str) -> bool:
            before, after = (
                activity.first_users(self.reader, [tag], end, 2) for end in (self.since, self.until)
            )
            return before < 2 == after

        found: list[Synonym] = []
        for tags in self.used if self.comparable else ():  # in the first week all of them are new
            if len(tags) > 1 and len(found) < MAX_SYNONYMS and any(map(caught_on, tags)):
                spellings = labels(self.workspace, self.reader, tags, until=self.until)
                known, *others = spellings  # the commonest, even if a slip came first
                found += [Synonym(other, known) for other in others if caught_on(other.tag)][:1]
        return tuple(found)

    def proposals(self, conversations: Sequence[Conversation]) -> tuple[ProposedTag, ...]:
        def allowed(name: str) -> bool:
            tag = tag_key(name.replace(" ", ""))
            if any(each in tag for each in self.withheld) or self.reader.spelling(tag):
                return False
            authors = {author for each in conversations for author in each.authors}
            accounts = activity.account_names(self.reader, authors)
            return not NameFilter(activity.member_names(self.reader), accounts).appear_in(name)

        found = []
        for each in propose_tags(conversations, self.since, allowed):
            liked = max(each.posts, key=lambda post: post.reactions).id
            source = self.reader.sources([liked]).get(liked)
            link = source and source.url
            found.append(ProposedTag(each.name, each.tag, each.people, liked, link))
        return tuple(found)

    def _sample(self, since: float, until: float) -> dict[Spellings, TagUses]:
        uses = activity.tag_uses(self.reader, activity.sample(self.reader, since, until, SAMPLE))
        merged = merge_synonyms(uses, self.thesaurus)
        return {
            tags: each
            for tags, each in merged.items()
            if self.withheld.isdisjoint(tags) and not self._is_for_introductions(tags)
        }

    def _is_for_introductions(self, tags: Spellings) -> bool:
        """A channel in which newcomers say hello is no topic, and a busy day there no event."""
        named = [tag for tag in tags if INTRODUCTIONS_CHANNEL.search(tag)]
        return bool(named) and any(usage.channel for usage in self.reader.usage(named).values())

    def _worth_counting(self) -> dict[Spellings, TagUses]:
        if not self.sampled:
            return self.used
        before = self._sample(*self.comparable[0]) if self.comparable else {}

        def estimate(tags: Spellings) -> float:
            return surprise(len(self.used[tags].authors), len(before.get(tags, TagUses()).authors))

        return {
            tags: self.used[tags]
            for tags in nlargest(MAX_COUNTED_IF_SAMPLED, self.used, key=estimate)
        }

    def _count(self, tags: Sequence[str]) -> AuthorCounts:
        return AuthorCounts(
            people=self._people(tags),
            earlier=tuple(activity.count_people(self.reader, tags, *p) for p in self.comparable),
            debut=not activity.first_users(self.reader, tags, self.since),
        )

    def _people(self, tags: Sequence[str]) -> int:
        return activity.count_people(self.reader, tags, self.since, self.until)

    def _labels(self, tags: Spellings) -> tuple[Label, ...]:
        return labels(self.workspace, self.reader, tags, self.since, self.until)
