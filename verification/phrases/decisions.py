"""An auditor's finding on an inconclusive check, which may have to wait for a second auditor."""

from typing import Any
from uuid import UUID

from django.db import transaction

from signatures import files
from signatures.errors import ConflictError, InvalidError
from signatures.models import AuditEvent, EventKind, Finding, ReviewState
from signatures.privacy import holds
from signatures.privacy.voice_consent import lock_signer
from signatures.services.review_queue import put_finding
from signatures.services.reviews import require_note
from verification.phrases import cases, requests
from verification.phrases.models import VoiceCase, VoiceRequest

FINDINGS = (Finding.CONFIRM, Finding.ASK_AGAIN, Finding.REJECT)


@transaction.atomic
def decide(request: VoiceRequest, finding: Finding, *, auditor: str, note: str) -> bool:
    """Record the finding. True if it took effect, and False if it waits for another auditor to agree."""
    require_note(note)
    if finding not in FINDINGS:
        raise InvalidError("finding", "A check has no such decision.")
    if signer := request.signer:
        lock_signer(signer.pk)
    case_id = VoiceCase.objects.filter(request=request).values_list("pk", flat=True).first()
    if not (signer and case_id and (case := cases.queue.lock(case_id))):
        raise ConflictError(cases.queue.not_waiting)
    # Naming the signer lets erasure find the note.
    said = {"auditor": auditor, "note": note, "signer": signer.pk}
    if not (agreeing := put_finding(case, finding, auditor=auditor, note=note)):
        requests.record(EventKind.VOICE_PROPOSED, case.request, finding=finding, **said)
        return False

    review = ReviewState.CONFIRMED if finding == Finding.CONFIRM else ReviewState.REJECTED
    earlier = [each.auditor for each in agreeing[:-1]]
    _settle(case.request, review, fraud=finding == Finding.REJECT, agrees_with=earlier, **said)
    if not holds.cover(signer):
        files.discard([case.file])
        case.delete()
    return True


def close_unheard(event: AuditEvent) -> None:
    """Nobody may compare a voice whose voiceprint has gone, and the partner must not wait for ever."""
    assert event.payload
    signer_id: UUID = event.payload["signer_id"]
    flagged = VoiceRequest.objects.filter(signer=signer_id, review=ReviewState.FLAGGED)
    for request in flagged if event.payload["held"] else flagged.filter(case=None):
        _settle(request, ReviewState.REJECTED, fraud=False, cause=event.payload["cause"])


def _settle(request: VoiceRequest, review: ReviewState, **details: Any) -> None:
    request.review = review
    request.save(update_fields=["review"])
    requests.record(EventKind.VOICE_REVIEWED, request, outcome=review, **details)
