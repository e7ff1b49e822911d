"""The channels that can be suggested as places to post, and what each says that it is for."""

from typing import NamedTuple

from .reader import Reader, Usage

_PLACES = """SELECT id, tag, name, description FROM channels
    WHERE visible AND NOT (archived OR general OR monologue) AND name != id"""


class Place(NamedTuple):
    id: str
    tag: str
    name: str
    description: str

    @property
    def unused(self) -> Usage:
        """Its usage while it has no posts."""
        return Usage(self.tag, self.name, 0, 0, False, 0.0, self.id, archived=False)


def places(reader: Reader) -> dict[str, Place]:
    """Every visible channel that is open and no catch-all, by tag, even if it has no posts."""
    rows = map(Place._make, reader.store.execute(_PLACES))
    return {place.tag: place for place in rows if place.tag and place.tag not in reader.catch_alls}
