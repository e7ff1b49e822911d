"""The demo's made-up posts, generated from the scenes in `script.toml`."""

import random
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from itertools import cycle
from pathlib import Path
from zoneinfo import ZoneInfo

ZONE = ZoneInfo("Asia/Tokyo")
FIRST_MONDAY = date(2025, 9, 1)

_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_CHOICE = re.compile(r"\{(.*?)\}")


@dataclass(frozen=True)
class _Scene:
    """One recurring conversation. The top of the script explains the fields."""

    crowd: str
    when: list[str]
    people: int
    each: int
    lines: str
    tags: list[str] = field(default_factory=lambda: [""])
    untagged: list[str] = field(default_factory=list)
    channel: str | None = None


def made_up_posts(first_monday: date = FIRST_MONDAY) -> list[dict[str, str]]:
    """Four weeks of posts in the native import form, oldest first and the same every time."""
    script = tomllib.loads(Path(__file__).with_name("script.toml").read_text("utf-8"))
    posts: list[dict[str, str]] = []
    for seed, fields in enumerate(script["scenes"]):
        scene = _Scene(**fields)
        crowd = script["crowds"][scene.crowd].split()
        posts += _play(scene, crowd, first_monday, random.Random(seed))
    posts.sort(key=lambda post: post["ts"])
    return [
        {"id": f"demo-{number}", **post, "url": f"https://example.com/made-up/{number}"}
        for number, post in enumerate(posts, start=1)
    ]


def _play(
    scene: _Scene, crowd: list[str], first_monday: date, rng: random.Random
) -> Iterator[dict[str, str]]:
    lines = scene.lines.strip().splitlines()
    next_line, next_tags = cycle(rng.sample(lines, len(lines))), cycle(scene.tags)
    taggers = [person for person in crowd if person not in scene.untagged]
    for start, end in _occasions(scene.when, first_monday):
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


def _occasions(schedules: list[str], first_monday: date) -> Iterator[tuple[datetime, datetime]]:
    """The start and end of each occasion in schedules such as `1-3 tue,sat 18:00-21:00`."""
    for schedule in schedules:
        weeks, days, hours = schedule.split()
        first, _, last = weeks.partition("-")
        opens, closes = map(time.fromisoformat, hours.split("-"))
        for week in range(int(first) - 1, int(last or first)):
            for name in days.split(","):
                day = first_monday + timedelta(weeks=week, days=_DAYS.index(name))
                yield datetime.combine(day, opens, ZONE), datetime.combine(day, closes, ZONE)
