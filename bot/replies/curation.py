"""Decisions, their log, and the buttons that take them."""

from collections.abc import Sequence
from dataclasses import replace

from ...core.clusters.curation import RELATIONS, Action
from ...storage.curation.decisions import Signature
from ..services.curation import Contradiction, Decided, LogEntry, Uncertain, citation, statement
from ..services.curation_csv import Imported
from .i18n import Language
from .parts import (
    Bold,
    Button,
    Confirm,
    Controls,
    Heading,
    Line,
    Note,
    Paragraph,
    Part,
    Person,
    Reply,
)

# The actions of controls, and their values.
DECIDE = "curation.decide"  # an Action, then its tags
UNDO = "curation.undo"  # numbers of decisions
LOOK_UP = "relations.look_up"  # one tag or two

MAX_LISTED = 10


def decided(result: Decided, language: Language) -> Reply:
    if not result.new:
        lines = [
            language.line("curation.already_decided", cited=citation(e)) for e in result.entries
        ]
        return Reply(_listed(lines, language))
    lines = [
        language.line("curation.decided", number=str(e.number), said=statement(e.action, e.names))
        for e in result.entries
    ]
    undo = Button(language.text("curation.undo"), UNDO, [e.number for e in result.entries])
    lasting = Note(language.line("curation.applies_now"))
    return Reply([*_listed(lines, language), lasting, Controls([undo])])


def refused(contradiction: Contradiction, language: Language) -> Reply:
    buttons = [
        Button(language.text("curation.undo_number", number=str(e.number)), UNDO, [e.number])
        for e in contradiction.against[:MAX_LISTED]
    ]
    return Reply([Paragraph(language.describe(contradiction)), Controls(buttons)])


def undone(entries: Sequence[LogEntry], language: Language) -> Reply:
    lines = [language.line("curation.undone", cited=citation(entry)) for entry in entries]
    return Reply(_listed(lines, language))


def log(entries: Sequence[LogEntry], language: Language) -> Reply:
    if not entries:
        return Reply.saying(language.line("curation.log_empty"))
    heading = Heading(language.text("curation.log"))
    return Reply([heading, *(_logged(entry, language) for entry in entries)])


def uncertain(pairs: Sequence[Uncertain], language: Language) -> Reply:
    intro = language.line("curation.uncertain_intro" if pairs else "curation.uncertain_none")
    parts: list[Part] = [Heading(language.text("curation.uncertain")), Note(intro)]
    for pair in pairs:
        names = {"tag": Bold(f"#{pair.spelling}"), "other": Bold(f"#{pair.other}")}
        guess = language.text(f"relations.{pair.guess}")
        why = Button(language.text("curation.why"), LOOK_UP, [pair.spelling, pair.other])
        parts += [
            Paragraph(language.line("curation.uncertain_pair", guess=guess, **names)),
            Controls([*verdict_buttons(pair.spelling, pair.other, language), why]),
        ]
    return Reply(parts)


def imported(result: Imported, language: Language) -> Reply:
    line = language.line("curation.imported", added=result.added, known=result.known)
    parts: list[Part] = [Paragraph(line)]
    if unused := [f"#{tag}" for tag in result.unused[:MAX_LISTED]]:
        parts.append(
            Note(language.line("curation.imported_unused", tags=unused, count=len(result.unused)))
        )
    return Reply(parts)


def verdict_buttons(spelling: str, other: str, language: Language) -> list[Button]:
    """One for each relation that a curator can give a pair."""
    return [_button(action, language, spelling, other) for action in RELATIONS]


def prefer_button(spelling: str, language: Language) -> Button:
    return _button(Action.PREFER, language, spelling)


def hide_button(spelling: str, language: Language) -> Button:
    button = _button(Action.HIDE, language, spelling)
    warning = language.text("curation.hide_warning", tag=f"#{spelling}")
    confirm = Confirm(button.label, warning, button.label, language.text("common.cancel"))
    return replace(button, confirm=confirm)


def _button(action: Action, language: Language, *spellings: str) -> Button:
    return Button(language.text(f"curation.{action}_button"), DECIDE, [action, *spellings])


def _logged(entry: LogEntry, language: Language) -> Paragraph:
    def signed(key: str, signature: Signature, **fields: object) -> Line:
        by = Person(signature.by, signature.by) if signature.by else None
        who = by or language.text("curation.command_line")
        return language.line(key, by=who, at=signature.at, **fields)

    said = statement(entry.action, entry.names)
    line = signed("curation.log_entry", entry.taken, number=str(entry.number), said=said)
    if entry.undone:
        return Paragraph(signed("curation.log_undone", entry.undone, entry=line))
    return Paragraph(line, Button(language.text("curation.undo"), UNDO, [entry.number]))


def _listed(lines: Sequence[Line], language: Language) -> list[Part]:
    parts: list[Part] = [Paragraph(line) for line in lines[:MAX_LISTED]]
    if len(lines) > MAX_LISTED:
        parts.append(Paragraph(language.line("curation.and_more", count=len(lines) - MAX_LISTED)))
    return parts
