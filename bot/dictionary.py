"""Gathering the user dictionary: the workspace's own words, and the operator's list."""

from itertools import islice

from ..core.analysis import Analyser
from ..core.dictionary import could_be_a_word
from ..storage import dictionary
from ..storage.word_list import read_word_list
from .workspace import Workspace

MIN_POSTS = 3  # a tag used once or twice may be a slip or a joke
MAX_LEARNED = 5_000  # the last used; each costs a run of the analyser


def update(workspace: Workspace) -> None:
    """Run before a training reads its posts. Those that hold a new word are analysed again."""
    path = workspace.settings.dictionary
    listed = read_word_list(path) if path else {}
    dictionary.replace(workspace.store, dict.fromkeys(_own_words(workspace), "") | listed)


def _own_words(workspace: Workspace) -> list[str]:
    """The tags that the analyser would cut up or drop. People tag what they have a word for."""
    reader, plain = workspace.reader, Analyser(workspace.settings.analyser)
    last_used = reader.tags()
    newest = sorted(filter(could_be_a_word, last_used), key=lambda tag: (-last_used[tag], tag))
    established = (tag for tag in newest if len(reader.tagged(tag, limit=MIN_POSTS)) == MIN_POSTS)
    return [tag for tag in islice(established, MAX_LEARNED) if plain.words(tag) != (tag,)]
