"""The answer to `/suggest-tags`, and the form that asks for a draft."""

from collections.abc import Container

from ..services.suggest import Suggestions
from ..services.suggest_choice import Suggestion
from .i18n import Language
from .parts import (
    Bold,
    Bullets,
    ChannelLink,
    Copyable,
    Field,
    Form,
    Heading,
    Line,
    Paragraph,
    Part,
    Reply,
    joined,
)

DRAFT_FORM = "suggest.draft"
FAINT = 0.1  # a less probable tag is worded as a possibility, even beside a sure one


def form(language: Language) -> Form:
    say = language.text
    draft = Field("draft", say("suggest.draft"), hint=say("suggest.private"), multiline=True)
    return Form(say("suggest.title"), DRAFT_FORM, say("suggest.submit"), [draft])


def render(result: Suggestions, language: Language, own_channels: Container[str] = ()) -> Reply:
    """`own_channels` are the ids that Slack can link to."""
    parts: list[Part] = [
        Paragraph(language.line("suggest.respelling", rare=f"#{rare}", common=Bold(f"#{common}")))
        for rare, common in result.respellings.items()
    ]
    if result.well_placed:
        parts.insert(0, Paragraph(language.line("suggest.well_placed")))
    if not result.shown:
        nothing = "suggest.nothing_more" if result.has_tags else "suggest.nothing"
        return Reply(parts if result.well_placed else [*parts, Paragraph(language.line(nothing))])
    lines = [
        _cluster(each, language, own_channels, result.is_sure and each.lead.confidence >= FAINT)
        for each in result.shown
    ]
    ready = Copyable(" ".join(f"#{spelling}" for spelling in result.to_copy))
    only_channels = all(cluster.lead.is_place for cluster in result.shown)
    sure = "suggest.channel_heading" if only_channels else "suggest.heading"
    heading = Heading(language.text(sure if result.is_sure else "suggest.possibly"))
    return Reply([heading, Bullets(lines, numbered=len(lines) > 1), ready, *parts])


def _cluster(
    cluster: Suggestion, language: Language, own_channels: Container[str], is_sure: bool
) -> Line:
    lead, usage = cluster.lead, cluster.lead.usage
    name: Line = Bold(f"#{lead.spelling}")
    if usage and usage.channel:
        linked = ChannelLink(f"#{lead.spelling}", usage.channel)
        name = linked if usage.channel in own_channels else name
        name = language.line("suggest.post_in" if is_sure else "suggest.channel", channel=name)
    if usage and not usage.posts:
        use = language.line("suggest.no_posts")
    elif usage:
        key = "suggest.people_at_least" if usage.capped else "suggest.people"
        use = language.line(key, count=usage.people)
    else:
        use = language.line("suggest.new")
    variants = [f"#{variant.spelling}" for variant in cluster.variants]
    companions = [f"#{tag.spelling}" for tag in cluster.companions]
    details = [
        language.line("suggest.variants", tags=variants) if variants else "",
        language.line("suggest.companions", tags=companions) if companions else "",
        language.line("suggest.words", words=cluster.words) if cluster.words else "",
    ]
    chance = language.line("suggest.chance", chance=min(lead.confidence, 0.99)) if is_sure else ""
    return joined([joined([name, use, chance], " · "), joined(details, " · ")], "\n")
