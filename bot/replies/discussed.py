"""The earlier conversations that are listed under a draft's tags."""

from collections.abc import Sequence
from typing import Any

from ..services.discussed import Discussion
from .i18n import Language
from .parts import Bold, Bullets, Line, Link, Paragraph, Reply, joined
from .stories import tag_span

_STATUS = {True: "discussed.answered", False: "discussed.unanswered"}


def with_discussions(reply: Reply, found: Sequence[Discussion], language: Language) -> Reply:
    if not found:
        return reply
    heading = Paragraph(Bold(language.text("discussed.heading")))
    return Reply([*reply.parts, heading, Bullets([_line(each, language) for each in found])])


def discussion_json(discussion: Discussion, language: Language) -> dict[str, Any]:
    return {
        "headline": discussion.headline,
        "link": discussion.link,
        "channel": discussion.channel and discussion.channel.spelling,
        "at": language.iso(discussion.ts),
        "answered": discussion.answered,
        "closeness": round(discussion.closeness, 3),
    }


def _line(discussion: Discussion, language: Language) -> Line:
    facts = [
        Link(discussion.headline, discussion.link),
        tag_span(discussion.channel) if discussion.channel else "",
        language.day(discussion.ts),
        "" if discussion.answered is None else language.text(_STATUS[discussion.answered]),
    ]
    return joined(facts, " · ")
