"""Between a PDF's own coordinates and those of its pages as they are shown: cropped, and then rotated."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

from pyhanko.pdf_utils import generic

from signatures.evidence.pdf.pdf_reading import dictionaries_in, entry
from signatures.evidence.pdf.updates import Update

Rect = tuple[float, float, float, float]  # the lower left and upper right corners, in the PDF's coordinates

_LETTER = (0, 0, 612, 792)  # which viewers take for a page with no size


class Box(NamedTuple):
    """In points from the top left of the page as it is shown."""

    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.top - margin, self.width + 2 * margin, self.height + 2 * margin)

    def scaled(self, factor: float) -> "Box":
        return Box(*(factor * each for each in self))

    def overlaps(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom


@dataclass(frozen=True)
class Page:
    number: int
    reference: Any
    media: Rect
    crop: Rect
    rotation: int  # clockwise

    @property
    def whole(self) -> Box:
        return self.box_of(self.crop)

    def rect_of(self, box: Box) -> Rect:
        x0, y0, x1, y1 = self.crop
        corners = [
            {0: (x0 + u, y1 - v), 90: (x0 + v, y0 + u), 180: (x1 - u, y0 + v), 270: (x1 - v, y1 - u)}[
                self.rotation
            ]
            for u, v in ((box.left, box.top), (box.right, box.bottom))
        ]
        return _ordered([*corners[0], *corners[1]])

    def box_of(self, rect: Sequence[float]) -> Box:
        x0, y0, x1, y1 = self.crop
        corners = [
            {0: (x - x0, y1 - y), 90: (y - y0, x - x0), 180: (x1 - x, y - y0), 270: (y1 - y, x1 - x)}[
                self.rotation
            ]
            for x, y in (rect[:2], rect[2:])
        ]
        left, top, right, bottom = _ordered([*corners[0], *corners[1]])
        return Box(left, top, right - left, bottom - top)

    def annotations(self) -> list[generic.DictionaryObject]:
        return dictionaries_in(entry(self.reference.get_object(), "/Annots", generic.ArrayObject))


def pages_of(update: Update) -> Iterator[Page]:
    """Each is parsed only when it is reached. The tree was found sound at upload."""
    waiting: list[tuple[Any, Rect, Rect | None, int]] = [(update.root.raw_get("/Pages"), _LETTER, None, 0)]
    number = 0
    while waiting:
        reference, media, crop, rotation = waiting.pop()
        node = reference.get_object()
        media, crop = rect_in(node, "/MediaBox") or media, rect_in(node, "/CropBox") or crop
        rotation = quarter_turns(node, "/Rotate") if "/Rotate" in node else rotation
        if (kids := entry(node, "/Kids", generic.ArrayObject)) is not None:
            waiting += [(kid, media, crop, rotation) for kid in list(kids)[::-1]]
        else:
            yield Page(number := number + 1, reference, media, _within(media, crop or media), rotation)


def lengthen(update: Update, page: Page, height: float) -> Box:
    """Add a strip at the page's foot."""
    strip = Box(0, page.whole.height, page.whole.width, height)
    added = page.rect_of(strip)
    update.put(
        page.reference.get_object(), MediaBox=_around(page.media, added), CropBox=_around(page.crop, added)
    )
    return strip


def number_in(dictionary: Any, key: str, *, otherwise: float) -> float:
    value: Any = entry(dictionary, key, generic.PdfObject)
    return float(value) if isinstance(value, int | Decimal) else otherwise


def numbers_in(dictionary: Any, key: str) -> list[float]:
    values = (each.get_object() for each in entry(dictionary, key, generic.ArrayObject) or ())
    return [float(each) for each in values if isinstance(each, int | Decimal)]


def rect_in(dictionary: Any, key: str) -> Rect | None:
    """None unless it has an area."""
    if (
        len(numbers := numbers_in(dictionary, key)) != 4
        or numbers[0] == numbers[2]
        or numbers[1] == numbers[3]
    ):
        return None
    return _ordered(numbers)


def quarter_turns(dictionary: Any, key: str) -> int:
    """In degrees: 0, 90, 180 or 270."""
    return int(number_in(dictionary, key, otherwise=0)) // 90 % 4 * 90


def _ordered(corners: Sequence[float]) -> Rect:
    (x0, x1), (y0, y1) = sorted(corners[::2]), sorted(corners[1::2])
    return x0, y0, x1, y1


def _within(a: Rect, b: Rect) -> Rect:
    x0, y0, x1, y1 = max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])
    return (x0, y0, x1, y1) if x0 < x1 and y0 < y1 else a


def _around(a: Rect, b: Rect) -> Rect:
    return min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])
