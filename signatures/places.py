"""Where in a PDF a signer's mark, date and answers go."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypedDict

# By the PDF's own names for its fields. A template has None for a value that comes with each document.
FieldValues = Mapping[str, str | bool | None]


class Place(TypedDict, total=False):
    """As asked for: a field, an anchor, or a page and a box. As stored: a page, a box and any field."""

    field: str
    anchor: str
    occurrence: int
    page: int  # from 1
    box: list[float]  # left, top, width and height, in points from the top left of the page as it is shown


@dataclass(frozen=True)
class Places:
    """One signer's."""

    signature_field: Place | None = None
    date_field: Place | None = None
    answer_fields: Mapping[str, str] = field(
        default_factory=dict
    )  # a field's name: `id`, `id=yes` or `id=no`

    def __bool__(self) -> bool:
        return bool(self.signature_field or self.date_field or self.answer_fields)
