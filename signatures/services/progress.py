"""Taking a document's lock, and moving the document on after one of its signatures has changed."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db.models import F
from django.utils import timezone

from signatures import access_codes
from signatures.background import jobs
from signatures.models import Document, DocumentState, EventKind, Job, ReviewState, Signature, SignatureState
from signatures.models.signatures import UNSIGNED
from signatures.own_voice import can_speak
from signatures.services import preconditions
from signatures.trail import audit

SEAL = "seal"
TIME_FOR_A_TURN = timedelta(days=3)

_ENDINGS = {
    DocumentState.COMPLETED: (EventKind.DOCUMENT_COMPLETED, SignatureState.VOIDED),
    DocumentState.DECLINED: (EventKind.DOCUMENT_DECLINED, SignatureState.VOIDED),
    DocumentState.EXPIRED: (EventKind.DOCUMENT_EXPIRED, SignatureState.EXPIRED),
    DocumentState.VOIDED: (EventKind.DOCUMENT_VOIDED, SignatureState.VOIDED),
}


def lock_document(document_id: UUID) -> Document:
    """The document as it now is. An UPDATE locks its row on every database, until the transaction ends."""
    row = Document.objects.filter(pk=document_id)
    row.update(state=F("state"))
    return row.get()


def lock_signature(signature_id: UUID) -> Signature:
    """The signature as it now is, with its document locked."""
    row = Signature.objects.filter(pk=signature_id)
    document = lock_document(row.values_list("document_id", flat=True).get())
    signature = row.get()
    signature.document = document
    return signature


def request_signature(signature: Signature) -> None:
    """Save a new signature, with an access code."""
    access_codes.issue(signature)
    signature.save(force_insert=True)
    audit.record(
        EventKind.SIGNATURE_REQUESTED,
        signature,
        signer=signature.signer.external_id,
        name=signature.signer_name,
        on_file={"phone": signature.signer.phone, "email": signature.signer.email},
        statement=signature.statement,
        supersedes=signature.supersedes_id,
        **{"script": [step.published for step in signature.steps]} if signature.has_script else {},
    )
    if signature.state == SignatureState.PENDING:
        audit.record(EventKind.SIGNATURE_OPENED, signature)


def awaits_phrases(signature: Signature) -> bool:
    """Whether the signer must repeat phrases that Sayso cannot speak, and the partner has not supplied."""
    return (
        signature.by_repetition
        and not signature.has_script
        and (signature.by_sound or not can_speak(signature.locale))
        and not preconditions.phrases_of(signature).exists()
    )


def advance(document: Document) -> None:
    """Bring a locked document's state into line with its signatures."""
    if not document.is_unfinished:
        return
    signatures = list(document.signatures.exclude(state=SignatureState.SUPERSEDED))
    next_up = next((signature for signature in signatures if not signature.stands), None)
    if next_up is None:
        queue_sealing(document)
    elif next_up.state == SignatureState.WAITING:
        next_up.state = SignatureState.PENDING
        next_up.save()
        if document.expires_at <= timezone.now():  # the deadline passed while those before were in review
            allow_time(document, TIME_FOR_A_TURN)
        audit.record(EventKind.SIGNATURE_OPENED, next_up)
    flagged = any(signature.review == ReviewState.FLAGGED for signature in signatures)
    document.state = DocumentState.IN_REVIEW if flagged else DocumentState.OPEN
    document.save(update_fields=["state"])


def is_ready_to_seal(document: Document) -> bool:
    signatures = document.signatures.exclude(state=SignatureState.SUPERSEDED)
    return document.is_unfinished and all(signature.stands for signature in signatures)


def queue_sealing(document: Document) -> None:
    """Sealing completes a locked document. The new job takes the place of any that is waiting or running."""
    Job.objects.filter(name=SEAL, subject=document.pk).delete()
    jobs.enqueue(SEAL, document.pk)


def allow_time(document: Document, at_least: timedelta) -> None:
    document.expires_at = max(document.expires_at, timezone.now() + at_least)
    document.save(update_fields=["expires_at"])


def finish(document: Document, state: DocumentState, **details: Any) -> None:
    """End a locked document, and with it every signature that has not been given."""
    event, unsigned_become = _ENDINGS[state]
    document.signatures.filter(state__in=UNSIGNED).update(state=unsigned_become, encrypted_code=b"")
    document.state, document.finished_at = state, timezone.now()
    document.save(update_fields=["state", "finished_at"])
    audit.record(event, document, **details)
