"""The answer to `/related-tags`: a tag's card and its relations, or one pair explained."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice

from ...core.relations.types import Reason, Relation
from ...storage.posts.reader import Usage
from ..services.relations import Related, RelatedTag
from ..services.tag_summary import TagSummary
from ..services.word_lookup import WordUse
from .attendance import ASK
from .curation import LOOK_UP, hide_button, prefer_button, verdict_buttons
from .i18n import Language
from .parts import (
    Bold,
    Bullets,
    Button,
    ChannelLink,
    Controls,
    Heading,
    Line,
    Link,
    Menu,
    Note,
    Paragraph,
    Part,
    Quote,
    Reply,
    excerpt,
    joined,
)

SECTIONS = (Relation.SYNONYM, Relation.CONFLICT, Relation.RELEVANT, "nearest", "guesses")
REASONS_IN_A_LIST = 2
RIVAL_LINES_SHOWN, RIVALS_IN_A_LINE = 6, 12
CLUSTER_TAGS_SHOWN = 12
MAX_CONFIDENCE = 0.99  # only a curator is certain


def render(
    result: Related | WordUse, cards: Sequence[TagSummary], language: Language, curator: bool
) -> Reply:
    """`cards` are those of `result.asked`."""
    if isinstance(result, WordUse):
        return Reply(_word(result, language))
    if result.other:
        return Reply(_pair(result, result.other, cards, language, curator))
    (card,) = cards
    parts: list[Part] = [Heading(f"#{result.spelling}"), *_card(card, language)]
    sections: dict[str, list[RelatedTag]] = {title: [] for title in SECTIONS}
    for entry in result.entries:
        doubt = "nearest" if entry.relation is Relation.RELEVANT else "guesses"
        sections[entry.relation if entry.probable else doubt].append(entry)
    if len(sections["nearest"]) < len(result.entries):  # they are only better than nothing
        sections["nearest"].clear()
    for title, entries in sections.items():
        if entries:
            lines = (_rivals if title == Relation.CONFLICT else _entries)(entries, language)
            parts += [Paragraph(Bold(language.text(f"relations.{title}"))), Bullets(lines)]
    if not result.entries:
        parts.append(Paragraph(language.line("relations.nothing")))
    if result.untrained:
        parts.append(Note(language.line("relations.untrained")))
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


def _entries(entries: Sequence[RelatedTag], language: Language) -> list[Line]:
    """A line for each synonym, and one for each other thing with all of its spellings."""
    lines = []
    for first, *rest in _grouped(entries):
        guess = not first.probable and first.relation is not Relation.RELEVANT
        said = [language.line(f"relations.perhaps_{first.relation}")] if guess else []
        said += [reason(each, language) for each in first.reasons[:REASONS_IN_A_LIST]]
        lines.append(joined([_names([first, *rest]), joined(said, " · ")], "  "))
    return lines


def _rivals(entries: Sequence[RelatedTag], language: Language) -> list[Line]:
    """Rivals for the same reason share a line, so that a league does not fill the screen."""
    by_reason: defaultdict[tuple[Reason, ...], list[Line]] = defaultdict(list)
    for group in _grouped(entries):
        reasons = group[0].reasons
        known = bool(reasons) and reasons[0].category is not None
        by_reason[tuple(reasons[: 1 if known else REASONS_IN_A_LIST])].append(_names(group))
    lines: list[Line] = []
    left = sum(map(len, by_reason.values()))
    for reasons, names in islice(by_reason.items(), RIVAL_LINES_SHOWN):
        shown = joined(names[:RIVALS_IN_A_LINE], language.text("common.comma"))
        lines.append(joined([shown, joined([reason(r, language) for r in reasons], " · ")], "  "))
        left -= len(names[:RIVALS_IN_A_LINE])
    return [*lines, language.line("relations.more", count=left)] if left else lines


def _grouped(entries: Sequence[RelatedTag]) -> Iterable[list[RelatedTag]]:
    groups = defaultdict(list)
    for entry in entries:
        alone = entry.relation is Relation.SYNONYM
        groups[entry.relation, entry.tag if alone else entry.group].append(entry)
    return groups.values()


def _names(group: Sequence[RelatedTag]) -> Line:
    """`#vue (#vuejs)`, with the spelling to use first."""
    first, *rest = sorted(group, key=lambda entry: entry.tag != entry.group)
    others = " ".join(f"#{entry.spelling}" for entry in rest)
    return [Bold(f"#{first.spelling}"), f" ({others})" if rest else ""]


def _word(use: WordUse, language: Language) -> list[Part]:
    parts: list[Part] = [Paragraph(Bold(language.text("relations.no_tag", word=use.word)))]
    if use.other_names:
        tags = [Bold(f"#{spelling}") for spelling in use.other_names]
        parts.append(Paragraph(language.line("relations.other_names", tags=tags)))
    if use.places:
        key = "relations.discussed_newest" if use.capped else "relations.discussed"
        lines = [
            [
                ChannelLink(f"#{place.spelling}", place.channel),
                "  ",
                language.line("relations.posts", count=place.posts),
            ]
            for place in use.places
        ]
        parts += [Paragraph(language.line(key, count=use.posts)), Bullets(lines)]
    if use.near_spellings:
        tags = [f"#{spelling}" for spelling in use.near_spellings]
        parts.append(Note(language.line("relations.did_you_mean", tags=tags)))
    discussed = [place.spelling for place in use.places if place.is_tag]
    tags = dict.fromkeys([*use.other_names, *discussed, *use.near_spellings])
    menu = Menu(language.text("relations.open"), LOOK_UP, [(f"#{tag}", [tag]) for tag in tags])
    return [*parts, Controls([menu])]


def _cluster(result: Related, language: Language) -> Note:
    others = [f"#{spelling}" for spelling in result.cluster if spelling != result.spelling]
    if set(result.cluster) <= {result.spelling, *(entry.spelling for entry in result.entries)}:
        others = []  # the lists above have told them all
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
    parts: list[Part] = [
        Heading(language.text("relations.pair", **names)),
        Paragraph(Bold(_verdict(result, entry, language))),
        Bullets([reason(each, language) for each in entry.reasons]),
    ]
    if post := result.example:
        parts.append(Quote([excerpt(post.text), " ", Link(language.day(post.ts), post.url)]))
    if entry.probable and entry.confidence is not None and not entry.decided:
        confidence = min(entry.confidence, MAX_CONFIDENCE)
        parts.append(Note(language.line("relations.confidence", confidence=confidence)))
    elif curator and not entry.probable and entry.confidence is not None:
        parts.append(Note(language.line("relations.guess")))
    for card in cards:
        facts = joined([_counted(card.usage, language), _about(card, language)], " · ")
        parts.append(Note([f"#{card.usage.spelling}: ", facts]))
    if result.untrained and not result.too_few_posts:
        parts.append(Note(language.line("relations.untrained")))
    verdicts = verdict_buttons(result.spelling, entry.spelling, language) if curator else []
    back = Button(language.text("relations.back", **names), LOOK_UP, [result.spelling])
    return [*parts, Controls([*verdicts, back])]


def _verdict(result: Related, entry: RelatedTag, language: Language) -> str:
    if result.too_few_posts:
        tags = [f"#{spelling}" for spelling in result.too_few_posts]
        return language.text("relations.too_few_posts", tags=tags)
    if entry.relation is Relation.UNRELATED and entry.confidence is None:
        return language.text("relations.no_link" if entry.firm else "relations.cannot_tell")
    return language.text(f"relations.{'pair' if entry.probable else 'guess'}_{entry.relation}")


def reason(given: Reason, language: Language) -> Line:
    category = getattr(given.category, language.code, "")
    said = language.line(
        f"relations.{given.kind}", count=given.count, share=given.share, category=category
    )
    words = [*given.words, *(f"#{tag}" for tag in given.tags)]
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
