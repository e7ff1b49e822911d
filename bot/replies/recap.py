"""An event's recap in words, section by section, and as JSON."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from math import ceil
from statistics import median
from typing import Any

from ...core.corpus import DAY, HOUR
from ...core.recap.links import SharedLink
from ...core.recap.timeline import MINUTE, Stretch
from ..services.occasions import Kind
from ..services.recap import Peak, Recap
from .i18n import Language
from .parts import Bold, Bullets, Code, Heading, Line, Link, Note, Paragraph, Part, Reply, joined
from .stories import MIN_REACTIONS, story_json, story_line, tag_span

MIN_CHARTED_POSTS = 20  # Fewer have no shape to show.
_UNITS = {"days": DAY, "hours": HOUR, "minutes": MINUTE}
_BARS = "▁▂▃▄▅▆▇█"


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[Part]
    has_chart: bool  # the timeline's, which each surface draws in its own way


def render(recap: Recap, language: Language) -> Reply:
    parts: list[Part] = [
        Heading(title(recap, language)),
        Paragraph(dates(recap, language)),
        Paragraph(Bold(" · ".join(totals(recap, language)))),
    ]
    for section in sections(recap, language):
        chart = _sparkline(recap, language) if section.has_chart else []
        parts += [Heading(section.title), *chart, *section.parts]
    return Reply([*parts, Note(method(recap, language))])


def title(recap: Recap, language: Language) -> str:
    return language.text("recap.title", event=recap.event.occasion.name or recap.event.label)


def dates(recap: Recap, language: Language) -> Line:
    occasion = recap.event.occasion
    period = _period(occasion.since, occasion.until, language)
    zone = datetime.fromtimestamp(occasion.since, language.zone).tzname()
    key = "recap.so_far" if recap.ongoing and occasion.is_event else "recap.dates"
    if occasion.kind is Kind.LAST_WEEK:
        key = "recap.no_event"
    return language.line(key, period=period, zone=zone)


def totals(recap: Recap, language: Language) -> list[str]:
    """The main figures in words, each of which begins with its number."""
    counts = {"people": recap.turnout.people, "posts": recap.posts, "reactions": recap.reactions}
    return [language.text(f"recap.total_{key}", count=n) for key, n in counts.items() if n]


def sections(recap: Recap, language: Language) -> list[Section]:
    """Those that have something to say."""
    charted = "timeline" if recap.posts >= MIN_CHARTED_POSTS else None
    lines = {
        "turnout": _turnout(recap, language),
        "timeline": [_peak(peak, language) for peak in recap.peaks],
        "sessions": [stretch_text(each, language) for each in recap.sessions],
        "side_tags": [
            joined([tag_span(each.label, bold=True), stretch_text(each.stretch, language)], " · ")
            for each in recap.side_tags
        ],
        "stories": [story_line(story, language) for story in recap.stories],
        "materials": [_link(link, language) for link in recap.materials],
        "other_links" if recap.materials else "links": [
            _link(link, language) for link in recap.links
        ],
    }
    return [
        Section(language.text(f"recap.{key}"), [Bullets(found)], has_chart=key == charted)
        for key, found in lines.items()
        if found or key == charted
    ]


def chart_caption(recap: Recap, language: Language) -> str:
    step = median(each.until - each.since for each in recap.steps)  # the clocks may change in one
    unit, length = next((unit, length) for unit, length in _UNITS.items() if step >= length)
    return language.text(f"recap.per_{unit}", count=round(step / length))


def method(recap: Recap, language: Language) -> Line:
    notes = {
        "recap.method": True,
        "recap.no_previous": recap.event.occasion.is_event and not recap.turnout.previous,
        "recap.partial": recap.turnout.partial,
        "recap.capped": recap.capped,
    }
    return joined((language.line(key) for key, holds in notes.items() if holds), " ")


def recap_json(recap: Recap, language: Language) -> dict[str, Any]:
    def timed(value: Any) -> dict[str, Any]:
        return asdict(value) | {
            end: language.iso(getattr(value, end)) for end in ("since", "until")
        }

    occasion, turnout = recap.event.occasion, recap.turnout
    return {
        "event": recap.event.label,
        "since": language.iso(occasion.since),
        "until": language.iso(occasion.until),
        "kind": occasion.kind,
        "people": turnout.people,
        "tagged": turnout.tagged,
        "inferred": turnout.inferred,
        "added": turnout.added,
        "remote": turnout.remote,
        "previous": turnout.previous and timed(turnout.previous),
        "posts": recap.posts,
        "reactions": recap.reactions,
        "partial": turnout.partial or recap.capped,
        "timeline": list(map(timed, recap.steps)),
        "peaks": [
            timed(peak.stretch)
            | {"headline": peak.quotation and peak.quotation.text}
            | {"link": peak.quotation and peak.quotation.link}
            for peak in recap.peaks
        ],
        "sessions": list(map(timed, recap.sessions)),
        "side_tags": [{"tag": t.label.spelling, **timed(t.stretch)} for t in recap.side_tags],
        "stories": list(map(story_json, recap.stories)),
        "materials": list(map(asdict, recap.materials)),
        "links": list(map(asdict, recap.links)),
    }


def _turnout(recap: Recap, language: Language) -> list[Line]:
    turnout, event = recap.turnout, recap.event
    tagged = "in_channel" if recap.in_channel else "with_side_tags" if event.side_tags else "tagged"
    inferred = "inferred_beside" if turnout.tagged else "inferred"
    numbers = {
        tagged: turnout.tagged,
        inferred: turnout.inferred,
        "added": turnout.added,
        "remote": turnout.remote,
    }
    lines: list[Line] = [
        language.line(f"recap.{key}", count=count) for key, count in numbers.items() if count
    ]
    if before := turnout.previous:
        then = language.day(before.since)
        if before.label != event.label:
            then = f"{before.label}{language.text('common.comma')}{then}"
        numbers = {"new": before.new, "returning": before.returning, "people": before.people}
        lines.append(language.line("recap.beside_previous", then=then, **numbers))
    return lines


def _sparkline(recap: Recap, language: Language) -> list[Part]:
    highest = max(step.posts for step in recap.steps) or 1
    bars = (_BARS[ceil((len(_BARS) - 1) * step.posts / highest)] for step in recap.steps)
    return [Paragraph(Code("".join(bars))), Note(chart_caption(recap, language))]


def _peak(peak: Peak, language: Language) -> Line:
    said = peak.quotation and Link(
        language.text("recap.quoted", text=_unquoted(peak.quotation.text)), peak.quotation.link
    )
    return joined(
        [language.line("recap.peak", what=stretch_text(peak.stretch, language)), said or ""], ":\n"
    )


def _unquoted(text: str) -> str:
    found = re.fullmatch(r'[“"「]([^“”"「」]+)[”"」]', text)
    return found[1] if found else text


def stretch_text(stretch: Stretch, language: Language) -> str:
    counts = language.text("recap.counts", posts=stretch.posts, people=stretch.people)
    return f"{_period(stretch.since, stretch.until, language)} · {counts}"


def _period(since: float, until: float, language: Language) -> str:
    """Over several days, the hour of the first and the last post is noise."""
    if until - since <= DAY + HOUR:
        return language.period(since, until)
    return language.text("time.period", since=language.day(since), until=language.day(until - 1))


def _link(link: SharedLink, language: Language) -> Line:
    kind = language.text(f"recap.material_{link.material}") if link.material else ""
    response = [
        language.line("recap.shared_by", count=link.people) if link.people > 1 else "",
        language.line("digest.reactions", count=link.reactions)
        if link.reactions >= MIN_REACTIONS
        else "",
    ]
    facts = [Link(link.title or kind, link.url), kind if link.title else "", link.site or ""]
    return joined([*facts, joined(response, language.text("common.comma"))], " · ")
