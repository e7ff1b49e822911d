"""The digest in words."""

from datetime import datetime

from ...core.corpus import DAY
from ...core.trends.trend_score import Trend
from ..services.digest import Digest
from ..services.digest_events import EventNews
from ..services.digest_tags import ProposedTag, TopicNews
from ..services.stories import StoryNews
from .i18n import Language
from .parts import (
    Bold,
    Bullets,
    Code,
    Divider,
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
from .stories import MAX_TAG_LENGTH, MAX_TAGS, StoryButton, hashtag, story_parts, tag_span


def render(
    digest: Digest,
    language: Language,
    brief: bool = False,
    chart: Image | None = None,
    button: StoryButton | None = None,
) -> Reply:
    """`brief` keeps only the stories, for when Slack refuses the whole."""
    period = language.period(digest.since, digest.until)
    totals = language.line("digest.totals", period=period, posts=digest.posts, people=digest.people)
    parts: list[Part] = [Heading(title(digest, language)), Note(totals)]
    if digest.quiet:
        parts.append(
            Paragraph(language.line(f"digest.quiet_{'month' if digest.month else 'week'}"))
        )
    parts += story_parts(digest.stories, language, button)
    if brief and digest.stories:
        return Reply(parts)
    below: list[Part] = []
    for key, lines in _sections(digest, language).items():
        if lines and button and key == "digest.questions":
            below.append(Paragraph(Bold(language.text(key))))
            below += map(Paragraph, lines, map(button, digest.questions))
        elif lines:
            below += [Paragraph(Bold(language.text(key))), Bullets(lines)]
            if chart and key in ("digest.rising_tags", "digest.busiest_tags"):
                below.append(chart)
    return Reply([*parts, Divider(), *below] if digest.stories and below else parts + below)


def title(digest: Digest, language: Language) -> str:
    if digest.month:
        first = datetime.fromtimestamp(digest.since, language.zone)
        month = language.text("digest.months").split()[first.month - 1]
        text = language.text("digest.title_month", month=month, year=str(first.year))
    elif digest.until - digest.since > 8 * DAY:
        text = language.text("digest.title_weeks", since=digest.since)
    else:
        text = language.text(
            "digest.title_past" if digest.past else "digest.title", since=digest.since
        )
    return f"#{digest.channel} · {text}" if digest.channel else text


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


def _sections(digest: Digest, language: Language) -> dict[str, list[Line]]:
    """The lines below the stories, by the key of their heading."""
    first_week = any(topic.trend is None for topic in digest.topics)
    tags = "digest.busiest_tags" if first_week else "digest.rising_tags"
    return {
        tags: [_topic(topic, language) for topic in digest.topics],
        "digest.events": [_event(event, language) for event in digest.events],
        "digest.upcoming": [
            [Bold(clipped(e.name, MAX_TAG_LENGTH)), " · ", language.period(e.since, e.until)]
            for e in digest.upcoming
        ],
        "digest.questions": [_question(question) for question in digest.questions],
        "digest.rivalries": [
            language.line(
                "digest.rivalry",
                tag=tag_span(rivalry.tags[0]),
                people=rivalry.people[0],
                other=tag_span(rivalry.tags[1]),
                others=rivalry.people[1],
            )
            for rivalry in digest.rivalries
        ],
        "digest.synonyms": [
            language.line("digest.synonym", new=tag_span(each.new), known=tag_span(each.known))
            for each in digest.synonyms
        ],
        "digest.untagged": [_proposal(proposal, language) for proposal in digest.untagged],
    }


def _topic(topic: TopicNews, language: Language) -> Line:
    leader, *others = topic.tags
    also = [tag_span(label) for label in (*topic.variants, *others)[:MAX_TAGS]]
    with_them = language.line("digest.also", tags=also) if also else ""
    return joined([tag_span(leader, bold=True), _people(topic, language), with_them], " · ")


def _people(topic: TopicNews, language: Language) -> Line:
    if topic.trend is None:
        return language.line("common.people", count=topic.people)
    if topic.trend is Trend.NEW:
        return language.line("digest.new", people=topic.people)
    usual = int(topic.usual + 0.5)
    key = "digest.rising" if usual else "digest.revived"
    return language.line(key, people=topic.people, usual=usual)


def _event(event: EventNews, language: Language) -> Line:
    counts = [
        language.line("digest.tagged", count=event.tagged) if event.tagged else "",
        language.line("digest.inferred", count=event.inferred) if event.inferred else "",
    ]
    period = language.period(event.since, event.until)
    name = Bold(clipped(event.name, MAX_TAG_LENGTH))
    return joined([name, period, joined(counts, language.text("common.comma"))], " · ")


def _question(question: StoryNews) -> Line:
    where = tag_span(question.tag) if question.tag else ""
    return joined([Link(question.headline.text, question.headline.link), where], " · ")


def _proposal(proposal: ProposedTag, language: Language) -> Line:
    name, tag = Link(proposal.phrase, proposal.link), Code(f"#{proposal.proposed}")
    return language.line("digest.proposal", phrase=name, people=proposal.people, tag=tag)
