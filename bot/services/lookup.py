"""From what someone typed to a tag in the store, or to a day."""

import re
from datetime import date, datetime

from ...core.corpus import DAY
from ...core.errors import UserError
from ...core.periods import monday_of, parse_when
from ...core.text.tags import tag_key
from ...storage.posts import channels
from ...storage.posts.tag_uses import CHANNEL_LINK
from ..workspace import Workspace

MAX_SUGGESTIONS = 3
MIN_SIMILARITY = 60  # of 100; below it, a guess confuses more than it helps

_BETWEEN_TAGS = re.compile(r"[\s,、，]+|(?=<#)|(?<![<#＃])(?=[#＃]\w)")


def split_tags(text: str) -> list[str]:
    """The tags in a command's text. Beside two with `#`, words such as `and` are not tags."""
    words = [word for word in _BETWEEN_TAGS.split(text) if word]
    marked = [word for word in words if word.startswith(("#", "＃", "<#"))]
    return marked if len(marked) > 1 else words


def resolve_tag_key(workspace: Workspace, typed: str) -> str:
    """The key for `giants`, `#Giants` or Slack's link to a public channel."""
    if link := CHANNEL_LINK.fullmatch(typed.strip()):
        if tag := channels.visible_tag(workspace.store, link[1]):
            return tag
        raise UserError("errors.unknown_channel")
    return tag_key(typed)


def find_tag(workspace: Workspace, typed: str) -> str:
    """The key of a tag that is in use, or else a problem that offers the nearest spellings."""
    workspace.require_posts()
    tag, reader = resolve_tag_key(workspace, typed), workspace.reader
    if not tag:
        raise UserError("errors.no_tag")
    if tag not in workspace.thesaurus.hidden and reader.tagged(tag, limit=1):
        return tag
    if reader.is_catch_all(tag):
        raise UserError("errors.catch_all", tag=f"#{tag}")
    if nearest := nearest_spellings(workspace, tag):
        raise UserError("errors.misspelt_tag", tag=f"#{tag}", nearest=[f"#{s}" for s in nearest])
    raise UserError("errors.unknown_tag", tag=f"#{tag}")


def nearest_spellings(
    workspace: Workspace, tag: str, min_similarity: int = MIN_SIMILARITY
) -> list[str]:
    from rapidfuzz import fuzz, process

    reader = workspace.reader
    known = sorted(reader.tags().keys() - workspace.thesaurus.hidden)
    alike = process.extract(
        tag, known, scorer=fuzz.ratio, limit=MAX_SUGGESTIONS, score_cutoff=min_similarity
    )
    longer = [name for name in known if name.startswith(tag)]
    chosen = list(dict.fromkeys([name for name, _, _ in alike] + longer))[:MAX_SUGGESTIONS]
    return [usage.spelling for usage in reader.usage(chosen).values()]


def typed_day(workspace: Workspace, typed: str) -> date:
    """A day of the one week that someone typed. A month or a year names no week."""
    zone = workspace.settings.timezone
    period = parse_when(typed, datetime.fromtimestamp(workspace.now(), zone))
    if period is None:
        raise UserError("attendance.bad_time", given=typed)
    # An evening runs past midnight, and still belongs to its day.
    end = max(period.since, period.until - DAY / 2)
    first, last = (datetime.fromtimestamp(ts, zone).date() for ts in (period.since, end))
    if monday_of(first) != monday_of(last):
        raise UserError("attendance.not_one_week", given=typed, day=first.isoformat())
    return first
