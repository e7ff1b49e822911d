"""The page. It has no script and loads nothing, so it can be mailed as it is."""

from base64 import b64encode
from math import ceil
from pathlib import Path

from ...core.corpus import WEEK
from ...storage.posts import activity
from ..replies.digest import render
from ..replies.i18n import Language
from ..replies.parts import Image, Part
from ..services.digest import Digest
from ..workspace import Workspace
from .chart import chart
from .markup import Html, drawn, element
from .tag_map import WIDTH, tag_map

MAX_WEEKS = 52
BAR_HEIGHT = 120.0
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def page(workspace: Workspace, digest: Digest, language: Language) -> str:
    say, picture = language.text, chart(digest, language)

    def draw(part: Part) -> str:
        if isinstance(part, Image) and picture:
            source = "data:image/png;base64," + b64encode(picture.png).decode()
            return element("img", src=source, alt=picture.alt)
        return drawn(part)

    parts = render(digest, language, chart=Image("", "")).parts
    body = [
        *map(draw, parts),
        element("h2", say("report.activity")),
        _activity(workspace, digest, language),
    ]
    if drawing := tag_map(workspace, say("report.map")):
        body += [
            element("h2", say("report.map")),
            element("p", say("report.legend"), class_="note"),
            drawing,
        ]
    head = element(
        "head",
        element("meta", charset="utf-8"),
        element("meta", name="viewport", content="width=device-width, initial-scale=1"),
        element("meta", http_equiv="Content-Security-Policy", content=POLICY),
        element("title", f"{say('digest.title')} · {language.period(digest.since, digest.until)}"),
        element("style", Html(Path(__file__).with_name("page.css").read_text("utf-8"))),
    )
    return "<!doctype html>\n" + element("html", head, element("body", body), lang=language.code)


def _activity(workspace: Workspace, digest: Digest, language: Language) -> Html:
    """A bar for each week, up to the digest's."""
    oldest = activity.oldest_time(workspace.reader) or digest.since
    weeks = min(max(ceil((digest.until - oldest) / WEEK), 1), MAX_WEEKS)
    since = digest.until - weeks * WEEK
    posts = activity.weekly_posts(workspace.reader, since, digest.until)
    limit, step = max(posts.values(), default=1), min(WIDTH / weeks, 110.0)
    shapes = []
    for week in range(weeks):
        middle = since + (week + 0.5) * WEEK  # clear of a change of the clocks
        start, count, x = middle - 3 * 86_400, posts.get(week, 0), week * step
        top = 16 + BAR_HEIGHT * (1 - count / limit)
        tip = element("title", language.text("report.week", at=start, posts=count))
        kind = "now" if middle > digest.since else "past"
        shapes.append(
            element(
                "rect",
                tip,
                x=x,
                y=top,
                width=0.85 * step,
                height=16 + BAR_HEIGHT - top,
                class_=kind,
            )
        )
        if step > 40 or count == limit:
            shapes.append(element("text", f"{count:,}", x=x, y=top - 4))
        if week % ceil(60 / step) == 0:
            shapes.append(
                element("text", language.short_day(start, weekday=False), x=x, y=BAR_HEIGHT + 32)
            )
    box = f"0 0 {WIDTH + 30:.0f} {BAR_HEIGHT + 40:.0f}"
    return element(
        "svg", shapes, viewBox=box, role="img", aria_label=language.text("report.activity")
    )
