"""The digest in words."""

from collections.abc import Sequence

from ...core.corpus import DAY
from ...core.trends.trend_score import Trend
from ..services.digest import MIN_POSTS, Digest, Label, TopicNews, UntaggedNews
from ..services.digest_events import EventNews
from .i18n import Language
from .parts import (
    Bold,
    Bullets,
    ChannelLink,
    Code,
    Heading,
    Image,
    Line,
    Link,
    Note,
    Paragraph,
    Part,
    Reply,
    clipped,
    joined,
)

MAX_TAGS = 3  # named for a topic, and as many other spellings
MAX_TAG = 50  # characters


def render(
    digest: Digest, language: Language, brief: bool = False, chart: Image | None = None
) -> Reply:
    """`brief` keeps only a line for each topic, for when Slack refuses the whole."""
    period = language.period(digest.since, digest.until)
    totals = language.line("digest.totals", period=period, posts=digest.posts, people=digest.people)
    parts: list[Part] = [Heading(language.text("digest.title")), Note(totals)]
    if digest.quiet:
        few = digest.posts < MIN_POSTS
        return Reply(
            [*parts, Paragraph(language.line("digest.quiet" if few else "digest.no_news"))]
        )
    parts.append(Bullets(topic_lines(digest, language, brief), numbered=True))
    if any(topic.trend is None for topic in digest.topics):
        parts.append(Note(language.line("digest.first_week")))
    if brief and digest.topics:
        return Reply(parts)
    if chart:
        parts.append(chart)
    for title, lines in _sections(digest, language).items():
        if lines:
            parts += [Paragraph(Bold(language.text(title))), Bullets(lines)]
    return Reply(parts)


def topic_lines(digest: Digest, language: Language, brief: bool = False) -> list[Line]:
    return [_topic(topic, language, brief) for topic in digest.topics]


def hashtag(label: Label) -> str:
    return "#" + clipped(label.spelling, MAX_TAG)


def chart_title(digest: Digest, language: Language) -> str:
    return language.text("digest.chart_days" if _is_daily(digest) else "digest.chart_weeks")


def step_names(digest: Digest, language: Language) -> list[str]:
    return [language.short_day(step, weekday=_is_daily(digest)) for step in digest.steps]


def chart_description(digest: Digest, language: Language) -> str:
    """What the chart shows, for those who cannot see it."""
    peaks = [
        language.text(
            "digest.chart_peak",
            tag=hashtag(topic.tags[0]),
            people=max(topic.activity),
            at=digest.steps[topic.activity.index(max(topic.activity))],
        )
        for topic in digest.topics
    ]
    return " ".join([f"{chart_title(digest, language)}:", *peaks])


def _is_daily(digest: Digest) -> bool:
    return len(digest.steps) < 2 or digest.steps[1] - digest.steps[0] < 2 * DAY


def _event(event: EventNews, language: Language) -> Line:
    counts = [
        language.line("digest.tagged", count=event.tagged) if event.tagged else "",
        language.line("digest.inferred", count=event.inferred) if event.inferred else "",
    ]
    period = language.period(event.since, event.until)
    name = Bold(clipped(event.name, MAX_TAG))
    return joined([name, period, joined(counts, language.text("common.comma"))], " · ")


def _sections(digest: Digest, language: Language) -> dict[str, list[Line]]:
    return {
        "digest.events": [_event(event, language) for event in digest.events],
        "digest.rivalries": [
            language.line(
                "digest.rivalry",
                tag=_tag(rivalry.tags[0]),
                people=rivalry.people[0],
                other=_tag(rivalry.tags[1]),
                others=rivalry.people[1],
            )
            for rivalry in digest.rivalries
        ],
        "digest.synonyms": [
            language.line("digest.synonym", new=_tag(synonym.new), known=_tag(synonym.known))
            for synonym in digest.synonyms
        ],
        "digest.untagged": [_untagged(talk, digest.sampled, language) for talk in digest.untagged],
    }


def _topic(topic: TopicNews, language: Language, brief: bool) -> Line:
    leader, *others = topic.tags
    headline = joined([_tag(leader, bold=True), _turnout(topic, language)], " · ")
    if brief:
        return headline
    also = [_tag(label) for label in (*topic.variants[:MAX_TAGS], *others)[:MAX_TAGS]]
    return joined(
        [
            [headline, language.line("digest.also", tags=also) if also else ""],
            _said(topic.phrases, topic.link, language),
        ],
        "\n",
    )


def _turnout(topic: TopicNews, language: Language) -> Line:
    match topic.trend:
        case Trend.NEW:
            return language.line("digest.new", people=topic.people)
        case Trend.RISING if topic.usual < 0.5:
            return language.line("digest.revived", people=topic.people)
        case Trend.RISING:
            return language.line(
                "digest.rising", people=topic.people, usual=round(topic.usual + 1e-9)
            )
        case Trend.STEADY:
            return language.line("digest.steady", people=topic.people)
    return language.line("common.people", count=topic.people)


def _untagged(talk: UntaggedNews, sampled: bool, language: Language) -> Line:
    headline = language.line(
        "digest.talk_at_least" if sampled else "digest.talk",
        phrase=Bold(talk.phrase),
        people=talk.people,
        tag=Code(f"#{talk.proposed}"),
    )
    return joined([headline, _said(talk.phrases, talk.link, language)], "\n")


def _said(phrases: Sequence[str], link: str | None, language: Language) -> Line:
    typical = Link(language.text("digest.typical"), link)
    words = language.text("common.comma").join(phrases)
    return joined([words, typical if typical.target else ""], " · ")


def _tag(label: Label, bold: bool = False) -> ChannelLink | Bold | str:
    if label.channel:
        return ChannelLink(hashtag(label), label.channel)
    return Bold(hashtag(label)) if bold else hashtag(label)
