"""Stories in words and as JSON, for the digest, the Home tab and an event's recap."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from itertools import groupby
from typing import Any

from ..services.labels import Label
from ..services.stories import StoryNews
from .i18n import Language
from .parts import Bold, Bullets, Button, ChannelLink, Line, Link, Paragraph, Part, clipped, joined

MAX_TAGS = 3  # named for a topic
MAX_TAG_LENGTH = 50
MIN_REACTIONS = 5  # Fewer are not worth a mention.

StoryButton = Callable[[StoryNews], Button]


def story_parts(
    stories: Sequence[StoryNews], language: Language, button: StoryButton | None = None
) -> list[Part]:
    """Each topic's tags, with its stories below them. `button` puts one beside each story."""
    parts: list[Part] = []
    for _, same_topic in groupby(stories, key=lambda story: story.topic):
        group = list(same_topic)
        tags = list(dict.fromkeys(story.tag for story in group if story.tag))[:MAX_TAGS]
        heading = joined((tag_span(tag, bold=True) for tag in tags), " · ")
        parts.append(Paragraph(heading or Bold(language.text("digest.no_tag"))))
        if button:
            parts += [Paragraph(story_line(story, language), button(story)) for story in group]
        else:
            parts.append(Bullets([story_line(story, language) for story in group]))
    return parts


def story_line(story: StoryNews, language: Language) -> Line:
    """The headline as a link, and how many took part."""
    headline: Line = Link(story.headline.text, story.headline.link)
    if story.follows:
        headline = language.line("digest.follows", earlier=story.follows.text, headline=headline)
    counts = [language.line("common.people", count=story.people)]
    if story.reactions >= MIN_REACTIONS:
        counts.append(language.line("digest.reactions", count=story.reactions))
    return joined([headline, joined(counts, language.text("common.comma"))], " · ")


def story_json(story: StoryNews) -> dict[str, Any]:
    return {
        "headline": story.headline.text,
        "link": story.headline.link,
        "tag": story.tag and asdict(story.tag),
        "people": story.people,
        "posts": story.posts,
        "reactions": story.reactions,
        "follows": story.follows and {"headline": story.follows.text, "link": story.follows.link},
    }


def hashtag(label: Label) -> str:
    return "#" + clipped(label.spelling, MAX_TAG_LENGTH)


def tag_span(label: Label, bold: bool = False) -> ChannelLink | Bold | str:
    if label.channel:
        return ChannelLink(hashtag(label), label.channel)
    return Bold(hashtag(label)) if bold else hashtag(label)
