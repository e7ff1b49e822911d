"""Made-up posts for the tests of conversations."""

from itertools import count

from tagyose.core.conversations.grouping import Conversation
from tagyose.core.corpus import Post
from tagyose.core.text.tags import normalised_text, tag_key, typed_tags

_ids = count(1)


def say(author, minute, text, channel="C1", to=None, **more):
    """A post by an author's number. `to` is the first post of the thread that it replies in."""
    said, tags = normalised_text(text), tuple(map(tag_key, typed_tags(text)))
    words, thread = tuple(said.split()), to and to.id
    return Post(
        next(_ids), author, minute * 60.0, text, said, words, tags, (), channel, thread, **more
    )


def thread(opening, *replies, minute=0, channel="C1", reactions=0):
    """A thread in which each reply is by another person."""
    first = say(1, minute, opening, channel, reactions=reactions)
    rest = (say(n, minute + n, text, channel, first) for n, text in enumerate(replies, 2))
    return Conversation((first, *rest))
