"""An event's recap as a web page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from ...core.corpus import DAY
from ...core.recap.timeline import Stretch
from ..replies import recap as replies
from ..replies.i18n import Language
from ..services.recap import Recap
from .render import render_page

BARS_PER_LABEL = 6  # on an axis of hours
MAX_LABELS = 8  # that fit a phone
_NUMBER = re.compile(r"([\d,]+) ?")


@dataclass(frozen=True)
class Column:
    posts: int
    tip: str
    is_peak: bool


def page(recap: Recap, language: Language) -> str:
    return render_page(
        "recap.html",
        language,
        title=replies.title(recap, language),
        dates=replies.dates(recap, language),
        totals=[_NUMBER.split(total, 1)[1:] for total in replies.totals(recap, language)],
        sections=replies.sections(recap, language),
        groups=[
            (label, [_column(step, recap, language) for step in steps])
            for label, steps in _labelled(recap.steps, language)
        ],
        bar_count=len(recap.steps),
        highest=max(step.posts for step in recap.steps),
        caption=replies.chart_caption(recap, language),
        method=replies.method(recap, language),
    )


def _labelled(steps: Sequence[Stretch], language: Language) -> list[tuple[str, Sequence[Stretch]]]:
    """The bars in groups, each with its label on the axis: a time, a day, or the first of some."""
    if steps[-1].until - steps[0].since <= DAY:
        starts = range(0, len(steps), BARS_PER_LABEL)
        return [(language.clock(steps[n].since), steps[n : n + BARS_PER_LABEL]) for n in starts]
    days = [
        (day, list(same)) for day, same in groupby(steps, lambda s: language.short_day(s.since))
    ]
    stride = -(-len(days) // MAX_LABELS)
    return [
        (days[n][0], [step for _, day in days[n : n + stride] for step in day])
        for n in range(0, len(days), stride)
    ]


def _column(step: Stretch, recap: Recap, language: Language) -> Column:
    is_peak = any(
        peak.stretch.since < step.until and step.since < peak.stretch.until for peak in recap.peaks
    )
    return Column(step.posts, replies.stretch_text(step, language), is_peak)
