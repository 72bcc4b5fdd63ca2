"""What follows a signature: the voice check's result, and the flags that put it before an auditor."""

import random
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from signatures.models import (
    AuditEvent,
    Case,
    EventKind,
    HearingOutcome,
    ReviewState,
    Signature,
    VoiceCheck,
)
from signatures.reviews import review_queue
from signatures.services.progress import advance, lock_signature
from signatures.trail import audit

QUESTIONED = "An auditor has questioned this signature."
SAMPLED = "The voice matched. This signature was drawn at random, to measure what the voice check misses."


@transaction.atomic
def record_voice_check(
    signature_id: UUID, outcome: VoiceCheck, *, reasons: Sequence[str], details: dict[str, Any]
) -> Signature:
    """Store a check's result. Any reason flags the signature, and only an auditor clears a flag."""
    if outcome not in (VoiceCheck.REFERENCE, VoiceCheck.MATCH, VoiceCheck.NOT_USED) and not reasons:
        raise ValueError(f"A check that ends in {outcome} must give the auditor a reason.")
    signature = lock_signature(signature_id)
    if signature.voice_check != VoiceCheck.QUEUED:
        return signature
    if signature.second_hearing == HearingOutcome.QUEUED:
        raise ValueError(
            "The second hearing must finish first: a finished voice check lets a signature stand."
        )
    signature.voice_check, signature.voice_details = outcome, details
    signature.save()
    audit.record(
        EventKind.SIGNATURE_CHECKED,
        signature,
        outcome=outcome,
        reasons=reasons,
        details=details,
        answers=signature.answers,
    )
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
    """Flag a signature whose check or review rested on something since overturned, and check it again."""
    signature = lock_signature(signature_id)
    if not signature.statement:  # erased meanwhile
        return
    review_queue.drop_proposals(signature.pk)  # they were made against the wrong voice
    checks = signature.events.filter(kind=EventKind.SIGNATURE_CHECKED)
    outdated = {QUESTIONED, SAMPLED}.union(*checks.values_list("payload__reasons", flat=True))
    signature.flag_reasons = [each for each in signature.flag_reasons if each not in outdated]
    signature.voice_check, signature.voice_details = VoiceCheck.QUEUED, {}
    flag(signature, [reason])
    audit.record(EventKind.SIGNATURE_REOPENED, signature, reason=reason)
    advance(signature.document)


def add_to_voice_check(signature: Signature, reason: str, *, details: dict[str, Any]) -> None:
    """Flag a locked signature for something that the check of another has brought to light."""
    review_queue.drop_proposals(signature.pk)  # they were made without knowing it
    signature.voice_details = details
    flag(signature, [reason])
    advance(signature.document)


def flag(signature: Signature, reasons: Sequence[str], *, sampled: bool = False) -> None:
    """Put a locked signature before an auditor."""
    if signature.review != ReviewState.FLAGGED:
        signature.review, signature.flagged_at = ReviewState.FLAGGED, timezone.now()
    signature.sampled = sampled
    signature.flag_reasons = list(dict.fromkeys([*signature.flag_reasons, *reasons]))
    signature.save()
    review_queue.open_case(signature.pk, signature.signer, signature.flag_reasons, signature)
    audit.record(EventKind.SIGNATURE_FLAGGED, signature, reasons=reasons)


def report_overdue() -> bool:
    def announce(case: Case) -> None:
        assert case.signature
        audit.record(EventKind.REVIEW_OVERDUE, case.signature, flagged_at=case.signature.flagged_at)

    return review_queue.report_overdue(Case.objects.exclude(signature=None), announce)


def decision_in(event: AuditEvent) -> ReviewState:
    """What an event of a decision, on a signature or a voice check, found. Only `fraud` makes a rejection."""
    said = event.payload or {}
    if event.kind == EventKind.SIGNATURE_CONFIRMED or said.get("outcome") == ReviewState.CONFIRMED:
        return ReviewState.CONFIRMED
    return ReviewState.REJECTED if said.get("fraud") else ReviewState.UNCONFIRMED
