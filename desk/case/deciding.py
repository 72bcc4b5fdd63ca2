"""The form with which an auditor decides."""

from typing import Any

from django import forms

from signatures.models import Finding, Signature
from signatures.services import decisions

KEYS = {Finding.CONFIRM: "c", Finding.ASK_AGAIN: "a", Finding.REJECT: "r", Finding.WRONG_REFERENCE: "i"}
RESULTS = {
    Finding.CONFIRM: "Confirmed",
    Finding.ASK_AGAIN: "Not accepted",
    Finding.REJECT: "Rejected",
    Finding.WRONG_REFERENCE: "Confirmed, and its reference rejected",
}


class DecisionForm(forms.Form):
    finding = forms.ChoiceField(choices=Finding, error_messages={"required": "Choose a decision."})
    note = forms.CharField(
        label="What you heard",
        help_text="Signers see this, and your name, on the certificate.",
        max_length=2000,
        widget=forms.Textarea({"rows": 2}),
        error_messages={"required": "Say what you heard, for the record."},
    )


def options_for(signature: Signature) -> list[dict[str, Any]]:
    """Each finding that is open, with what it would mean for this signature."""
    if signature.document.is_unfinished:
        then = "They must sign again."
    else:
        then = "The document has ended, so the finding is added to its record."
    meanings = {
        Finding.CONFIRM: "The signer agreed. The signature stands.",
        Finding.ASK_AGAIN: f"You cannot tell. {then}",
        Finding.REJECT: f"It is someone else. {then}",
        Finding.WRONG_REFERENCE: "This is the signer. What relied on the first reference is reopened.",
    }
    labels = {} if signature.document.is_unfinished else {Finding.ASK_AGAIN: "Cannot confirm"}
    return [
        {
            "value": each.value,
            "label": labels.get(each, each.label),
            "meaning": meanings[each],
            "key": KEYS[each],
        }
        for each in decisions.findings_open_to(signature)
    ]
