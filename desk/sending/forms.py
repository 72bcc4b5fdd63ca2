from datetime import date, datetime, time
from typing import Any

from django import forms
from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.utils import timezone

from desk.sending.layout import LayoutField
from desk.sending.script_editor import WordingForm
from partners.documents import drafts, variables
from partners.models import Channel, Template
from signatures.evidence.pdf import pdfs
from signatures.services.documents import DEFAULT_LIFE
from signatures.storage import files

DELIVERY = {
    "email": "By email",
    "email,sms": "By email, or else by SMS",
    "sms": "By SMS",
    "none": "Not at all: I will print letters or pass the code on",
}
ENCODINGS = {"utf-8": "UTF-8", "windows-1252": "Windows (Western)"}


class Upload(forms.FileField):
    """A file's bytes."""

    def __init__(self, accept: str, **options: Any) -> None:
        super().__init__(widget=forms.FileInput({"accept": accept}), **options)

    def clean(self, data: Any, initial: Any = None) -> bytes:
        file: UploadedFile = super().clean(data, initial)
        if (file.size or 0) > settings.SAYSO_MAX_UPLOAD_BYTES:
            raise forms.ValidationError(
                f"The file is larger than {settings.SAYSO_MAX_UPLOAD_BYTES >> 20} MB."
            )
        return file.read()


def day_field(**options: Any) -> forms.DateField:
    return forms.DateField(widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"), **options)


def end_of(day: date) -> datetime:
    return datetime.combine(day, time(23, 59, 59), timezone.get_current_timezone())


class OptionsForm(forms.Form):
    expires_at = day_field(label="Last day to sign", initial=lambda: timezone.localdate() + DEFAULT_LIFE)
    deliver_by = forms.ChoiceField(label="Invite signers", choices=DELIVERY)
    in_order = forms.BooleanField(label="Ask several signers in turn, not all at once", required=False)

    def options(self) -> dict[str, Any]:
        chosen = self.cleaned_data
        return {
            "expires_at": end_of(chosen["expires_at"]),
            "deliver_by": [
                channel for channel in chosen["deliver_by"].split(",") if channel in Channel.values
            ],
            "in_order": chosen["in_order"],
        }


class DocumentForm(WordingForm, OptionsForm):
    title = forms.CharField(max_length=200)
    file = Upload(".pdf", label="PDF")
    statement = forms.CharField(
        widget=forms.Textarea({"rows": 3, "placeholder": drafts.STATEMENT}),
        help_text="Each signer reads it aloud. Amounts, dates and [bracketed] words must be exact.",
    )
    layout = LayoutField()
    field_order = ("title", "file", "statement", "script", "layout")


class FromTemplateForm(OptionsForm):
    def __init__(self, template: Template, **options: Any) -> None:
        super().__init__(**options)
        self.variables = {f"variable_{name}": name for name in template.variables}
        widgets = _widgets_for(template)
        for field, name in self.variables.items():
            self.fields[field] = forms.CharField(
                label=name.replace("_", " ").capitalize(),
                max_length=500,
                required=name not in template.optional_variables,
                widget=widgets.get(name),
            )
        self.order_fields(self.variables)

    def values(self) -> dict[str, str]:
        return {name: self.cleaned_data[field] for field, name in self.variables.items()}


def _widgets_for(template: Template) -> dict[str, forms.Widget]:
    """A variable that is a field's whole value is entered as that field would be."""
    widgets: dict[str, forms.Widget] = {}
    for field in pdfs.fields_in(files.read(template)) if template.fields else ():
        if variables.is_one(value := str(template.fields.get(field.name))):
            [name] = variables.each_in(value)
            if options := ["Yes", "No"] if field.kind == "checkbox" else field.options:
                widgets[name] = forms.Select(choices=[(each, each) for each in ("", *options)])
            elif field.is_multiline:
                widgets[name] = forms.Textarea({"rows": 3})
    return widgets


class SheetForm(OptionsForm):
    file = Upload(".xlsx,.csv,.tsv,.txt", label="Sheet, as .xlsx or CSV")
    encoding = forms.ChoiceField(label="Encoding of a CSV file", choices=ENCODINGS)
    send_again = forms.BooleanField(label="Also send rows that were sent in the last 30 days", required=False)
    field_order = ("file", "encoding")


class TemplateForm(WordingForm):
    name = forms.CharField(max_length=200, help_text="For your own list of templates.")
    title = forms.CharField(max_length=200, help_text="What signers see. It can hold {{variables}}.")
    file = Upload(".pdf", label="PDF")
    statement = forms.CharField(
        widget=forms.Textarea({"rows": 3}),
        help_text="For example: I, {{name}}, agree to rent {{address}}, and to pay [{{rent}}] each month.",
    )
    layout = LayoutField(takes_variables=True)
    field_order = ("name", "title", "file", "statement", "script", "layout")


class PageForm(forms.Form):
    file = Upload(".pdf")
    page = forms.IntegerField(min_value=1)
