"""The map: a box for each cluster, a line in it for each tag and its synonyms, and ties between."""

from collections import Counter
from itertools import combinations

from rich.cells import cell_len

from ...core.relations.types import Relation
from ...storage.model import relations
from ..replies.parts import clipped
from ..workspace import Workspace
from .layout import Point, arrange
from .markup import Html, element

MAX_CLUSTERS = 36
MAX_LINES = 4
MAX_SPELLINGS = 3
MAX_TAG = 24  # characters
MAX_TIES = 2  # from each box to relevant ones
WIDTH, LINE, CELL, PADDING = 880.0, 20.0, 7.4, 10.0  # pixels; a cell is half of a kanji


def tag_map(workspace: Workspace, label: str) -> Html | None:
    boxes = _boxes(workspace)
    if not boxes:
        return None
    sizes = [
        (CELL * max(map(cell_len, lines)) + 2 * PADDING, LINE * len(lines) + PADDING)
        for lines in boxes.values()
    ]
    rivals, relevant = _ties(workspace, list(boxes))
    corners = arrange(sizes, dict.fromkeys(relevant, 1.0) | dict.fromkeys(rivals, 3.0), WIDTH)
    middles = [(x + w / 2, y + h / 2) for (x, y), (w, h) in zip(corners, sizes, strict=True)]

    def tie(pair: tuple[int, int], kind: str) -> Html:
        (x1, y1), (x2, y2) = (middles[end] for end in pair)
        return element("line", x1=x1, y1=y1, x2=x2, y2=y2, class_=kind)

    height = max(y + h for (_, y), (_, h) in zip(corners, sizes, strict=True))
    return element(
        "svg",
        (tie(pair, "relevant") for pair in sorted(relevant - rivals)),
        (tie(pair, "rival") for pair in sorted(rivals)),
        map(_box, corners, sizes, boxes.values()),
        viewBox=f"-2 -2 {WIDTH + 4:.0f} {height + 4:.0f}",
        role="img",
        aria_label=label,
        class_="map",
    )


def _boxes(workspace: Workspace) -> dict[tuple[str, ...], list[str]]:
    """The lines of each of the most used clusters, by its tags."""
    boxes = {}
    for cluster in workspace.thesaurus.clusters:
        groups = list(dict.fromkeys(map(workspace.thesaurus.spellings, cluster)))[:MAX_LINES]
        spelt = (filter(None, map(workspace.reader.spelling, g[:MAX_SPELLINGS])) for g in groups)
        lines = (" = ".join(f"#{clipped(each, MAX_TAG)}" for each in group) for group in spelt)
        if shown := list(filter(None, lines)):
            boxes[tuple(tag for group in groups for tag in group)] = shown
        if len(boxes) == MAX_CLUSTERS:
            break
    return boxes


def _ties(workspace: Workspace, boxes: list[tuple[str, ...]]) -> tuple[set[tuple[int, int]], ...]:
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


def _box(corner: Point, size: Point, lines: list[str]) -> Html:
    (x, y), (width, height) = corner, size
    texts = (
        element("text", line, x=x + PADDING, y=y + LINE * row) for row, line in enumerate(lines, 1)
    )
    return element("g", element("rect", x=x, y=y, width=width, height=height, rx=6), texts)
