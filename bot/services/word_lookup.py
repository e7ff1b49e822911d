"""For a word that is no tag: the tags that name the same thing, and where it is discussed."""

from dataclasses import dataclass
from itertools import islice

from ...core.relations.lexicon import lookup_form
from ...core.text.tags import tag_key, without_hash
from ...storage.posts import places
from ...storage.posts.event_posts import EventSubject
from ..privacy import attendance_reader
from ..workspace import Workspace
from .lookup import nearest_spellings

MAX_POSTS = 300  # the newest that say it
MAX_PLACES = 8
MAX_LENGTH = 100
MIN_SIMILARITY = 80  # of 100. The word is in use, so only a very near tag can be what was meant


@dataclass(frozen=True)
class DiscussedIn:
    spelling: str
    posts: int
    channel: str | None  # the id, if it is a channel
    is_tag: bool  # a catch-all channel cannot be looked up


@dataclass(frozen=True)
class WordUse:
    word: str
    posts: int
    capped: bool  # there are more posts than were counted
    places: list[DiscussedIn]  # most posts first
    other_names: list[str]  # spellings of the tags that the lexicon has for the same thing
    near_spellings: list[str]

    @property
    def asked(self) -> list[str]:
        """As for `Related`: the tags that were asked about."""
        return []


def word_use(workspace: Workspace, typed: str) -> WordUse | None:
    """None if there is nothing to tell. Posts with a sensitive or hidden tag point nowhere."""
    word, hidden = tag_key(typed), workspace.thesaurus.hidden
    if not 1 < len(word) <= MAX_LENGTH or word in hidden or workspace.reader.is_catch_all(word):
        return None
    reader = attendance_reader(workspace)
    posts = [mark.post for mark in EventSubject(words=word).marks(reader, limit=MAX_POSTS)]
    found = (
        DiscussedIn(spelling, place.posts, place.channel, not reader.is_catch_all(place.tag))
        for place in places.of_posts(reader, posts)
        if place.tag not in hidden
        and (spelling := reader.spelling(place.tag) or place.channel_name)
    )
    listed = list(islice(found, MAX_PLACES))
    name = lookup_form(word)
    names = {
        other
        for entry in workspace.lexicon.named(name)
        if name in entry.clear_names and not entry.is_side
        for other in entry.clear_names
    }
    other_names = list(filter(None, map(reader.spelling, sorted({name, *names} - hidden))))
    if not listed and not other_names:
        return None
    near = [] if other_names else nearest_spellings(workspace, word, MIN_SIMILARITY)
    if near and listed[0].spelling in near:
        return None  # it is a misspelling of that tag, and the usual error says so
    return WordUse(
        without_hash(typed), len(posts), len(posts) == MAX_POSTS, listed, other_names, near
    )
