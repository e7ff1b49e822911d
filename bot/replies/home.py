"""The Home tab."""

from ..services.home import Home
from ..services.status import Status
from . import status as status_wording
from .attendance import NOT_THERE, button_payload
from .digest import title
from .i18n import Language
from .parts import Button, Controls, Divider, Field, Form, Heading, Note, Paragraph, Part
from .stories import story_parts

LOOK_UP = "home.look_up"
DRAFT = "home.draft"


def for_everyone(home: Home, language: Language) -> list[Part]:
    return [*_stories(home, language), Divider(), *_about_me(home, language)]


def operation(status: Status, language: Language) -> list[Part]:
    retrain = Button(language.text("home.retrain"), "retrain")
    facts = status_wording.render(status, language).parts
    return [Heading(language.text("home.status")), *facts, Controls([retrain])]


def look_up_form(language: Language) -> Form:
    say = language.text
    return Form(say("home.look_up"), LOOK_UP, say("home.go"), [Field("tags", say("home.tag"))])


def _stories(home: Home, language: Language) -> list[Part]:
    say, week = language.text, home.digest
    if week is None:
        return [Heading(say("digest.title")), Paragraph(language.line("errors.empty"))]
    stories = story_parts(week.stories, language)
    buttons = [
        Button(say("home.look_up"), LOOK_UP, style="primary"),
        Button(say("suggest.title"), DRAFT),
        Button(say("home.whole_digest"), "digest.preview"),
    ]
    return [
        Heading(title(week, language)),
        Note(language.period(week.since, week.until)),
        *(stories or [Paragraph(language.line("home.no_topics"))]),
        Controls(buttons),
    ]


def _about_me(home: Home, language: Language) -> list[Part]:
    say = language.text
    held = "home.holds" if home.posts else "home.holds_nothing"
    parts: list[Part] = [
        Heading(say("home.about_me")),
        Paragraph(language.line(held, count=home.posts, oldest=home.oldest)),
    ]
    for event, attendee in home.appearances:
        line = language.line(f"home.{attendee.basis}", event=event.label, at=event.occasion.since)
        parts.append(
            Paragraph(line, Button(say("attendance.not_there"), NOT_THERE, button_payload(event)))
        )
    if home.opted_out:
        parts.append(Paragraph(language.line("home.opted_out")))
        choice = Button(say("home.opt_in"), "consent.optin")
    else:
        parts.append(Note(language.line("home.nothing_kept")))
        choice = Button(say("home.opt_out"), "consent.optout")
    return [*parts, Controls([choice, Button(say("home.erase"), "consent.forget")])]
