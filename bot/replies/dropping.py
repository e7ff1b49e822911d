"""The buttons with which a curator takes a story out of the digest, and puts it back."""

from typing import Any

from .i18n import Language
from .parts import Button, Paragraph
from .stories import StoryButton

DROP, RESTORE = "digest.drop", "digest.restore"


def drop_button(language: Language, preview: str | None = None) -> StoryButton:
    """`preview` is what was typed to get the preview, or None in the posted digest."""
    label = language.text("dropping.drop")
    return lambda story: Button(label, DROP, {"posts": story.identity, "preview": preview})


def dropped(value: Any, language: Language) -> Paragraph:
    """`value` is that of the button which dropped the story."""
    undo = Button(language.text("curation.undo"), RESTORE, value)
    return Paragraph(language.line("dropping.dropped"), undo)
