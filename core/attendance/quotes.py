"""The words of a post that show best that its author took part."""

from ..conversations.sentences import sentences
from ..text.tags import typed_tags
from .cues import WAS_THERE, cues_in, spoken, stated_place
from .names import EventNames

MIN_QUOTE_BYTES = 60  # a shorter sentence is followed by the next ones


def quote(text: str, names: EventNames) -> str:
    """From the sentence that says so, or else names the event, or else from the start.

    A post with no sentence gives its tags.
    """
    written = [sentence.text for sentence in sentences(text)]

    def merit(number: int) -> tuple[bool, ...]:
        said = spoken(written[number])
        return bool(stated_place(said)), not WAS_THERE.isdisjoint(cues_in(said)), names.is_in(said)

    words = ""
    for sentence in written[max(range(len(written)), key=merit, default=0) :]:
        if len(words.encode()) < MIN_QUOTE_BYTES:
            words = f"{words} {sentence}".strip()
    if len(words.encode()) < MIN_QUOTE_BYTES:
        words = " ".join(written)
    return words or " ".join(f"#{tag}" for tag in typed_tags(text))
