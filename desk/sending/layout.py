"""What goes on a PDF's own pages. It is posted as the API's JSON, which layout.js edits."""

from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from django import forms

from desk.sending.signers import MOST_BY_HAND
from signatures.errors import InvalidError
from signatures.evidence.pdf import pdfs
from signatures.viewing import pages

_USES = {"signature_field": "signature", "date_field": "date", "answer_fields": "answers"}


class LayoutField(forms.JSONField):
    """Its value has `fields` and `places`, as a template's draft does."""

    signers = range(1, MOST_BY_HAND + 1)

    def __init__(self, *, takes_variables: bool = False) -> None:
        widget = forms.Textarea({"hidden": True})  # Back restores this, but not a hidden input
        super().__init__(required=False, widget=widget, template_name="desk/sending/layout.html")
        self.takes_variables = takes_variables

    def clean(self, value: Any) -> dict[str, Any]:
        match super().clean(value) or {"fields": {}, "places": []}:
            case {"fields": dict(fields), "places": list(places)} if all(
                isinstance(each, dict) for each in places
            ):
                return {"fields": fields, "places": places}
        raise forms.ValidationError("The places could not be read. Choose the PDF again.")


def with_places(signers: list[dict[str, str]], places: list[dict[str, Any]]) -> list[dict[str, Any]]:
    for index, place in enumerate(places):
        if index >= len(signers) and any(place.values()):
            raise InvalidError(
                "layout", f"Signer {index + 1} has a place, but no name. Add them, or remove it."
            )
    return [dict(*places[index : index + 1]) | signer for index, signer in enumerate(signers)]


@contextmanager
def refusals_shown_on_layout() -> Iterator[None]:
    """One form field holds all of these, so each refusal must say which it means."""
    try:
        yield
    except InvalidError as error:
        match error.field.split("."):
            case ["fields", *_]:
                raise InvalidError("layout", str(error)) from error
            case ["signers" | "places", index, use, *_] if use in _USES:
                raise InvalidError("layout", f"Signer {int(index) + 1}'s {_USES[use]}: {error}") from error
        raise


def page_of(pdf: bytes, number: int) -> dict[str, Any]:
    """What layout.js shows of a PDF that is not stored yet. The fields come with the first page."""
    fields = pdfs.fields_in(pdf) if number == 1 else []
    outline = pages.outline(pdf, first=number, most=1)
    if not (picture := pages.picture(pdf, number)):
        raise InvalidError("page", f"There is no page {number}. The PDF has {outline.count}.")
    [page] = outline.pages
    return {
        "count": outline.count,
        "width": page.width,
        "height": page.height,
        "picture": f"data:image/png;base64,{b64encode(picture).decode()}",
        "fields": list(map(asdict, fields)),
    }
