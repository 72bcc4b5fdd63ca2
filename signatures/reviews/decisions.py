"""An auditor's finding on a signature, which may correct an earlier one or wait for a second auditor."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import transaction

from signatures.errors import ConflictError
from signatures.models import (
    AuditEvent,
    EventKind,
    Finding,
    Proposal,
    ReviewState,
    Signature,
    SignatureState,
    VoiceCheck,
)
from signatures.models.signatures import NOT_ACCEPTED
from signatures.reviews import flagging, review_queue
from signatures.reviews.review_queue import CHANGED, NOT_OPEN, Auditor
from signatures.services.progress import advance, allow_time, lock_document, lock_signature, request_signature
from signatures.trail import audit

TIME_TO_SIGN_AGAIN = timedelta(days=14)


def reference_of(signature: Signature) -> Signature | None:
    """The oldest recording that this voice was compared with, if it still counts and can still be heard."""
    oldest = Signature.objects.filter(pk__in=signature.voice_details.get("compared_with", [])[:1])
    counting = oldest.exclude(review__in=NOT_ACCEPTED).exclude(voice_check=VoiceCheck.QUEUED)
    return counting.exclude(reading=None).select_related("document").first()


def findings_open_to(signature: Signature) -> list[Finding]:
    """Any that would change something. Even an unflagged first signature may prove to be the impostor's."""
    if signature.voice_check in ("", VoiceCheck.QUEUED) or not signature.statement:  # unchecked, or erased
        return []
    if signature.review == ReviewState.NONE_NEEDED:
        return [Finding.ASK_AGAIN, Finding.REJECT]
    plain = (Finding.CONFIRM, Finding.ASK_AGAIN, Finding.REJECT)
    findings = [each for each in plain if each.decision != signature.review]
    return [*findings, Finding.WRONG_REFERENCE] if reference_of(signature) else findings


def version_of(signature: Signature) -> str:
    """Changes with anything that an auditor weighs, or that alters what a finding would do."""
    compared = Signature.objects.filter(pk__in=signature.voice_details.get("compared_with", []))
    return review_queue.version(
        [signature.state, signature.review, signature.flag_reasons, signature.reviews.count()],
        [signature.voice_check, signature.voice_details, signature.document.is_unfinished],
        list(compared.order_by("pk").values_list("pk", "review", "voice_check", "reading")),
    )


@transaction.atomic
def decide(signature_id: UUID, finding: Finding, *, seen: str, auditor: Auditor, note: str) -> bool:
    """Record the finding. True if it took effect, and False if it waits for another auditor to agree.

    `seen` is the version of the case that was on the auditor's screen.
    """
    review_queue.require_note(note)
    signature, reference = _lock(signature_id, with_reference=finding == Finding.WRONG_REFERENCE)
    if seen != version_of(signature) or (reference and reference != reference_of(signature)):
        raise ConflictError(CHANGED)
    if finding not in findings_open_to(signature):
        raise ConflictError(NOT_OPEN)
    if questions := signature.review != ReviewState.FLAGGED:
        review_queue.open_case(signature.pk, signature.signer, [flagging.QUESTIONED], signature)
        audit.record(EventKind.SIGNATURE_QUESTIONED, signature, auditor=auditor.name, was=signature.review)
    if not (agreeing := review_queue.put_finding(signature.pk, finding, auditor=auditor, note=note)):
        audit.record(
            EventKind.SIGNATURE_PROPOSED, signature, auditor=auditor.name, finding=finding, note=note
        )
        if questions:
            flagging.flag(signature, [flagging.QUESTIONED])
            advance(signature.document)
        return False

    _settle(signature, agreeing, finding.decision, overruled=reference)
    if reference:
        _settle(lock_signature(reference.pk), agreeing, ReviewState.REJECTED, overruled_by=signature.pk)
    return True


def _lock(signature_id: UUID, *, with_reference: bool) -> tuple[Signature, Signature | None]:
    """Both documents are locked before anything is written, and in one order, so that nothing deadlocks."""
    reference = None
    if with_reference:
        unlocked = Signature.objects.get(pk=signature_id)
        if (reference := reference_of(unlocked)) is None:
            raise ConflictError(CHANGED)
        for document_id in sorted({unlocked.document_id, reference.document_id}):
            lock_document(document_id)
    return lock_signature(signature_id), reference


def _settle(
    signature: Signature,
    agreeing: Sequence[Proposal],
    decision: ReviewState,
    overruled: Signature | None = None,
    **details: Any,
) -> None:
    """Give effect to a decision on a locked signature, with a review from each auditor who made it."""
    for each in agreeing:
        signature.reviews.create(
            organisation_id=signature.organisation_id,
            created_at=each.created_at,
            auditor=each.auditor,
            note=each.note,
            decision=decision,
            overruled=overruled,
        )
    *earlier, last = agreeing
    details |= {"was": signature.review, "review": decision, "fraud": decision == ReviewState.REJECTED}
    signature.review = decision
    signature.save()
    review_queue.close_case(signature.pk)
    if earlier:
        details["agrees_with"] = [each.auditor for each in earlier]
    if overruled:
        details["overruled"] = overruled.pk
    confirmed = decision == ReviewState.CONFIRMED
    kind = EventKind.SIGNATURE_CONFIRMED if confirmed else EventKind.SIGNATURE_REJECTED
    audit.record(kind, signature, auditor=last.auditor, note=last.note, **details)
    # One that was superseded stays so, whatever is found later: the signer has been told to sign again.
    if not confirmed and signature.state == SignatureState.SIGNED and signature.document.is_unfinished:
        _supersede(signature)
    advance(signature.document)


def _supersede(signature: Signature) -> None:
    signature.state = SignatureState.SUPERSEDED
    signature.save()
    allow_time(signature.document, TIME_TO_SIGN_AGAIN)
    kept = (
        *("organisation_id", "document", "signer", "position", "statement", "spoken_form", "locale"),
        *("script", "by_repetition", "needs_passphrase", "needs_callback"),
        *("signature_field", "date_field", "answer_fields"),
    )
    same = {field: getattr(signature, field) for field in kept}
    request_signature(Signature(supersedes=signature, signer_name=_name_now(signature), **same))


def _name_now(signature: Signature) -> str:
    """The name as this document spells it, unless the signer's has been corrected since they signed."""
    corrections = AuditEvent.objects.of(signature.organisation_id).filter(
        kind=EventKind.SIGNER_CORRECTED, at__gte=signature.signed_at, payload__signer=str(signature.signer_id)
    )
    is_corrected = any("name" in each for each in corrections.values_list("payload__changed", flat=True))
    return signature.signer.name if is_corrected else signature.signer_name
