"""Divides a rectangle in proportion to weights, into tiles that are as square as can be.

This is the squarified layout of Bruls, Huizing and van Wijk (2000).
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def turned(self) -> "Box":
        return Box(self.top, self.left, self.height, self.width)


def tiles(weights: Sequence[int], box: Box) -> Iterator[Box]:
    """Yields a tile for each weight. The weights must be positive and falling."""
    start, remaining = 0, sum(weights)
    while start < len(weights):
        is_tall = box.height > box.width
        left, top, width, height = box.turned() if is_tall else box
        end, column = _column(weights, start, height * height / (width * height / remaining))
        thickness, offset = width * column / remaining, top
        for weight in weights[start:end]:
            tile = Box(left, offset, thickness, height * weight / column)
            yield tile.turned() if is_tall else tile
            offset += tile.height
        rest = Box(left + thickness, top, width - thickness, height)
        box, start, remaining = rest.turned() if is_tall else rest, end, remaining - column


def _column(weights: Sequence[int], start: int, square: float) -> tuple[int, int]:
    """Returns where the next column ends, and its weight.

    `square` is the weight of a square on the column's height.
    """

    def worst_ratio(total: int, smallest: int) -> float:
        return max(square * weights[start] / total**2, total**2 / (square * smallest))

    end, total = start + 1, weights[start]
    while end < len(weights):
        if worst_ratio(total + weights[end], weights[end]) > worst_ratio(total, weights[end - 1]):
            break
        end, total = end + 1, total + weights[end]
    return end, total
