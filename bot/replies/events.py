"""The list of declared events, and the form that declares one."""

from collections.abc import Sequence

from ...storage.curation.events import Declared
from .i18n import Language
from .parts import Bold, Button, Controls, Field, Form, Heading, Paragraph, Part, Reply, joined

DECLARE = "attendance.declare"
WITHDRAW = "attendance.withdraw"

MAX_EVENTS = 20


def declaration_form(language: Language) -> Form:
    say = language.text
    fields = [
        Field("when", say("attendance.when"), hint=say("attendance.when_hint")),
        Field("name", say("attendance.name")),
        Field("tags", say("attendance.tags"), hint=say("attendance.tags_hint"), optional=True),
    ]
    return Form(say("attendance.declare"), DECLARE, say("attendance.save"), fields)


def declared(
    events: Sequence[Declared], language: Language, limit: int | None = MAX_EVENTS
) -> Reply:
    parts: list[Part] = [Heading(language.text("attendance.events"))]
    for event in events[:limit]:
        facts = [language.period(event.since, event.until), " ".join(f"#{t}" for t in event.tags)]
        line = [f"{event.id}. ", joined([Bold(event.name), *facts], " · ")]
        parts.append(
            Paragraph(line, Button(language.text("attendance.withdraw"), WITHDRAW, event.id))
        )
    if not events:
        parts.append(Paragraph(language.line("attendance.no_events")))
    return Reply([*parts, Controls([Button(language.text("attendance.declare"), DECLARE)])])
