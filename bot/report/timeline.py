"""A timeline of posts, as the bars that the `timeline` macro of `parts.html` draws."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise

from ...core.corpus import DAY
from ...storage.posts import activity
from ...storage.posts.reader import Reader
from ..replies.i18n import Language

MAX_DAYS = 31  # A longer period has a bar for each week.


@dataclass(frozen=True)
class Bar:
    label: str
    count: int
    tip: str  # the label and the count in words


def is_daily(since: float, until: float) -> bool:
    return round((until - since) / DAY) <= MAX_DAYS


def post_bars(reader: Reader, since: float, until: float, language: Language) -> list[Bar]:
    """A bar for each day of a period, or for each week of a long one."""
    daily, days = is_daily(since, until), max(round((until - since) / DAY), 1)
    first = datetime.fromtimestamp(since, language.zone)
    starts = [(first + timedelta(days=n)).timestamp() for n in range(0, days, 1 if daily else 7)]
    bars = []
    for start, end in pairwise([*starts, until]):
        count = activity.count_posts(reader, start, end)
        tip = language.text("report.day" if daily else "report.week", at=start, posts=count)
        bars.append(Bar(language.short_day(start, weekday=daily), count, tip))
    return bars
