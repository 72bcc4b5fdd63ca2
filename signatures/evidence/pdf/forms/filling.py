"""Putting values into a form's fields, and making the form final."""

from collections.abc import Iterator, Sequence
from typing import Any

from pyhanko.pdf_utils import generic

from signatures.errors import InvalidError
from signatures.evidence.pdf.forms import appearances, values
from signatures.evidence.pdf.forms.appearances import Piece
from signatures.evidence.pdf.forms.fields import OFF, Field, Flag, Form, Kind, states_of, text_in
from signatures.evidence.pdf.pdf_reading import entry
from signatures.evidence.pdf.updates import Update, earlier_signatures, name, shows_its_pages
from signatures.places import FieldValues

_BUTTONS = (Kind.CHECKBOX, Kind.RADIO)


class Filling:
    """One round of changes to a form. Nothing is drawn until `finish`, so that all share their fonts."""

    def __init__(self, update: Update, form: Form) -> None:
        self.update, self.form = update, form
        self.is_signed = bool(earlier_signatures(update))  # then only values and appearances may change
        self.pieces: list[Piece] = []
        self.filled: set[str] = set()

    def fill(self, field: Field, value: str, pieces: Sequence[Piece]) -> None:
        """`value` is as the PDF stores it."""
        self.filled.add(field.name)
        self.pieces += pieces
        is_list = field.kind == Kind.CHOICE and "\n" in value
        written = name(value) if field.kind in _BUTTONS else value.split("\n") if is_list else value
        for node in (each.get_object() for each in field.references):
            self.update.put(node, V=written)
            if not self.is_signed:
                # A viewer would show the old rich text or selection, or let a script reformat the value.
                self.update.put(node, Ff=int(field.flags | Flag.READ_ONLY), RV=None, I=None, AA=None)
        if field.kind in _BUTTONS:
            self._show_state(field, value)

    def finish(self) -> None:
        """Draw the new values, and all that the form had left for viewers to draw."""
        settings = entry(self.update.root, "/AcroForm", generic.DictionaryObject)
        is_stale = bool(entry(settings, "/NeedAppearances", generic.BooleanObject))
        for field in self.form.values():
            is_drawn = all("/AP" in each.dictionary for each in field.shown)
            if field.name in self.filled or field.is_locked or field.kind == Kind.SIGNATURE:
                continue
            if is_stale or (field.value and not is_drawn):
                self._redraw(field, is_drawn)
        appearances.draw(self.update, self.pieces)
        if settings is not None:
            self.update.put(settings, NeedAppearances=None)
            if shows_its_pages(self.update) and not self.is_signed:
                # Acrobat would show this second copy of the form instead, and complain of its Reader rights.
                self.update.put(settings, XFA=None)
                self.update.put(self.update.root, Perms=None)

    def make_read_only(self) -> None:
        """So that nobody is invited to type into a sealed file."""
        for field in () if self.is_signed else self.form.values():
            if field.name not in self.filled and Flag.READ_ONLY not in field.flags:
                for reference in field.references:
                    self.update.put(reference.get_object(), Ff=int(field.flags | Flag.READ_ONLY))

    def _redraw(self, field: Field, is_drawn: bool) -> None:
        if field.kind in _BUTTONS:
            self._show_state(field, field.value)
        elif field.kind != Kind.BUTTON:
            self.pieces += appearances.pieces_for(field, field.value)
        elif not is_drawn:
            for widget in field.shown:
                look: Any = entry(widget.dictionary, "/MK", generic.DictionaryObject) or {}
                self.pieces.append(Piece(widget, text_in(look.get("/CA")), extra={"alignment": 1}))

    def _show_state(self, field: Field, state: str) -> None:
        for widget in field.widgets:
            if widget.rect and widget.on_state not in states_of(widget.dictionary):
                appearances.draw_states(self.update, widget)
            self.update.put(widget.dictionary, AS=name(state if state == widget.on_state else OFF))


def filled(update: Update, form: Form, given: FieldValues) -> bytes:
    require_changeable(update, "fields")
    filling = Filling(update, form)
    for each in _accepted(form, given):
        filling.fill(*each)
    filling.finish()
    return update.as_bytes()


def check(form: Form, given: FieldValues) -> None:
    """Only typesetting shows whether a value fits."""
    appearances.typeset([piece for *_, pieces in _accepted(form, given) for piece in pieces])


def _accepted(form: Form, given: FieldValues) -> Iterator[tuple[Field, str, list[Piece]]]:
    for field_name, value in given.items():
        field = values.fillable(form, field_name, path := f"fields.{field_name}")
        if value is not None:
            yield field, *accepted(field, value, path)


def accepted(field: Field, value: str | bool, path: str) -> tuple[str, list[Piece]]:
    """The value as the PDF stores it, and what is to be drawn of it."""
    stored = values.stored(field, value, path)
    return stored, [] if field.kind in _BUTTONS else appearances.pieces_for(field, stored, path)


def require_changeable(update: Update, path: str) -> None:
    has_xfa = "/XFA" in (entry(update.root, "/AcroForm", generic.DictionaryObject) or ())
    if not shows_its_pages(update) or (has_xfa and earlier_signatures(update)):
        raise InvalidError(
            path,
            "Acrobat would not show it, because the PDF is a portfolio, or a dynamic or signed XFA form. "
            "Print it to a new PDF.",
        )
