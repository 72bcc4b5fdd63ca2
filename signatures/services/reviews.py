"""What follows a signature: the voice check's result, flags, and an auditor's decision."""

import random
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
from signatures.services.review_queue import due_at

TIME_TO_SIGN_AGAIN = timedelta(days=14)
NOT_WAITING = "This signature is not waiting for a decision."
SAMPLED = "The voice matched. This signature was drawn at random, to measure what the voice check misses."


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
    elif outcome == VoiceCheck.MATCH and _drawn_for_review(signature):
        flag(signature, [SAMPLED], sampled=True)
    advance(signature.document)
    return signature


def _drawn_for_review(signature: Signature) -> bool:
    eligible = signature.review == ReviewState.NONE_NEEDED and not signature.document.is_test
    return eligible and random.SystemRandom().random() < signature.organisation.review_sample_share


@transaction.atomic
def reopen_voice_check(signature_id: UUID, *, reason: str) -> None:
    """Flag a signature whose check rested on something since rejected, and check it again."""
    signature = lock_signature(signature_id)
    if signature.review == ReviewState.REJECTED:
        return
    signature.proposals.all().delete()  # they were made against the wrong voice
    signature.voice_check = VoiceCheck.QUEUED
    flag(signature, [reason])
    audit.record(EventKind.SIGNATURE_REOPENED, signature, reason=reason)
    advance(signature.document)


def flag(signature: Signature, reasons: Sequence[str], *, sampled: bool = False) -> None:
    """Put a locked signature before an auditor."""
    if signature.review != ReviewState.FLAGGED:
        now = timezone.now()
        signature.review, signature.flagged_at = ReviewState.FLAGGED, now
        signature.review_due_at, signature.overdue_reported = due_at(signature.organisation, now), False
    signature.sampled = sampled
    signature.flag_reasons = list(dict.fromkeys([*signature.flag_reasons, *reasons]))
    signature.save()
    audit.record(EventKind.SIGNATURE_FLAGGED, signature, reasons=reasons)


def can_confirm(signature: Signature) -> bool:
    return can_reject(signature) and signature.review == ReviewState.FLAGGED


def can_reject(signature: Signature) -> bool:
    """An unflagged signature can be rejected too: a first one may turn out to be the impostor's."""
    checked = signature.voice_check != VoiceCheck.QUEUED
    erased = not signature.statement
    undecided = signature.review in (ReviewState.NONE_NEEDED, ReviewState.FLAGGED)
    return signature.state == SignatureState.SIGNED and checked and undecided and not erased


def confirm(signature_id: UUID, *, auditor: str, note: str) -> None:
    """Confirm at once. People decide through `decisions.decide`, which honours claims and second auditors."""
    _decide_at_once(signature_id, Review(decision=ReviewState.CONFIRMED, auditor=auditor, note=note))


def reject(signature_id: UUID, *, auditor: str, note: str, fraud: bool = False) -> None:
    """Ask for a new signature. A document that has ended stays ended, with the finding recorded."""
    _decide_at_once(
        signature_id, Review(decision=ReviewState.REJECTED, auditor=auditor, note=note, fraud=fraud)
    )


@transaction.atomic
def _decide_at_once(signature_id: UUID, review: Review) -> None:
    signature = lock_signature(signature_id)
    if not (can_confirm if review.decision == ReviewState.CONFIRMED else can_reject)(signature):
        raise ConflictError(NOT_WAITING)
    require_note(review.note)
    settle(signature, [review])


def require_note(note: str) -> None:
    if not note.strip():
        raise InvalidError("note", "Say what you heard, for the record.")


def settle(signature: Signature, reviews: Sequence[Review]) -> None:
    """Give effect to a decision on a locked signature, given an unsaved review from each auditor."""
    for review in reviews:
        review.organisation_id, review.signature = signature.organisation_id, signature
        review.save()
    *earlier, last = reviews
    signature.review, signature.claimed_by, signature.claimed_until = last.decision, "", None
    signature.save()
    signature.proposals.all().delete()
    details: dict[str, Any] = {"auditor": last.auditor, "note": last.note, "fraud": last.fraud}
    if earlier:
        details["agrees_with"] = [review.auditor for review in earlier]
    if last.overruled_id:
        details["overruled"] = last.overruled_id
    confirmed = last.decision == ReviewState.CONFIRMED
    audit.record(
        EventKind.SIGNATURE_CONFIRMED if confirmed else EventKind.SIGNATURE_REJECTED, signature, **details
    )
    if not confirmed and signature.document.is_unfinished:
        _supersede(signature)
    advance(signature.document)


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
        "by_repetition",
        "needs_passphrase",
    )
    request_signature(Signature(supersedes=signature, **{field: getattr(signature, field) for field in kept}))
