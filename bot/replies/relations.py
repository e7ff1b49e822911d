"""The answer to `/related-tags`: a tag's card and its relations, or one pair explained."""

from collections.abc import Sequence

from ...core.relations.types import Reason, ReasonKind, Relation
from ...storage.posts.reader import Usage
from ..services.relations import Related, RelatedTag
from ..services.tag_summary import TagSummary
from .attendance import ASK
from .curation import LOOK_UP, hide_button, prefer_button, verdict_buttons
from .i18n import Language
from .parts import (
    Bold,
    Bullets,
    Button,
    Controls,
    Heading,
    Line,
    Menu,
    Note,
    Paragraph,
    Part,
    Reply,
    joined,
)

GROUPS = (Relation.SYNONYM, Relation.CONFLICT, Relation.RELEVANT)
REASONS_IN_A_LIST = 2
CLUSTER_TAGS_SHOWN = 12


def render(
    result: Related, cards: Sequence[TagSummary], language: Language, curator: bool
) -> Reply:
    """`cards` are those of the tag and, for a pair, of the other one."""
    if result.other:
        return Reply(_pair(result, result.other, cards, language, curator))
    (card,) = cards
    parts: list[Part] = [Heading(f"#{result.spelling}"), *_card(card, language)]
    for relation in GROUPS:
        entries = [entry for entry in result.entries if entry.relation == relation]
        if entries:
            title = Paragraph(Bold(language.text(f"relations.{relation}")))
            parts += [title, Bullets([_entry(entry, language) for entry in entries])]
    if not result.entries:
        parts.append(Paragraph(language.line("relations.nothing")))
    if result.young:
        parts.append(Note(language.line("relations.young")))
    return Reply([*parts, _cluster(result, language), _controls(result, card, language, curator)])


def _card(card: TagSummary, language: Language) -> list[Part]:
    lately = {"now": _count(card.this_week), "before": _count(card.week_before)}
    facts = [
        _counted(card.usage, language),
        language.line("relations.lately", **lately) if any(lately.values()) else "",
        language.line("relations.last_used", at=card.usage.last_used),
        language.line("relations.archived") if card.usage.archived else "",
    ]
    parts: list[Part] = [Paragraph(_about(card, language)), Note(joined(facts, " · "))]
    if card.better_spelling:
        better = Bold(f"#{card.better_spelling}")
        parts.append(Paragraph(language.line("relations.better_spelling", tag=better)))
    return parts


def _entry(entry: RelatedTag, language: Language) -> Line:
    limit = REASONS_IN_A_LIST + (entry.relation is Relation.CONFLICT)  # it takes more to show
    reasons = [reason(each, language) for each in entry.reasons[:limit]]
    doubt = language.line("relations.unsure") if not entry.firm else ""
    return joined([Bold(f"#{entry.spelling}"), joined([*reasons, doubt], " · ")], "  ")


def _cluster(result: Related, language: Language) -> Note:
    others = [f"#{spelling}" for spelling in result.cluster if spelling != result.spelling]
    shown, rest = others[:CLUSTER_TAGS_SHOWN], len(others) - CLUSTER_TAGS_SHOWN
    key = "relations.cluster_long" if rest > 0 else "relations.cluster"
    return Note(language.line(key, tags=shown, count=rest) if others else "")


def _controls(result: Related, card: TagSummary, language: Language, curator: bool) -> Controls:
    pairs = [(f"#{e.spelling}", [result.spelling, e.spelling]) for e in result.entries]
    controls = [
        Menu(
            language.text("relations.correct" if curator else "relations.explain"), LOOK_UP, pairs
        ),
        Button(language.text("relations.who_attended"), ASK, f"#{result.spelling}"),
    ]
    if curator and card.better_spelling:
        controls.append(prefer_button(result.spelling, language))
    if curator:
        controls.append(hide_button(result.spelling, language))
    return Controls(controls)


def _pair(
    result: Related,
    entry: RelatedTag,
    cards: Sequence[TagSummary],
    language: Language,
    curator: bool,
) -> list[Part]:
    names = {"tag": f"#{result.spelling}", "other": f"#{entry.spelling}"}
    verdict = language.text(f"relations.pair_{entry.relation}")
    parts: list[Part] = [
        Heading(language.text("relations.pair", **names)),
        Paragraph(
            Bold(verdict) if entry.firm else language.line("relations.guess", verdict=verdict)
        ),
        Bullets([reason(each, language) for each in entry.reasons]),
    ]
    if not entry.decided:
        parts.append(Note(language.line("relations.confidence", confidence=entry.confidence)))
    for card in cards:
        facts = joined([_counted(card.usage, language), _about(card, language)], " · ")
        parts.append(Note([f"#{card.usage.spelling}: ", facts]))
    if result.young:
        parts.append(Note(language.line("relations.young")))
    verdicts = verdict_buttons(result.spelling, entry.spelling, language) if curator else []
    back = Button(language.text("relations.back", **names), LOOK_UP, [result.spelling])
    return [*parts, Controls([*verdicts, back])]


def reason(given: Reason, language: Language) -> Line:
    if given.kind is ReasonKind.USED_TOGETHER and not given.count:
        return language.line("relations.never_together")
    said = language.line(f"relations.{given.kind}", count=given.count, share=given.share)
    mark = "#" if given.kind is ReasonKind.SAME_COMPANY else ""
    words = [mark + word for word in given.words]
    return language.line("relations.such_as", reason=said, words=words) if words else said


def _about(card: TagSummary, language: Language) -> Line:
    return language.line("relations.about", words=card.keywords) if card.keywords else ""


def _counted(usage: Usage, language: Language) -> Line:
    key = "relations.counted_newest" if usage.capped else "relations.counted"
    return language.line(key, people=usage.people, posts=usage.posts)


def _count(usage: Usage | None) -> int | str:
    if usage is None:
        return 0
    return f"{usage.posts}+" if usage.capped else usage.posts
