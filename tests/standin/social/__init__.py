"""Strict stand-ins for Mastodon, Misskey and Bluesky, on loopback, written from their docs.

with Mastodon() as mastodon, Misskey() as misskey:
    post = mastodon.post(mastodon.add_person("ana"), "What a night #giants")
    misskey.deliver(post)  # as federation would
    post.edit("What a game #giants")
"""

from .bluesky import Bluesky
from .mastodon import Mastodon
from .misskey import Misskey
from .posts import Person, Post
from .server import Raw

__all__ = ["Bluesky", "Mastodon", "Misskey", "Person", "Post", "Raw"]
