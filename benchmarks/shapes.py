"""Every command on stores of awkward shapes, to show what grows faster than its job."""

from collections.abc import Callable, Iterator
from itertools import islice

from . import answering
from .bench import Bench, Figures, run
from .corpora import Row
from .remix import remix

POSTS, TAGS = 100_000, 1_000
CHANNELS = 5_000
POSTS_PER_THREAD = 5
POSTS_JOINED = 50  # into a long one, of about 5,000 characters
EVENT = "summit"
QUESTIONS = 20


def usual(bench: Bench) -> Iterator[Row]:
    return remix(bench.corpora, POSTS, TAGS)


def thousands_of_channels(bench: Bench) -> Iterator[Row]:
    """Each post is in the channel of its first tag, and most are replies."""
    threads: dict[str, list[str]] = {}
    for post in remix(bench.corpora, POSTS, CHANNELS):
        channel = post.pop("tags")[0]
        thread = threads.setdefault(channel, [])
        if len(thread) == POSTS_PER_THREAD:
            thread.clear()
        thread.append(post["id"])
        yield post | {"channel": channel, "thread": thread[0]}


def one_tag_on_everything(bench: Bench) -> Iterator[Row]:
    return (post | {"tags": [EVENT, *post["tags"]]} for post in usual(bench))


def long_posts(bench: Bench) -> Iterator[Row]:
    posts = usual(bench)
    while joined := list(islice(posts, POSTS_JOINED)):
        yield joined[0] | {"text": "\n".join(post["text"] for post in joined)}


def week_long_event(bench: Bench) -> Iterator[Row]:
    """A tag that was rare the week before is on a third of a week's posts."""
    for number, post in enumerate(remix(bench.corpora, POSTS // 10, TAGS, weeks_ago=1)):
        yield post | {"tags": [EVENT]} if number % 1_000 == 0 else post
    for number, post in enumerate(usual(bench)):
        yield post | {"tags": [EVENT, *post["tags"]]} if number % 3 == 0 else post


def ten_times_the_size(bench: Bench) -> Iterator[Row]:
    return remix(bench.corpora, 10 * POSTS, 10 * TAGS)


SHAPES: tuple[Callable[[Bench], Iterator[Row]], ...] = (
    usual,
    thousands_of_channels,
    one_tag_on_everything,
    long_posts,
    week_long_event,
    ten_times_the_size,
)


def shapes(bench: Bench) -> Figures:
    for shape in SHAPES:
        yield from answering.labelled(shape.__name__.replace("_", " "), measure(bench, shape))


def measure(bench: Bench, shape: Callable[[Bench], Iterator[Row]]) -> Figures:
    store = bench.new_store()
    yield "import", str(run(store, "import", bench.written(shape.__name__, shape(bench))))
    yield "train", str(run(store, "train"))
    asked = answering.questions(store, QUESTIONS)
    if shape in (one_tag_on_everything, week_long_event):
        asked[0] = asked[0]._replace(tag=EVENT)
    yield from answering.from_a_cold_start(bench, store, asked[0])
    with answering.serving(bench, store) as served:
        yield from answering.replies(served, asked)
