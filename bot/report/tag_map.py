"""The map: a box for each cluster, a line in it for each tag and its synonyms, and ties between."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import ceil

from rich.cells import cell_len

from ...core.relations.types import Relation
from ...storage.model import relations
from ...storage.posts import activity
from ...storage.posts.reader import Reader
from ..privacy import sensitive_tags
from ..replies.parts import clipped
from ..workspace import Workspace
from .layout import Point, arrange

MAX_POSTS = 20_000  # of the period, whose tags are counted
MAX_CLUSTERS = 36
MAX_LINES = 4
MAX_SPELLINGS = 3
MAX_TAG = 24  # characters
MAX_TIES = 2  # from each box to relevant ones
WIDTHS = 760, 400  # pixels, for a wide screen and for a phone
LINE, CELL, PADDING = 20, 7.4, 10  # pixels; a cell is half of a kanji

Pairs = set[tuple[int, int]]


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float
    lines: Sequence[str]

    @property
    def middle(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2


@dataclass(frozen=True)
class Tie:
    start: Point
    end: Point
    rivals: bool  # or else the two are relevant to each other


@dataclass(frozen=True)
class TagMap:
    """Shapes in pixels, in the order of drawing."""

    ties: Sequence[Tie]
    boxes: Sequence[Box]
    width: float
    height: float
    line_height: float = LINE
    padding: float = PADDING


def tag_maps(workspace: Workspace, reader: Reader, since: float, until: float) -> list[TagMap]:
    """The map of the tags that were used in a period, at each of `WIDTHS`. Empty if none were."""
    clusters = _clusters(workspace, reader, since, until)
    if not clusters:
        return []
    rivals, relevant = _ties(workspace, list(clusters))
    return [_lay_out(list(clusters.values()), rivals, relevant, width) for width in WIDTHS]


def _lay_out(clusters: list[list[str]], rivals: Pairs, relevant: Pairs, width: float) -> TagMap:
    sizes = [
        (ceil(CELL * max(map(cell_len, lines))) + 2 * PADDING, LINE * len(lines) + PADDING)
        for lines in clusters
    ]
    corners = arrange(sizes, dict.fromkeys(relevant, 1.0) | dict.fromkeys(rivals, 3.0), width)
    boxes = [
        Box(*corner, *size, lines)
        for corner, size, lines in zip(corners, sizes, clusters, strict=True)
    ]
    pairs = [*sorted(relevant - rivals), *sorted(rivals)]
    return TagMap(
        [Tie(boxes[one].middle, boxes[two].middle, (one, two) in rivals) for one, two in pairs],
        boxes,
        width=max(box.x + box.width for box in boxes),
        height=max(box.y + box.height for box in boxes),
    )


def _clusters(
    workspace: Workspace, reader: Reader, since: float, until: float
) -> dict[tuple[str, ...], list[str]]:
    """The lines of each cluster that most people used in the period, by its tags."""
    thesaurus = workspace.thesaurus
    withheld = sensitive_tags(workspace) | thesaurus.hidden
    uses = activity.tag_uses(reader, activity.sample(reader, since, until, MAX_POSTS))
    people = Counter(tag for tag, _ in sorted({(tag, author) for tag, _, author in uses}))
    used = [tag for tag, _ in people.most_common() if tag not in withheld]
    rank = {tag: place for place, tag in enumerate(used)}

    def line(spellings: Sequence[str]) -> str:
        spelt = filter(None, map(reader.spelling, spellings[:MAX_SPELLINGS]))
        return " = ".join(f"#{clipped(each, MAX_TAG)}" for each in spelt)

    clusters: dict[tuple[str, ...], list[str]] = {}
    for cluster in dict.fromkeys(map(thesaurus.cluster, used)):
        tags = sorted(rank.keys() & cluster, key=rank.__getitem__)
        groups = list(dict.fromkeys(map(thesaurus.spellings, tags)))[:MAX_LINES]
        lines = (line([tag for tag in group if tag in rank]) for group in groups)
        if shown := list(filter(None, lines)):
            clusters[tuple(tag for group in groups for tag in group)] = shown
        if len(clusters) == MAX_CLUSTERS:
            break
    return clusters


def _ties(workspace: Workspace, boxes: list[tuple[str, ...]]) -> tuple[Pairs, Pairs]:
    thesaurus, model = workspace.thesaurus, workspace.model
    rivals = {
        (one, two)
        for one, two in combinations(range(len(boxes)), 2)
        if any(set(thesaurus.rivals(tag)) & set(boxes[two]) for tag in boxes[one])
    }
    box_of = {tag: number for number, tags in enumerate(boxes) for tag in tags}
    relevant = set()
    for one, tags in enumerate(boxes):
        shared: Counter[int] = Counter()
        links = relations.of_tag(workspace.store, model.id, tags[0]) if model else {}
        for other, (link, facts) in links.items():
            settled = thesaurus.decided(tags[0], other) or link.relation
            if link.firm and settled is Relation.RELEVANT and box_of.get(other, one) != one:
                shared[box_of[other]] += facts.together + 1
        relevant |= {(min(one, two), max(one, two)) for two, _ in shared.most_common(MAX_TIES)}
    return rivals, relevant
