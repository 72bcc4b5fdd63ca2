"""Drawing what fields show, so that every viewer shows the same. Typst sets the text, in any script."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import typst
from pyhanko.pdf_utils import generic

from signatures.errors import InvalidError
from signatures.evidence.pdf import appending, standards
from signatures.evidence.pdf.forms.fields import OFF, Field, Flag, Kind, Widget
from signatures.evidence.pdf.forms.geometry import number_in, numbers_in
from signatures.evidence.pdf.pdf_reading import entry, open_pdf
from signatures.evidence.pdf.updates import Update, as_pdf, name
from signatures.evidence.typesetting import typeset_fragments

TEMPLATE = "pdf/fields.typ"
SMALLEST_POINTS, USUAL_POINTS = 6, 11

_UNFIT = re.compile(r"piece (\d+) does not fit")
_MATRICES = {0: (1, 0, 0, 1), 90: (0, 1, -1, 0), 180: (-1, 0, 0, -1), 270: (0, -1, 1, 0)}
_COLOUR_OPERATORS = {1: "g", 3: "rg", 4: "k"}


@dataclass(frozen=True)
class Piece:
    """What one widget is to show."""

    widget: Widget
    text: str
    layout: str = "single"  # one of the template's
    size: float = USUAL_POINTS
    extra: dict[str, Any] = field(default_factory=dict)  # for that layout
    refusal: InvalidError | None = None  # if it would be too small to read. Without one, it shrinks further.


def pieces_for(field: Field, value: str, path: str = "") -> list[Piece]:
    """For a text or a choice. With a `path` in the request, a value that does not fit is refused."""
    text, layout, extra = value, "single", {}
    if field.kind == Kind.CHOICE:
        text = "\n".join(field.options.get(each, each) for each in value.split("\n"))
    elif Flag.PASSWORD in field.flags:
        text = "*" * len(value)
    is_list = field.kind == Kind.CHOICE and Flag.COMBO not in field.flags
    if is_list or Flag.MULTILINE in field.flags or "\n" in text:
        layout = "several"
    elif field.widgets[0].cells >= len(text) > 0:
        layout = "comb"
    refusal = InvalidError(path, f"The value is too long for the field “{field.name}”, even in small type.")
    pieces = []
    for widget in field.shown:
        if layout == "comb":
            spare = widget.cells - len(text)
            extra = {"cells": list((" " * (spare * widget.alignment // 2) + text).ljust(widget.cells))}
        size = min(widget.font_size or USUAL_POINTS, max(widget.size[1], SMALLEST_POINTS))
        pieces.append(Piece(widget, text, layout, size, extra, refusal if path else None))
    return pieces


def typeset(pieces: Sequence[Piece], *, is_pdfa_1: bool = False) -> bytes:
    """A PDF with a page for each piece."""
    data = {"pieces": [_described(piece) | {"index": index} for index, piece in enumerate(pieces)]}
    try:
        return typeset_fragments(TEMPLATE, data, is_pdfa_1=is_pdfa_1)
    except typst.TypstError as error:
        if (unfit := _UNFIT.search(error.message)) and (refusal := pieces[int(unfit[1])].refusal):
            raise refusal from None
        raise


def _described(piece: Piece) -> dict[str, Any]:
    width, height = piece.widget.size
    return {
        "layout": piece.layout,
        "text": piece.text,
        "width": width,
        "height": height,
        "inset": [0 if piece.layout == "comb" else min(3, width / 12), min(1, height / 16)],
        "size": piece.size,
        "least": SMALLEST_POINTS if piece.refusal else 0,
        "colour": piece.widget.colour,
        "alignment": piece.widget.alignment,
        "is_opaque": False,
    } | piece.extra


def draw(update: Update, pieces: Sequence[Piece]) -> None:
    for piece in pieces:
        if not piece.text.strip():
            update.put(piece.widget.dictionary, AP={"N": _appearance(update, piece.widget)})
    if not (pieces := [each for each in pieces if each.text.strip()]):
        return
    pages = open_pdf(typeset(pieces, is_pdfa_1=standards.claimed_by(update).is_pdfa_1)).root["/Pages"][
        "/Kids"
    ]
    for piece, page, copy in zip(
        pieces, pages, appending.copies_of(update, pages, "/Resources"), strict=True
    ):
        text = b"/Tx BMC q\n%s\nQ EMC" % page.get_object()["/Contents"].data
        update.put(
            piece.widget.dictionary,
            AP={"N": _appearance(update, piece.widget, text, copy.raw_get("/Resources"))},
        )


def draw_states(update: Update, widget: Widget) -> None:
    """Of a checkbox or a radio button that the form left for the viewer to draw."""
    width, height = widget.size
    side = min(width, height)
    to_unit_square = f"{side:f} 0 0 {side:f} {(width - side) / 2:f} {(height - side) / 2:f} cm"
    tick = f"q {to_unit_square} .12 w 1 J 1 j .22 .5 m .42 .27 l .78 .75 l S Q".encode()
    states = {widget.on_state: _appearance(update, widget, tick), OFF: _appearance(update, widget)}
    update.put(widget.dictionary, AP={"N": states})


def _appearance(update: Update, widget: Widget, content: bytes = b"", resources: Any = None) -> Any:
    entries: dict[str, Any] = {"Type": name("XObject"), "Subtype": name("Form"), "Resources": resources or {}}
    entries |= {"BBox": [0, 0, *widget.size], "Matrix": [*_MATRICES[widget.rotation], 0, 0]}
    stream = generic.StreamObject(as_pdf(entries), stream_data=_frame(widget) + content)
    stream.compress()
    return update.add_object(stream)


def _frame(widget: Widget) -> bytes:
    """The background and the border that the form asks for."""
    look, border = (entry(widget.dictionary, key, generic.DictionaryObject) for key in ("/MK", "/BS"))
    (width, height), drawn = widget.size, ""
    if fill := _colour(numbers_in(look, "/BG")):
        drawn += f"q {fill} 0 0 {width:f} {height:f} re f Q\n"
    line = number_in(border, "/W", otherwise=1)
    if line and (stroke := _colour(numbers_in(look, "/BC")).upper()):
        path = f"{line / 2:f} {line / 2:f} {width - line:f} {height - line:f} re"
        if entry(border, "/S", generic.NameObject) == "/U":
            path = f"0 {line / 2:f} m {width:f} {line / 2:f} l"
        for cell in range(1, widget.cells):
            path += f" {cell * width / widget.cells:f} 0 m {cell * width / widget.cells:f} {height:f} l"
        drawn += f"q {stroke} {line:f} w {path} S Q\n"
    return drawn.encode()


def _colour(parts: list[float]) -> str:
    operator = _COLOUR_OPERATORS.get(len(parts))
    return " ".join([*(f"{each:f}" for each in parts), operator]) if operator else ""
