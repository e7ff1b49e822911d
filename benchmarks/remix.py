"""A busy week, remixed from real posts so that words and tag frequencies stay realistic.

Each made-up tag draws on the posts of one real tag, and each post joins the start of one of them
to the end of another. Tags and people follow Zipf's law. Every other tag has a burst.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np

from tagyose.core.corpus import HOUR, WEEK
from tagyose.core.text.tags import tag_key, typed_tags, without_tags

from .corpora import Row, cases, seconds

END = seconds("2026-06-01T00:00:00+00:00")
POSTS_PER_PERSON = 15
MIN_TEXTS = 6
SECOND_TAG = 0.25  # of the posts, which add a neighbouring tag
IN_BURST = 0.6  # of the posts of a tag that has one


@cache
def subjects(corpora: Path) -> list[tuple[str, list[str]]]:
    """The real tags with their texts, most used first."""
    texts = defaultdict(list)
    for post in (post for case in cases(corpora, "suggest") for post in case.posts):
        for tag in {*map(tag_key, typed_tags(post["text"]) + post.get("tags", []))}:
            texts[tag].append(without_tags(post["text"]))
    usable = [(tag, said) for tag, said in texts.items() if len(said) >= MIN_TEXTS]
    return sorted(usable, key=lambda pair: (-len(pair[1]), pair[0]))


def remix(corpora: Path, posts: int, tags: int, weeks_ago: int = 0) -> Iterator[Row]:
    real, random = subjects(corpora), np.random.default_rng(weeks_ago)

    def zipf(kinds: int, flatness: int) -> np.ndarray:
        weights = 1 / (flatness + np.arange(kinds))
        return random.choice(kinds, posts, p=weights / weights.sum())

    def name(tag: int) -> str:
        lap, number = divmod(tag, len(real))
        return real[number][0] + "_x" * bool(lap) + str(lap or "")

    people = posts // POSTS_PER_PERSON
    chosen, peaks = zipf(tags, 5), random.uniform(0.05, 0.95, tags) * WEEK
    bursting = (chosen % 2 == 1) & (random.random(posts) < IN_BURST)
    times = np.where(
        bursting, peaks[chosen] + random.normal(0, HOUR / 2, posts), random.uniform(0, WEEK, posts)
    )
    authors = (chosen // 10 * 7919 + zipf(people, 10)) % people  # nearby tags share a following
    for post in np.argsort(times).tolist():
        tag = int(chosen[post])
        texts = real[tag % len(real)][1]
        one, two, second = (random.random(3) * [len(texts), len(texts), 1]).tolist()
        start, end = texts[int(one)], texts[int(two)]
        yield {
            "id": f"{weeks_ago}-{post}",
            "user": f"u{authors[post]}",
            "ts": round(END - (weeks_ago + 1) * WEEK + float(times[post]), 3),
            "text": start[: len(start) // 2] + end[len(end) // 2 :],
            "tags": [name(tag), *[name(tag ^ 2)] * (second < SECOND_TAG)],
        }
