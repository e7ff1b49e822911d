"""Take the tag away from some who used it, and see who is found again.

Nobody knows who else was there, so the people who must not be named are made: each is five real
posts from other days, moved into the event's window.
"""

from dataclasses import dataclass, replace
from random import Random

from ..attendance.event_posts import EventPosts, by_author
from ..corpus import Post

MIN_PEOPLE = 6  # who used the tag, so that half of them still describe the event
STRANGERS_PER_HIDDEN = 3
STRANGER_POSTS = 5  # the paper looks at nobody with fewer


@dataclass(frozen=True)
class Trial:
    event_posts: EventPosts
    hidden: set[int]
    strangers: set[int]

    def outcomes(self, named: set[int]) -> list[tuple[bool, bool]]:
        """(took part, was named) for each hidden person and each stranger."""
        return [(person in self.hidden, person in named) for person in self.hidden | self.strangers]


def trial(event_posts: EventPosts) -> Trial | None:
    """The event with half its people's tags hidden and strangers added; None if too small."""
    if len(event_posts.present) < MIN_PEOPLE:
        return None
    random = Random(0)
    hidden = set(random.sample(sorted(event_posts.present), len(event_posts.present) // 2))
    spare = random.sample(list(event_posts.background), len(event_posts.background))
    wanted = min(STRANGERS_PER_HIDDEN * len(hidden) * STRANGER_POSTS, len(spare) // 3)
    times = [post.ts for post in (*event_posts.marked, *event_posts.others)]
    moved = [
        replace(post, author=-1 - number // STRANGER_POSTS, ts=random.choice(times), tags=())
        for number, post in enumerate(spare[:wanted])
    ]

    def untagged(post: Post) -> Post:
        return replace(post, tags=()) if post.author in hidden else post

    strangers = {author: len(posts) for author, posts in by_author(moved).items()}
    changed = replace(
        event_posts,
        marked=[post for post in event_posts.marked if post.author not in hidden],
        others=[
            *map(
                untagged,
                [*event_posts.others, *(p for p in event_posts.marked if p.author in hidden)],
            ),
            *moved,
        ],
        background=spare[wanted:],
        written={**event_posts.written, **strangers},
    )
    return Trial(changed, hidden, set(strangers))


def scores(outcomes: list[tuple[bool, bool]]) -> dict[str, float]:
    """F1, precision and recall of pooled `Trial.outcomes`, and how many people were hidden."""
    from sklearn.metrics import f1_score, precision_score, recall_score

    truth, named = zip(*outcomes, strict=True)
    return {
        "F1": float(f1_score(truth, named)),
        "precision": float(precision_score(truth, named)) if any(named) else 0.0,
        "recall": float(recall_score(truth, named)),
        "people": sum(truth),
    }
