"""Finding blank room on a page, so that a mark covers nothing."""

import base64
from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil, floor
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from signatures.evidence.pdf.forms.geometry import Box

Size = tuple[int, int]  # width and height, in points

_CONTRAST, _DARKEST_PAPER = 32, 160  # of 255. A scan's grain and a faint tint are not ink.
_MARGIN, _GAP = 14, 3  # points from the paper's edge, which printers do not reach, and from any ink
_HEAD = 90  # points of the page's top, where a mark is seen on opening
_SHORTEST_RULE, _RULE_REACH = 40, 16  # a line to sign on, and how far above its caption it may be


@dataclass(frozen=True)
class Ink:
    """Where a page has something on it. All its measures are in pixels, and `scale` of those make a point."""

    pixels: NDArray[np.bool_]
    scale: float

    @classmethod
    def of(cls, grey: dict[str, Any], taken: Iterable[Box]) -> Self:
        """From a page of a survey. `taken` are boxes that look blank and are not free."""
        rows = np.frombuffer(base64.b64decode(grey["pixels"]), np.uint8).reshape(grey["height"], -1)
        shades = rows[:, : grey["width"]].astype(np.int16)
        paper = max(np.median(shades[::4, ::4]), _DARKEST_PAPER + _CONTRAST)
        ink = cls(shades < paper - _CONTRAST, grey["scale"])
        for box in taken:
            ink.under(box.scaled(ink.scale))[:] = True
        return ink

    def under(self, box: Box) -> NDArray[np.bool_]:
        top, bottom, left, right = (
            max(each, 0) for each in (floor(box.top), ceil(box.bottom), floor(box.left), ceil(box.right))
        )
        return self.pixels[top:bottom, left:right]

    def is_free(self, box: Box) -> bool:
        height, width = self.pixels.shape
        is_on_page = min(box.left, box.top) >= 0 and box.right <= width and box.bottom <= height
        return is_on_page and not self.under(box).any()


def anywhere(ink: Ink, size: Size) -> Box | None:
    """At the page's top right if possible, and otherwise as low as possible."""
    width, height = (each + 2 * _GAP for each in size)
    sums = np.pad(
        ink.pixels[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN].cumsum(0, np.int32).cumsum(1, np.int32), (1, 0)
    )
    free = sums[height:, width:] + sums[:-height, :-width] == sums[height:, :-width] + sums[:-height, width:]
    if not len(rows := np.flatnonzero(free.any(axis=1))):
        return None
    top = rows[0] if _MARGIN + rows[0] + height <= _HEAD else rows[-1]
    left = np.flatnonzero(free[top])[-1]
    return Box(int(left) + _MARGIN + _GAP, int(top) + _MARGIN + _GAP, *size).scaled(1 / ink.scale)


def beside(ink: Ink, anchor: Box, size: Size, least: Size) -> Box | None:
    """Where a person would write, given this caption. An invisible one stands for the box's lower left."""
    anchor = anchor.scaled(ink.scale)
    if ink.under(anchor).any():
        after, above = (anchor.right + 2 * _GAP, anchor.bottom + _GAP), (anchor.left, anchor.top - _GAP)
        corners = [*_on_rules(ink, anchor), (*after, size[0]), (*above, size[0])]
    else:
        corners = [(anchor.left, anchor.bottom, size[0]), (anchor.left, anchor.bottom - 2 * _GAP, size[0])]
    for left, bottom, most in corners:
        if box := _largest(ink, ceil(left), floor(bottom), (min(most, size[0]), size[1]), least):
            return box.scaled(1 / ink.scale)
    return None


def _on_rules(ink: Ink, anchor: Box) -> Iterable[tuple[float, float, int]]:
    """The left end, the top and the length of any line that follows the caption, and then of any above it."""
    level, top = round(anchor.bottom), floor(anchor.top)
    for rows, reach in (
        (
            range(level - _GAP, level + 2 * _GAP + 1),
            range(ceil(anchor.right), ceil(anchor.right) + 3 * _SHORTEST_RULE),
        ),
        (range(top - _RULE_REACH, top), range(floor(anchor.left) - _SHORTEST_RULE, ceil(anchor.right))),
    ):
        for row in (each for each in rows if 0 <= each < len(ink.pixels)):
            edges = np.flatnonzero(np.diff(ink.pixels[row], prepend=False, append=False)).tolist()
            for start, end in zip(edges[::2], edges[1::2], strict=True):
                start = max(start, reach.start)
                if start in reach and end - start >= _SHORTEST_RULE:
                    # An X may stand at the line's start.
                    yield from ((start + skip, row - 1, end - start - skip) for skip in (_GAP, _RULE_REACH))


def _largest(ink: Ink, left: int, bottom: int, most: Size, least: Size) -> Box | None:
    sizes = [
        (width, height)
        for width in range(most[0], least[0] - 1, -5)
        for height in range(most[1], least[1] - 1, -2)
    ]
    boxes = (
        Box(left, bottom - height, width, height)
        for width, height in sorted(sizes, key=lambda each: -each[0] * each[1])
    )
    return next(filter(ink.is_free, boxes), None)
