"""Lay boxes out as a map: none overlaps another, and linked ones lie side by side."""

from collections.abc import Mapping, Sequence

import numpy as np

GAP = 28.0  # between boxes, which leaves room to see the lines
GRID = 8.0

Point = tuple[float, float]


def arrange(
    sizes: Sequence[Point], pulls: Mapping[tuple[int, int], float], width: float
) -> list[Point]:
    """The top left corner of each box, on a sheet of this width that is as tall as it needs.

    Boxes come most important first. Each is placed at the free spot nearest to the boxes that
    pull on it, or else as high as it fits; the next is the one that those placed pull hardest.
    """
    pull = np.zeros((len(sizes), len(sizes)))
    for (one, other), strength in pulls.items():
        pull[one, other] = pull[other, one] = strength
    corners: dict[int, Point] = {}
    while len(corners) < len(sizes):
        placed = list(corners)
        waiting = [box for box in range(len(sizes)) if box not in corners]
        box = max(waiting, key=lambda box: pull[box, placed].max(initial=0))
        wide, tall = sizes[box]
        if pull[box].any() and not pull[box, placed].any():  # so leave room below for its partner
            partner = sizes[int(pull[box].argmax())]
            wide, tall = max(wide, partner[0]), tall + GAP + GRID + partner[1]
        bottom = max((corners[b][1] + sizes[b][1] for b in placed), default=0)
        x, y = np.meshgrid(
            np.arange(0, max(width - wide, 0) + 1, GRID), np.arange(0, bottom + GAP + GRID, GRID)
        )
        cost = 0.3 * y + 0.01 * x
        for other, (left, top) in corners.items():
            across = (
                np.abs(x + wide / 2 - left - sizes[other][0] / 2) - (wide + sizes[other][0]) / 2
            )
            down = np.abs(y + tall / 2 - top - sizes[other][1] / 2) - (tall + sizes[other][1]) / 2
            cost += pull[box, other] * np.hypot(across + wide / 2, down + tall / 2)
            cost[(across < GAP) & (down < GAP)] = np.inf
        best = np.argmin(cost)
        corners[box] = float(x.flat[best]), float(y.flat[best])
    return [corners[box] for box in range(len(sizes))]
