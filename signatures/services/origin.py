"""Where a call came from: its number, the carrier's word for that, and any agent who put it through."""

import re
from datetime import timedelta
from enum import StrEnum

from django.utils import timezone

from signatures import phones
from signatures.models import Call, EventKind, Signature

PLACED = "call_me"  # the route of a call that Sayso places
HANDOVER_LASTS = timedelta(minutes=15)
FORGED_NUMBER = (
    "The call claimed to come from the number on file, but the carrier's attestation of it failed."
)


class Attestation(StrEnum):
    """What STIR/SHAKEN says of a caller's number."""

    FULL = "full"  # level A: the caller may use it
    PARTIAL = "partial"  # level B or C, or a diverted call: signed, but not for this caller's right to it
    FAILED = "failed"
    NONE = "none"


def attestation_of(call: Call) -> Attestation:
    """From a `verstat`, such as TN-Validation-Passed-A. Outside Twilio, one with no letter is level A."""
    verstat = call.attestation.lower()
    if verstat.startswith("tn-validation-failed"):
        return Attestation.FAILED
    if re.fullmatch("tn-validation-passed(-a)?(-passthrough)?", verstat):
        return Attestation.FULL
    return Attestation.PARTIAL if verstat.startswith("tn-validation-passed") else Attestation.NONE


def is_number_on_file(caller: str, signature: Signature) -> bool | None:
    """None if there are not two numbers to compare. A trunk may give one in its national form."""
    if not (caller and signature.signer.phone):
        return None
    try:
        return phones.normalise(caller, signature.organisation.country) == signature.signer.phone
    except ValueError:  # it was withheld
        return False


def seems_forged(call: Call) -> bool:
    return bool(call.from_signers_number) and attestation_of(call) is Attestation.FAILED


def may_sign_on(route: str, signature: Signature) -> bool:
    """A test document rings nobody, so a simulation stands for the call."""
    return not signature.needs_callback or route in (PLACED, "test")


def agent_for(signature: Signature) -> dict[str, str]:
    """The call's fields, if the sender has lately said that an agent is about to put this signer through."""
    events = signature.events.filter(
        kind__in=(EventKind.CALL_HANDED_OVER, EventKind.SIGNATURE_CODE_REPLACED),
        at__gt=timezone.now() - HANDOVER_LASTS,
    )
    said = events.values_list("payload", flat=True).last()
    if not said:
        return {}
    fields = (
        ("agent_id",) if signature.document.is_test else ("agent_id", "hand_back_to")
    )  # a test rings nobody
    return {name: said[name] for name in fields if name in said}
