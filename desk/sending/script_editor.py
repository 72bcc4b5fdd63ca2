"""A form's statement or script. A script is posted as the API's JSON, which script_editor.js edits."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from django import forms

from partners.documents import drafts, script_checks
from signatures.errors import InvalidError
from signatures.scripts import Script


class ScriptField(forms.JSONField):
    """Its value is a list of steps, or None."""

    examples = json.loads(Path(__file__).with_name("example_scripts.json").read_text(encoding="utf-8"))

    def __init__(self) -> None:
        widget = forms.Textarea({"hidden": True})  # Back restores this, but not a hidden input
        super().__init__(required=False, widget=widget, template_name="desk/sending/script_editor.html")

    def clean(self, value: Any) -> list[drafts.StepDraft] | None:
        steps = super().clean(value) or []
        if not (isinstance(steps, list) and all(isinstance(step, dict) for step in steps)):
            raise forms.ValidationError("A script is a list of steps.")
        if len(steps) > drafts.MAX_STEPS:
            raise forms.ValidationError(f"A script has at most {drafts.MAX_STEPS} steps.")
        return [_step(number, step) for number, step in enumerate(steps, start=1)] or None


def _step(number: int, typed: dict[str, Any]) -> drafts.StepDraft:
    try:
        return drafts.read(drafts.StepDraft, **typed)
    except InvalidError as error:
        cause = f"{error.field}: {error}" if error.field else error
        raise forms.ValidationError(f"Step {number}: {cause}") from error


class WordingForm(forms.Form):
    """For a form that also has a `statement` field."""

    script = ScriptField()

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.fields["statement"].required = self.data.get("script", "null") in ("", "null")

    def wording(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] or None for name in ("statement", "script")}


def typed_script(posted: Mapping[str, Any]) -> Script:
    """What an unfinished form holds so far, which may be nothing. Raises ValidationError."""
    statement, steps = posted.get("statement", "").strip() or None, ScriptField().clean(posted.get("script"))
    try:
        return script_checks.read(statement, steps)[0] if statement or steps else ()
    except InvalidError as error:
        raise forms.ValidationError(str(error)) from error
