"""The digest of a period: its stories, and below them whatever else there is to say."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta

from ...core.conversations.stories import MAX_STORIES
from ...core.corpus import DAY
from ...core.errors import UserError
from ...core.periods import midnight, parse_when, week_of
from ...core.text.tags import tag_key
from ...storage.curation import dropped_stories
from ...storage.curation.events import declared
from ...storage.posts import activity
from ...storage.posts.reader import Reader
from ..privacy import conversation_reader
from ..workspace import Workspace
from .digest_events import EventNews, events_of
from .digest_tags import PeriodTags, ProposedTag, Rivalry, Synonym, TopicNews
from .lookup import resolve_tag_key, typed_day
from .stories import (
    StoryNews,
    dropped_posts,
    naming_nobody,
    still_quotable,
    tell_stories,
    waiting_questions,
)

MIN_POSTS = 10  # Of fewer, only the stories are told: counts of tags would say nothing.
MAX_CARRIED = 8  # weeks that `latest` looks back for something to say
MAX_STORIES_OF_A_MONTH = 12
PAST_AFTER = 3 * DAY  # A week that ended longer ago is titled with its date.
MAX_UPCOMING = 3
UPCOMING_WITHIN = 31 * DAY


@dataclass(frozen=True)
class UpcomingEvent:
    name: str
    since: float
    until: float


@dataclass(frozen=True)
class Digest:
    """Holds no person's name or id. Only `stories` and `questions` quote posts."""

    since: float
    until: float
    posts: int
    people: int
    month: bool = False  # a calendar month, and not a week or several
    past: bool = False
    channel: str | None = None  # the name of the one channel that it covers
    stories: tuple[StoryNews, ...] = ()
    questions: tuple[StoryNews, ...] = ()  # still waiting for an answer
    topics: tuple[TopicNews, ...] = ()  # on the rise
    steps: tuple[float, ...] = ()  # when each day, or week, of `TopicNews.activity` starts
    events: tuple[EventNews, ...] = ()
    upcoming: tuple[UpcomingEvent, ...] = ()
    rivalries: tuple[Rivalry, ...] = ()
    synonyms: tuple[Synonym, ...] = ()
    untagged: tuple[ProposedTag, ...] = ()

    @property
    def quiet(self) -> bool:
        return not (self.stories or self.questions or self.topics or self.events or self.untagged)


def digest(
    workspace: Workspace,
    since: float,
    until: float,
    reader: Reader | None = None,
    month: bool = False,
) -> Digest:
    """The digest of any period, drawn from what `reader` can see. `until` is exclusive."""
    reader = reader or workspace.reader
    quoting = conversation_reader(workspace, reader)
    posts, people = activity.count_writers(reader, since, until)
    past = until < workspace.now() - PAST_AFTER
    channel = None if reader.social else quoting.channel_names().get(reader.only_channel or "")
    upcoming = () if past else _upcoming(workspace, reader)
    bare = Digest(since, until, posts, people, month, past, channel, upcoming=upcoming)
    if not posts:
        return bare
    conversations = quoting.between(since, until)
    anonymous = naming_nobody(quoting, conversations)
    questions = waiting_questions(workspace, quoting, conversations, since, anonymous)
    asked = {question.first_post for question in questions}
    others = [each for each in conversations if each.opener.id not in asked]
    limit = MAX_STORIES_OF_A_MONTH if month else MAX_STORIES
    stories = tell_stories(workspace, quoting, others, since, limit, anonymous)
    # Dropped only now, or a conversation that repeats the story would take its place.
    dropped = dropped_posts(workspace, conversations)
    stories, questions = _without(stories, dropped), _without(questions, dropped)
    if posts < MIN_POSTS:
        return replace(bare, stories=stories, questions=questions)
    tags = PeriodTags(workspace, reader, since, until, posts)
    topics = tags.topics()
    in_the_news = [*(s.tag for s in stories if s.tag), *(t for each in topics for t in each.tags)]
    # In a huge period an event takes long to look for, so only the rising topics are searched.
    searched = [workspace.thesaurus.spellings(topic.tags[0].tag) for topic in topics]
    return replace(
        bare,
        stories=stories,
        questions=questions,
        topics=topics,
        steps=tags.steps,
        events=tuple(
            events_of(workspace, reader, searched if tags.sampled else [*tags.used], since, until)
        ),
        rivalries=tags.rivalries(in_the_news),
        synonyms=tags.synonyms(),
        untagged=tags.proposals([c for c in conversations if c.opener.id not in dropped]),
    )


def latest(workspace: Workspace, reader: Reader | None = None) -> Digest:
    """The last seven days, today included; with the weeks before them if those were quiet."""
    workspace.require_posts()
    zone = workspace.settings.timezone
    tomorrow = _today(workspace) + timedelta(days=1)
    starts = (midnight(tomorrow - timedelta(weeks=n + 1), zone) for n in range(MAX_CARRIED))
    first = digest(workspace, next(starts), midnight(tomorrow, zone), reader)
    if not first.quiet:
        return first
    longer = (digest(workspace, since, first.until, reader) for since in starts)
    return next((found for found in longer if not found.quiet), first)


def of_week(workspace: Workspace, typed: str, channel: str = "") -> Digest:
    """The week, Monday to Sunday, that holds a day. With none, the latest digest."""
    reader = channel_reader(workspace, channel)
    if not typed.strip():
        return latest(workspace, reader)
    period = week_of(typed_day(workspace, typed), workspace.settings.timezone)
    return digest(workspace, *_on_record(workspace, *period), reader)


def of_month(workspace: Workspace, typed: str, channel: str = "") -> Digest:
    """The calendar month that was typed, or that holds a day."""
    reader, zone = channel_reader(workspace, channel), workspace.settings.timezone
    given = parse_when(typed, datetime.fromtimestamp(workspace.now(), zone))
    if given is None or given.until - given.since > 32 * DAY:
        raise UserError("digest.not_a_month", given=typed)
    first = datetime.fromtimestamp(given.since, zone).date().replace(day=1)
    following = (first + timedelta(days=32)).replace(day=1)
    period = _on_record(workspace, midnight(first, zone), midnight(following, zone))
    return digest(workspace, *period, reader, month=True)


def of_period(workspace: Workspace, typed: str, channel: str = "") -> Digest:
    """A month's digest if a month was typed, and otherwise a week's."""
    period = parse_when(typed, datetime.fromtimestamp(workspace.now(), workspace.settings.timezone))
    is_month = period is not None and 27 * DAY < period.until - period.since < 32 * DAY
    return (of_month if is_month else of_week)(workspace, typed, channel)


def without_stale_quotes(
    workspace: Workspace, made: Digest, reader: Reader | None = None
) -> Digest:
    """An earlier digest, less whatever quotes a post that has been edited or hidden."""
    quoting, dropped = (
        conversation_reader(workspace, reader),
        dropped_stories.posts(workspace.store),
    )
    stories, questions = (
        still_quotable(quoting, _without(told, dropped)) for told in (made.stories, made.questions)
    )
    return replace(made, stories=stories, questions=questions)


def _without(told: Iterable[StoryNews], dropped: set[int]) -> tuple[StoryNews, ...]:
    return tuple(story for story in told if dropped.isdisjoint(story.identity))


def _today(workspace: Workspace) -> date:
    return datetime.fromtimestamp(workspace.now(), workspace.settings.timezone).date()


def channel_reader(workspace: Workspace, channel: str) -> Reader:
    """For the channel that was typed, or else for everything."""
    workspace.require_posts()
    if not channel.strip():
        return workspace.reader
    wanted = resolve_tag_key(workspace, channel)
    names = conversation_reader(workspace).channel_names()
    readers = [
        workspace.reader.within(id, social=False) for id in names if tag_key(names[id]) == wanted
    ]
    if not readers:
        raise UserError("digest.unknown_channel", channel=f"#{wanted}")
    return max(readers, key=lambda reader: reader.newest_time() or 0)  # names can be used again


def _on_record(workspace: Workspace, since: float, until: float) -> tuple[float, float]:
    oldest, newest = activity.oldest_time(workspace.reader), workspace.now()
    if oldest is None or until <= oldest or since > newest:
        raise UserError("digest.outside", oldest=oldest, newest=newest)
    return since, until


def _upcoming(workspace: Workspace, reader: Reader) -> tuple[UpcomingEvent, ...]:
    """The next declared events. Who sees one channel hears only of those whose tag it has."""
    now, withheld = workspace.now(), set(conversation_reader(workspace).withheld)
    found = [
        UpcomingEvent(event.name, event.since, event.until)
        for event in reversed(declared(workspace.store))
        if now < event.since < now + UPCOMING_WITHIN
        and withheld.isdisjoint([tag_key(event.name), *event.tags])
        and (not reader.only_channel or reader.usage(event.tags))
    ]
    return tuple(found[:MAX_UPCOMING])
