"""The form with which an auditor decides."""

from typing import Any

from django import forms
from django.contrib import messages

from desk.gate import StaffRequest
from desk.queueing import AnyCase
from signatures.models import Finding, Signature
from signatures.services import decisions

KEYS = {Finding.CONFIRM: "c", Finding.ASK_AGAIN: "a", Finding.REJECT: "r", Finding.WRONG_REFERENCE: "i"}
RESULTS = {
    Finding.CONFIRM: "Confirmed",
    Finding.ASK_AGAIN: "Not accepted",
    Finding.REJECT: "Rejected",
    Finding.WRONG_REFERENCE: "Confirmed, and its reference rejected",
}
_NO_NEW_TRY = {Finding.ASK_AGAIN: "Cannot confirm"}


class DecisionForm(forms.Form):
    finding = forms.ChoiceField(choices=Finding, error_messages={"required": "Choose a decision."})
    note = forms.CharField(
        label="What you heard",
        help_text="It is evidence, which the signer may ask to see.",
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
    labels = {} if signature.document.is_unfinished else _NO_NEW_TRY
    return _options({each: meanings[each] for each in decisions.findings_open_to(signature)}, labels)


def options_for_a_check() -> list[dict[str, Any]]:
    meanings = {
        Finding.CONFIRM: "The caller was the signer.",
        Finding.ASK_AGAIN: "You cannot tell. The partner may ask for a new check.",
        Finding.REJECT: "It was someone else.",
    }
    return _options(meanings, _NO_NEW_TRY)


def opinions(request: StaffRequest, case: AnyCase) -> dict[str, Any]:
    """Who else has had to do with the case."""
    proposals: list[Any] = list(case.proposals.all())
    return {
        "held_by_another": case.holder if case.holder != request.by else "",
        "held_until": case.claimed_until,
        "proposals": proposals,
        # A second opinion is worth more from someone who has not seen the first.
        "has_proposed": request.by in (each.auditor for each in proposals),
    }


def announce(request: StaffRequest, finding: Finding, about: str, *, settled: bool) -> None:
    result = RESULTS[finding] if settled else "Waiting for another auditor to agree"
    messages.success(request, f"{result}: {about}.")


def _options(meanings: dict[Finding, str], labels: dict[Finding, str]) -> list[dict[str, Any]]:
    return [
        {"value": each.value, "label": labels.get(each, each.label), "meaning": meaning, "key": KEYS[each]}
        for each, meaning in meanings.items()
    ]
