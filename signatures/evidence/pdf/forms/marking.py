"""Drawing each signer's mark, date and answers. It refuses nothing, because the signers have signed."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import islice
from typing import Any

from signatures.errors import InvalidError
from signatures.evidence.pdf import pdf_sealing, standards, tagging
from signatures.evidence.pdf.forms import appearances, filling, geometry, placing, room
from signatures.evidence.pdf.forms.appearances import Piece
from signatures.evidence.pdf.forms.fields import Field, Flag, Form, Kind, Widget, form_of
from signatures.evidence.pdf.forms.geometry import Box, Page
from signatures.evidence.pdf.updates import Update, name
from signatures.places import Place
from signatures.viewing import pages as viewing

BANNER = (230, 24)  # width and height in points, of the mark for signers who have no place
_STRIP_INSET = (18, 8)


@dataclass(frozen=True)
class Mark:
    name: str
    details: tuple[str, str, str]  # how it was signed, when, and the certificate's reference
    place: Place | None = None  # None is any blank room on the first page, and must come after the others


@dataclass(frozen=True)
class Date:
    forms: Sequence[str]  # the longest first. A field takes the first that it has room for.
    label: str
    place: Place


@dataclass(frozen=True)
class Answer:
    field: str
    forms: Sequence[str | bool]  # the field takes the first that suits it


Entry = Mark | Date | Answer


def finish_form(pdf: bytes, update: Update, entries: Sequence[Entry]) -> pdf_sealing.SealFields:
    """Returns the signature fields in which to seal. See `_Marker` for when there are any."""
    marker = _Marker(update, form_of(update))
    for each in entries:
        match each:
            case Answer():
                marker.answer(each)
            case Date():
                marker.date(each)
            case Mark():
                marker.mark(each, pdf)
    marker.make_read_only()
    marker.finish()
    return marker.to_sign


class _Marker(filling.Filling):
    """A mark with a place is a read-only text field, and the one without is the seal's own appearance.

    Under an earlier signature only signature fields can be added, so there each mark has a seal of its own.
    """

    def __init__(self, update: Update, form: Form) -> None:
        super().__init__(update, form)
        self.to_sign: dict[Any, Any] = {}

    def answer(self, answer: Answer) -> None:
        field = self.form[answer.field]
        for form in answer.forms:
            with suppress(InvalidError):
                value, pieces = filling.accepted(field, form, "answer")
                if pieces and form != answer.forms[-1]:
                    appearances.typeset(pieces)
                return self.fill(field, value, [replace(each, refusal=None) for each in pieces])
        return None

    def date(self, date: Date) -> None:
        field = self._field_at(date.place, "Sayso date", date.label)
        room_for = field.max_length or len(date.forms[0])
        text = next((each for each in date.forms if len(each) <= room_for), date.forms[-1])
        self._show(field, text, appearances.pieces_for(field, text))

    def mark(self, mark: Mark, pdf: bytes) -> None:
        extra: dict[str, Any] = {"details": mark.details}
        if not (place := mark.place):
            if not placing.takes_new_fields(self.update):
                return
            page = self._page(1)
            if not (box := _blank_room(pdf, page)):
                if self.is_signed:
                    return
                scale = max(1, page.whole.width / 800)  # a scan's page can be as large as its pixels
                box = geometry.lengthen(self.update, page, scale * (BANNER[1] + 2 * _STRIP_INSET[1]))
                inset = [min(scale * _STRIP_INSET[0], box.width / 8), scale * _STRIP_INSET[1]]
                extra |= {"is_opaque": True, "inset": inset}  # it hides whatever the page's crop had cut off
            place = {"page": 1, "box": list(box)}
        field = self._field_at(place, "Sayso mark" if mark.place else "Sayso seal", mark.details[0])
        pieces = [Piece(replace(each, cells=0), mark.name, "mark", extra=extra) for each in field.shown]
        flags = field.flags & ~(Flag.COMB | Flag.PASSWORD) | Flag.MULTILINE
        self._show(
            replace(field, flags=flags), "\n".join([mark.name, *mark.details]), pieces, is_seal=not mark.place
        )

    def _show(self, field: Field, text: str, pieces: Sequence[Piece], *, is_seal: bool = False) -> None:
        if field.kind == Kind.SIGNATURE and (is_seal or self.is_signed):
            self.to_sign[field.references[0]] = partial(_draw_in, pieces[0])
            return
        self.fill(field, text, pieces)
        if field.kind == Kind.SIGNATURE:  # or viewers would go on asking for a signature there
            for node in (each.get_object() for each in field.references):
                self.update.put(node, FT=name("Tx"), DA="/Helv 0 Tf 0 g", Lock=None, SV=None)

    def _page(self, number: int) -> Page:
        return next(islice(geometry.pages_of(self.update), number - 1, None))

    def _field_at(self, place: Place, called: str, label: str) -> Field:
        """The form's own, or a new and empty signature field."""
        page = self._page(place["page"])
        if own := place.get("field"):
            return placing.upright(self.form[own], page)
        rect = page.rect_of(Box(*place["box"]))
        entries: Mapping[str, Any] = {
            "FT": name("Sig"),
            "T": called,
            "Rect": rect,
            "MK": {"R": page.rotation},
        }
        added = pdf_sealing.add_field(self.update, page.reference, TU=label, Contents=label, **entries)
        if standards.claimed_by(self.update).needs_tags:
            tagging.tag_widget(self.update, added, page.reference)
        node: Any = added.get_object()
        return Field(node["/T"], Kind.SIGNATURE, [added], [Widget(node, rect, page.rotation)], Flag(0))


def _draw_in(piece: Piece, update: Update, widget: Any) -> None:
    appearances.draw(update, [replace(piece, widget=replace(piece.widget, dictionary=widget))])


def _blank_room(pdf: bytes, page: Page) -> Box | None:
    grey = _first_page(pdf).result()
    return room.anywhere(room.Ink.of(grey, placing.annotated(page)), BANNER) if grey else None


def look_ahead(pdf: bytes, entries: Sequence[Entry]) -> None:
    """Have the first page surveyed meanwhile, if a mark will need room there."""
    if any(isinstance(each, Mark) and not each.place for each in entries):
        _first_page(pdf)


@lru_cache(maxsize=2)  # a batch's documents often share their PDF
def _first_page(pdf: bytes) -> Future[dict[str, Any] | None]:
    def survey() -> dict[str, Any] | None:
        with suppress(viewing.CannotShowError, OSError):
            return viewing.survey(pdf, [{"text": "", "page": 1, "index": 0}])["greys"]["1"]
        return None

    pool = ThreadPoolExecutor(1)
    surveyed = pool.submit(survey)
    pool.shutdown(wait=False)
    return surveyed
