"""From the words of a question to what an event is known by, and the time that was asked for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from ...core.attendance.names import without_year, year_in
from ...core.errors import UserError
from ...core.periods import Period, looks_like_time, parse_when, split_when
from ...core.text.tags import normalised_text, tag_key
from ...storage.curation import events
from ...storage.curation.events import Declared
from ...storage.posts.event_posts import EventSubject, numbered_tags
from ...storage.posts.reader import USES_VOTING, Reader
from ..privacy import check_attendance_allowed
from ..workspace import Workspace
from .lookup import find_tag

MAX_NAME_LENGTH = 100
MAX_NAME_WORDS = 4  # tried as the name before an unreadable time; each try is a search

_TAG_SIGNS = ("#", "＃", "<#")
_WHICH = re.compile(
    r"(?:the |our )?(?:(?P<next>next |upcoming |次回?の|今度の)"
    r"|last |latest |most recent |previous |(?:前回|この前|このあいだ|先日|直近|最新)の)|the |our ",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class EventQuery:
    label: str  # `#giants`, or plain words; asking it again finds the same subject
    subject: EventSubject
    declared: list[Declared] = field(default_factory=list)  # of this name, or with this tag
    by_declared_name: bool = False
    period: Period | None = None
    year: Period | None = None  # in its name; it need not have been held then
    wants_next: bool = False


def read_question(
    workspace: Workspace, reader: Reader, typed: str, now: datetime, period: Period | None
) -> EventQuery:
    """A name is tried whole first, so that `Expo 2025` and `Last Call` are not cut up."""
    typed = typed.strip()
    if not tag_key(typed) or _WHICH.fullmatch(f"{typed} "):
        raise UserError("attendance.usage")
    text, which, given = typed, None, period
    if not (found := _known(workspace, reader, text)) and period is None:
        text, period = split_when(text, now)
        found = period and _known(workspace, reader, text)
    if not found and (which := _WHICH.match(text)) and text[which.end() :]:
        text = text[which.end() :]
        found = _known(workspace, reader, text)
    check_attendance_allowed(workspace, [text])
    question = found or _by_words(workspace, reader, text, typed, period)
    check_attendance_allowed(workspace, [question.label, *question.subject.keys])
    if question.label == typed:  # the year was a part of its name
        period = given
    year = year_in(tag_key(question.label))
    return replace(
        question,
        period=period,
        year=parse_when(str(year), now) if year else None,
        wants_next=bool(which and which["next"]),
    )


def declared_subject(workspace: Workspace, reader: Reader, event: Declared) -> EventSubject:
    thesaurus = workspace.thesaurus
    tags = dict.fromkeys(each for tag in event.tags for each in thesaurus.spellings(tag))
    used = (tag for tag in tags if tag not in thesaurus.hidden and reader.tagged(tag, limit=1))
    return EventSubject(tuple(used), normalised_text(event.name))


def _known(workspace: Workspace, reader: Reader, text: str) -> EventQuery | None:
    """A declared event of this name, or a tag that the words spell: #datajam for `data jam`."""
    if text.startswith(_TAG_SIGNS):
        return _by_tags(workspace, reader, [tag_key(text)])
    named = [e for e in events.declared(workspace.store) if tag_key(e.name) == tag_key(text)]
    if named:
        return EventQuery(named[0].name, declared_subject(workspace, reader, named[0]), named, True)
    words = normalised_text(text)
    keys = [tag_key(text), *_spellings(text)]
    if year := year_in(
        words
    ):  # `devconf 2023` is #devconf2023, #devconf23 and that year's #devconf
        stems = _spellings(without_year(words))
        keys += [tag for tag, held in _yearly_tags(reader, stems) if held == year]
        keys += stems if _used(workspace, reader, keys) and " " in words else []
    else:
        keys += [tag for tag, _ in _yearly_tags(reader, keys)]
    inflected = [key[:-1] if key.endswith("s") else f"{key}s" for key in _spellings(text)]
    keys += inflected if " " in words else []  # but #new is not #news
    return _by_tags(workspace, reader, keys, text) or _by_tags(workspace, reader, inflected, text)


def _spellings(words: str) -> list[str]:
    pieces = re.split(r"[\s_-]+", tag_key(words))
    return [separator.join(pieces) for separator in ("", "-", "_")]


def _yearly_tags(reader: Reader, stems: list[str]) -> Iterator[tuple[str, int]]:
    """Each year's tag of an event, with its year. #python27, used long before 2027, is none."""
    for stem in dict.fromkeys(stems):
        for tag, last_used in numbered_tags(reader, stem):
            year, used = year_in(tag), datetime.fromtimestamp(last_used, UTC).year
            if year and without_year(tag) == stem and abs(year - used) <= 1:
                yield tag, year


def _used(workspace: Workspace, reader: Reader, keys: list[str]) -> list[str]:
    """The tags among these that are visible, the most used first."""
    shown = [key for key in dict.fromkeys(keys) if key not in workspace.thesaurus.hidden]
    counts = {key: len(reader.tagged(key, limit=USES_VOTING)) for key in shown}
    return sorted(filter(counts.get, shown), key=lambda key: -counts[key])


def _by_tags(
    workspace: Workspace, reader: Reader, keys: list[str], text: str = ""
) -> EventQuery | None:
    if not (used := _used(workspace, reader, keys)):
        return None
    synonyms = workspace.thesaurus.synonyms
    tags = tuple(dict.fromkeys(each for key in used for each in (key, *synonyms(key))))
    declared = [e for e in events.declared(workspace.store) if not set(tags).isdisjoint(e.tags)]
    if " " not in text and set(tags) == {tags[0], *synonyms(tags[0])}:
        return EventQuery(f"#{reader.spelling(tags[0])}", EventSubject(tags), declared)
    # Words that find more than the tag does are the label, so that a button finds the same again.
    return EventQuery(text, EventSubject(tags, normalised_text(text)), declared)


def _by_words(
    workspace: Workspace, reader: Reader, text: str, typed: str, period: Period | None
) -> EventQuery:
    key = tag_key(text)
    if not (text.startswith(_TAG_SIGNS) or key in workspace.thesaurus.hidden):
        with_year = period and typed.endswith(str(year_in(typed))) and typed[:-4].strip() == text
        for name in [typed, text] if with_year else [text]:
            if not reader.is_catch_all(key) and _is_said(reader, name):
                return EventQuery(name, EventSubject(words=normalised_text(name)))
    if len(text.split()) > 1:
        if period and not text.startswith(_TAG_SIGNS) and not looks_like_time(text.split()[-1]):
            raise UserError("attendance.unknown_words", given=text[:MAX_NAME_LENGTH])
        raise _not_understood(reader, text, typed)
    found = _by_tags(workspace, reader, [find_tag(workspace, text)])  # a link to a channel
    if found is None:  # all its posts are withheld
        raise UserError("privacy.sensitive_tag")
    return found


def _is_said(reader: Reader, text: str) -> bool:
    words = normalised_text(text)
    return 1 < len(words) <= MAX_NAME_LENGTH and bool(
        EventSubject(words=words).marks(reader, limit=1)
    )


def _not_understood(reader: Reader, text: str, typed: str) -> UserError:
    """Blame the time if the words before it are known, and otherwise the words."""
    words = (typed if typed.startswith(text) else text).split()
    if words[0].startswith(_TAG_SIGNS):
        return UserError("attendance.bad_time", given=" ".join(words[1:]))
    for cut in range(min(len(text.split()) - 1, MAX_NAME_WORDS), 0, -1):
        name, rest = " ".join(words[:cut]), " ".join(words[cut:])
        if looks_like_time(rest) and (
            reader.tagged(tag_key(name), limit=1) or _is_said(reader, name)
        ):
            return UserError("attendance.bad_time", given=rest)
    return UserError("attendance.unknown_words", given=text[:MAX_NAME_LENGTH])
