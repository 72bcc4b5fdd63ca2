"""What follows a signature: the voice check's result, flags, and an auditor's decision."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from signatures import audit
from signatures.errors import ConflictError, InvalidError
from signatures.models import EventKind, Review, ReviewState, Signature, SignatureState, VoiceCheck
from signatures.services.progress import advance, allow_time, lock_signature, request_signature

TIME_TO_SIGN_AGAIN = timedelta(days=14)


@transaction.atomic
def record_voice_check(
    signature_id: UUID, outcome: VoiceCheck, *, reasons: Sequence[str], details: dict[str, Any]
) -> Signature:
    """Store a check's result. Any reason flags the signature, and only an auditor clears a flag."""
    if outcome not in (VoiceCheck.REFERENCE, VoiceCheck.MATCH) and not reasons:
        raise ValueError(f"A check that ends in {outcome} must give the auditor a reason.")
    signature = lock_signature(signature_id)
    if signature.voice_check != VoiceCheck.QUEUED:
        return signature
    signature.voice_check, signature.voice_details = outcome, details
    signature.save()
    audit.record(EventKind.SIGNATURE_CHECKED, signature, outcome=outcome, reasons=reasons, details=details)
    if reasons:
        flag(signature, reasons)
    advance(signature.document)
    return signature


@transaction.atomic
def reopen_voice_check(signature_id: UUID, *, reason: str) -> None:
    """Flag a signature whose check rested on something since rejected, and check it again."""
    signature = lock_signature(signature_id)
    if signature.review in (ReviewState.CONFIRMED, ReviewState.REJECTED):
        return
    signature.voice_check = VoiceCheck.QUEUED
    flag(signature, [reason])
    audit.record(EventKind.SIGNATURE_REOPENED, signature, reason=reason)
    advance(signature.document)


def flag(signature: Signature, reasons: Sequence[str]) -> None:
    """Put a locked signature before an auditor."""
    signature.review, signature.flagged_at = ReviewState.FLAGGED, signature.flagged_at or timezone.now()
    signature.flag_reasons = list(dict.fromkeys([*signature.flag_reasons, *reasons]))
    signature.save()
    audit.record(EventKind.SIGNATURE_FLAGGED, signature, reasons=reasons)


def can_confirm(signature: Signature) -> bool:
    return can_reject(signature) and signature.review == ReviewState.FLAGGED


def can_reject(signature: Signature) -> bool:
    """An unflagged signature can be rejected too: a first signature may turn out to have been the impostor's."""
    checked = signature.voice_check != VoiceCheck.QUEUED
    undecided = signature.review in (ReviewState.NONE_NEEDED, ReviewState.FLAGGED)
    return signature.state == SignatureState.SIGNED and checked and undecided


@transaction.atomic
def confirm(signature_id: UUID, *, auditor: str, note: str) -> None:
    signature = lock_signature(signature_id)
    if not can_confirm(signature):
        raise ConflictError("This signature is not waiting for a decision.")
    _decide(signature, ReviewState.CONFIRMED, EventKind.SIGNATURE_CONFIRMED, auditor=auditor, note=note)
    advance(signature.document)


@transaction.atomic
def reject(signature_id: UUID, *, auditor: str, note: str, fraud: bool = False) -> None:
    """Ask for a new signature. If the document has already ended, the finding is recorded and it stays ended."""
    signature = lock_signature(signature_id)
    if not can_reject(signature):
        raise ConflictError("This signature is not waiting for a decision.")
    _decide(
        signature, ReviewState.REJECTED, EventKind.SIGNATURE_REJECTED, auditor=auditor, note=note, fraud=fraud
    )
    if signature.document.is_unfinished:
        _supersede(signature)
        advance(signature.document)


def _decide(
    signature: Signature,
    decision: ReviewState,
    event: EventKind,
    *,
    auditor: str,
    note: str,
    fraud: bool = False,
) -> None:
    if not note.strip():
        raise InvalidError("note", "Say what you heard, for the record.")
    signature.review = decision
    signature.save()
    details = {"auditor": auditor, "note": note, "fraud": fraud}
    Review.objects.create(
        organisation_id=signature.organisation_id, signature=signature, decision=decision, **details
    )
    audit.record(event, signature, **details)


def _supersede(signature: Signature) -> None:
    signature.state = SignatureState.SUPERSEDED
    signature.save()
    allow_time(signature.document, TIME_TO_SIGN_AGAIN)
    kept = (
        "organisation_id",
        "document",
        "signer",
        "signer_name",
        "position",
        "statement",
        "spoken_form",
        "locale",
    )
    request_signature(Signature(supersedes=signature, **{field: getattr(signature, field) for field in kept}))
