"""The demo's made-up posts, from the scenes of `script.toml` and from `conversations.toml`."""

import random
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from itertools import cycle
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from ..replies.i18n import LanguageCode

ZONE = ZoneInfo("Asia/Tokyo")
FIRST_MONDAY = date(2025, 9, 1)

_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_CHOICE = re.compile(r"\{(.*?)\}")

Row = dict[str, Any]


@dataclass(frozen=True)
class _Scene:
    """A crowd that posts again and again. The top of the script explains the fields."""

    crowd: str
    when: list[str]
    people: int
    each: int
    lines: str
    tags: list[str] = field(default_factory=lambda: [""])
    untagged: list[str] = field(default_factory=list)
    channel: str | None = None


@dataclass(frozen=True)
class _Conversation:
    """One conversation in Slack. The top of `conversations.toml` explains the fields."""

    channel: str
    when: str
    thread: bool
    en: str
    ja: str


def made_up_posts(language: LanguageCode = "en") -> list[Row]:
    """Four weeks of posts in the native import form, oldest first and the same every time.

    The tagged posts are in both languages, and the community's Slack is in the one given.
    """
    script = _read("script.toml")
    posts: list[Row] = []
    for seed, fields in enumerate(script["scenes"]):
        scene = _Scene(**fields)
        posts += _play(scene, script["crowds"][scene.crowd].split(), random.Random(seed))
    for number, fields in enumerate(_read("conversations.toml")["conversations"], start=1):
        posts += _converse(_Conversation(**fields), f"demo-talk-{number}", language)
    posts.sort(key=lambda post: post["ts"])
    return [
        {"id": f"demo-{number}", **post, "url": f"https://example.com/made-up/{number}"}
        for number, post in enumerate(posts, start=1)
    ]


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text("utf-8"))


def _converse(conversation: _Conversation, first_id: str, language: LanguageCode) -> Iterator[Row]:
    ((start, end),) = _occasions([conversation.when])
    lines, name = getattr(conversation, language).strip().splitlines(), conversation.channel
    for position, line in enumerate(lines):
        person, reactions, text = line.split(maxsplit=2)
        moment = start + (end - start) * position / len(lines)
        yield {
            "id": f"{first_id}-{position}" if position else first_id,
            "user": person,
            "ts": moment.isoformat(timespec="seconds"),
            "text": text,
            "channel": name,
            "channels": [{"id": f"#{name}", "name": name, "general": name == "general"}],
            "thread": first_id if position and conversation.thread else None,
            "reactions": int(reactions),
        }


def _play(scene: _Scene, crowd: list[str], rng: random.Random) -> Iterator[Row]:
    lines = scene.lines.strip().splitlines()
    next_line, next_tags = cycle(rng.sample(lines, len(lines))), cycle(scene.tags)
    taggers = [person for person in crowd if person not in scene.untagged]
    for start, end in _occasions(scene.when):
        for person in rng.sample(taggers, scene.people - len(scene.untagged)) + scene.untagged:
            tags = "" if person in scene.untagged else next(next_tags)
            for _ in range(rng.randint((scene.each + 2) // 2, scene.each)):
                text = _CHOICE.sub(lambda found: rng.choice(found[1].split("|")), next(next_line))
                moment = start + (end - start) * rng.random()
                yield {
                    "user": person,
                    "ts": moment.isoformat(timespec="seconds"),
                    "text": f"{text} {tags}".strip(),
                    **({"channel": scene.channel} if scene.channel else {}),
                }


def _occasions(schedules: list[str]) -> Iterator[tuple[datetime, datetime]]:
    """The start and end of each occasion in schedules such as `1-3 tue,sat 18:00-21:00`."""
    for schedule in schedules:
        weeks, days, hours = schedule.split()
        first, _, last = weeks.partition("-")
        opens, closes = map(time.fromisoformat, hours.split("-"))
        for week in range(int(first) - 1, int(last or first)):
            for name in days.split(","):
                day = FIRST_MONDAY + timedelta(weeks=week, days=_DAYS.index(name))
                yield datetime.combine(day, opens, ZONE), datetime.combine(day, closes, ZONE)
