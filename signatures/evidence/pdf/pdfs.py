"""Making an uploaded PDF ready to send. One that could not be sealed is refused, so that nobody signs it.

pyHanko is slow to import and few processes need it, so it is imported only once there is a PDF.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from signatures.places import FieldValues, Places
from signatures.scripts import Script
from signatures.storage import files

if TYPE_CHECKING:
    from signatures.evidence.pdf.forms.fields import Form


@dataclass(frozen=True)
class Prepared:
    pdf: bytes
    places: list[Places]


@dataclass(frozen=True)
class FieldFacts:
    name: str
    kind: str
    label: str
    value: str
    options: list[str]
    max_length: int | None
    is_multiline: bool
    page: int | None  # of the first place where it shows, if it shows
    box: list[float] | None


def prepare(
    data: bytes, values: FieldValues | None = None, signers: Mapping[str, tuple[Places, Script]] | None = None
) -> Prepared:
    """Fill the form, and find each signer's places. `signers` are by their paths in the request."""
    from signatures.evidence.pdf import preflight
    from signatures.evidence.pdf.forms import fields, filling, placing

    with preflight.checked(data) as update:
        form = fields.form_of(update)
        places = placing.resolve(data, update, form, signers or {}, values or {})
        return Prepared(filling.filled(update, form, values) if values else data, places)


def check_values(stored: files.HasFile, values: FieldValues) -> None:
    """Refuse what `prepare` would. It is quick enough for every row of a sheet."""
    from signatures.evidence.pdf.forms import filling

    filling.check(_recent_form_in(files.StoredFile(stored.file, stored.sha256)), values)


def values_in(stored: files.HasFile, names: Iterable[str]) -> list[str]:
    form = _form_in(stored)
    return [form[name].value for name in names]


def fields_in(data: bytes) -> list[FieldFacts]:
    """Those that can be filled or signed in, in the form's own order."""
    from signatures.evidence.pdf import preflight
    from signatures.evidence.pdf.forms import fields, placing

    with preflight.checked(data) as update:
        usable = [
            each
            for each in fields.form_of(update).values()
            if each.kind != fields.Kind.BUTTON and each.may_change
        ]
        widgets = [widget.dictionary for field in usable for widget in field.shown]
        shown = {
            id(widget): (page.number, [round(each, 2) for each in box])
            for page, widget, box in placing.shown_at(update, widgets)
        }
        return [
            FieldFacts(
                field.name,
                field.kind,
                field.label,
                field.value,
                [] if field.kind == fields.Kind.CHECKBOX else list(field.options.values()),
                field.max_length or None,
                field.kind == fields.Kind.TEXT and fields.Flag.MULTILINE in field.flags,
                *next(
                    (shown[key] for each in field.shown if (key := id(each.dictionary)) in shown),
                    (None, None),
                ),
            )
            for field in usable
        ]


def _form_in(stored: files.HasFile) -> "Form":
    from signatures.evidence.pdf import pdf_reading, updates
    from signatures.evidence.pdf.forms import fields

    return fields.form_of(updates.update_of(pdf_reading.open_pdf(files.read(stored))))


_recent_form_in = lru_cache(maxsize=2)(_form_in)  # only for templates, which are nobody's data
