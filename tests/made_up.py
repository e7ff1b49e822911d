"""A seeded community in a made-up language, for tripwires. Its scores say nothing of quality."""

from datetime import UTC, datetime
from itertools import product
from random import Random

from tagyose.core.corpus import HOUR, Post

START = datetime(2025, 1, 6, tzinfo=UTC).timestamp()
TOPICS, AUTHORS = 12, 30
_WORDS = ["".join(letters) for letters in product("bdgkmnprz", "aeiou", "lmtvx", "aiou")]
Random(0).shuffle(_WORDS)
TAGS, COMMON = _WORDS[:TOPICS], _WORDS[TOPICS:200]
TOPIC_WORDS = [_WORDS[200 + 40 * topic :][:40] for topic in range(TOPICS)]


def community(size=600, seed=0):
    """Posts an hour apart. A fifth of the words tell the topic, and so does the author, mostly."""
    random, posts = Random(seed), []
    for number in range(1, size + 1):
        author = random.randrange(1, AUTHORS + 1)
        topic = author % TOPICS if random.random() < 0.6 else random.randrange(TOPICS)
        pools = (TOPIC_WORDS[topic] if random.random() < 0.2 else COMMON for _ in range(8))
        words = tuple(pool[int(len(pool) * random.random() ** 2)] for pool in pools)
        text = " ".join(words)
        posts.append(Post(number, author, START + number * HOUR, text, text, words, (TAGS[topic],)))
    return posts


def native_rows(posts):
    return [
        {"id": p.id, "user": f"user{p.author}", "ts": p.ts, "text": p.text, "tags": p.tags}
        for p in posts
    ]
