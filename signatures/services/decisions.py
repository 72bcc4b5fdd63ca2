"""An auditor's finding on a case, which may have to wait for a second auditor."""

from collections.abc import Sequence
from uuid import UUID

from django.db import transaction

from signatures import audit
from signatures.errors import ConflictError
from signatures.models import EventKind, Finding, Review, ReviewState, Signature
from signatures.models.signatures import AbstractProposal
from signatures.services import reviews
from signatures.services.progress import advance, lock_document, lock_signature
from signatures.services.review_queue import put_finding

QUESTIONED = "An auditor has questioned this signature, and a second auditor must listen too."


def reference_of(signature: Signature) -> Signature | None:
    """The oldest recording that this voice was compared with, unless it has since been rejected."""
    oldest = signature.voice_details.get("compared_with", [])[:1]
    return Signature.objects.filter(pk__in=oldest).exclude(review=ReviewState.REJECTED).first()


def findings_open_to(signature: Signature) -> list[Finding]:
    if not reviews.can_reject(signature):
        return []
    if not reviews.can_confirm(signature):
        return [Finding.ASK_AGAIN, Finding.REJECT]
    return [each for each in Finding if each != Finding.WRONG_REFERENCE or reference_of(signature)]


@transaction.atomic
def decide(signature_id: UUID, finding: Finding, *, auditor: str, note: str) -> bool:
    """Record the finding. True if it took effect, and False if it waits for another auditor to agree."""
    reviews.require_note(note)
    signature, reference = _lock(signature_id, with_reference=finding == Finding.WRONG_REFERENCE)
    if finding not in findings_open_to(signature) or (reference and reference != reference_of(signature)):
        raise ConflictError(reviews.NOT_WAITING)
    if not (agreeing := put_finding(signature, finding, auditor=auditor, note=note)):
        audit.record(EventKind.SIGNATURE_PROPOSED, signature, auditor=auditor, finding=finding, note=note)
        if signature.review != ReviewState.FLAGGED:
            reviews.flag(signature, [QUESTIONED])
            advance(signature.document)
        return False

    if finding in (Finding.ASK_AGAIN, Finding.REJECT):
        reviews.settle(signature, _reviews(agreeing, ReviewState.REJECTED, fraud=finding == Finding.REJECT))
        return True
    reviews.settle(signature, _reviews(agreeing, ReviewState.CONFIRMED, overruled=reference))
    if reference:
        reviews.settle(lock_signature(reference.pk), _reviews(agreeing, ReviewState.REJECTED, fraud=True))
    return True


def _lock(signature_id: UUID, *, with_reference: bool) -> tuple[Signature, Signature | None]:
    """Both documents are locked before anything is written, and in one order, so that nothing deadlocks."""
    reference = None
    if with_reference:
        unlocked = Signature.objects.get(pk=signature_id)
        if (reference := reference_of(unlocked)) is None:
            raise ConflictError("This voice was compared with no reference that still stands.")
        for document_id in sorted({unlocked.document_id, reference.document_id}):
            lock_document(document_id)
    return lock_signature(signature_id), reference


def _reviews(agreeing: Sequence[AbstractProposal], decision: ReviewState, **details: object) -> list[Review]:
    return [
        Review(auditor=each.auditor, note=each.note, created_at=each.created_at, decision=decision, **details)
        for each in agreeing
    ]
