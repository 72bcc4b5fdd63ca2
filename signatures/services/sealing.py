"""Sealing a document, which completes it, and adding later findings to its evidence."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from typing import TYPE_CHECKING
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from signatures.background import jobs
from signatures.models import (
    AuditEvent,
    Document,
    DocumentState,
    EventKind,
    EvidenceFile,
    Job,
    JobState,
    SignatureState,
)
from signatures.services.progress import SEAL, finish, is_ready_to_seal, lock_document
from signatures.storage import files
from signatures.trail import audit

if TYPE_CHECKING:
    from signatures.evidence.making import Made

ADD_FINDINGS = "add_findings"
FINDINGS = (EventKind.SIGNATURE_REJECTED, EventKind.SIGNATURE_REOPENED, EventKind.SIGNATURE_CONFIRMED)
RECORDING_WAIT = timedelta(minutes=2)  # from signing: only a farewell and the storing of the call remain
_TOLD_IN_EVIDENCE = r"^(signature\.|document\.|call\.recorded)"  # kinds of event


def seal(lease: jobs.Lease) -> None:
    from signatures.evidence import making  # only workers should pay for pyHanko and Typst

    with transaction.atomic():
        document = lock_document(lease.subject)
        if not is_ready_to_seal(document):
            return  # if it becomes so again, `advance` queues another job
        _wait_for_recordings(document)
    with _keeping(making.first_evidence(document), document, lease) as kept:
        finish(document, DocumentState.COMPLETED, **{f"{each.kind}_sha256": each.sha256 for each in kept})


def add_findings(lease: jobs.Lease) -> None:
    """Give the oldest finding that lacks an addendum one. Each finding has queued a job."""
    from signatures.evidence import making

    document = Document.objects.get(pk=lease.subject)
    if not (document.file and (finding := _findings_without_addendum(document).first())):
        return
    with _keeping(making.addendum_to(document, finding), document, lease) as (added, bundle):
        audit.record(
            EventKind.DOCUMENT_ADDENDUM,
            document,
            number=added.number,
            sha256=added.sha256,
            bundle_sha256=bundle.sha256,
            finding=finding.kind,
            fraud=bool(finding.payload and finding.payload.get("fraud")),
            about=finding.signature_id,
        )
        if _findings_without_addendum(document).exists():
            jobs.enqueue_once(ADD_FINDINGS, document.pk)


def give_up(document_id: UUID) -> None:
    audit.record(EventKind.DOCUMENT_SEALING_FAILED, lock_document(document_id))


def has_failed(document: Document) -> bool:
    """Whether its seal or an addendum was given up, and now waits for a person."""
    given_up = Job.objects.filter(name__in=(SEAL, ADD_FINDINGS), subject=document.pk, state=JobState.FAILED)
    return document.state != DocumentState.VOIDED and given_up.exists()


def _wait_for_recordings(document: Document) -> None:
    signed = document.signatures.filter(state=SignatureState.SIGNED)
    for signature in signed.filter(signed_in__recording=None):
        assert signature.signed_at
        if (left := signature.signed_at + RECORDING_WAIT - timezone.now()) > timedelta():
            raise jobs.NotYetError(left)  # the recording's arrival queues a job sooner
        if not signature.events.filter(kind=EventKind.CALL_RECORDING_LOST).exists():
            audit.record(EventKind.CALL_RECORDING_LOST, signature, call=signature.signed_in_id)


def _findings_without_addendum(document: Document) -> QuerySet[AuditEvent]:
    completed = document.events.get(kind=EventKind.DOCUMENT_COMPLETED)
    return document.events.filter(kind__in=FINDINGS, sequence__gt=completed.sequence, addendum=None)


@contextmanager
def _keeping(made: Sequence["Made"], document: Document, lease: jobs.Lease) -> Iterator[list[EvidenceFile]]:
    """Store the files, and run the block with the document locked, unless they are already out of date."""
    with ExitStack() as stack:
        for row, data, repeats in made:
            stored = stack.enter_context(files.storing(data, folder="evidence", repeats=repeats))
            row.organisation_id, row.document = document.organisation_id, document
            row.file, row.sha256 = stored.file, stored.sha256
        stack.enter_context(transaction.atomic())
        lock_document(document.pk)
        stack.enter_context(lease.finishing())
        if document.events.filter(sequence__gt=document.event_count, kind__regex=_TOLD_IN_EVIDENCE).exists():
            raise jobs.NotYetError(timedelta())
        yield EvidenceFile.objects.bulk_create(each.row for each in made)
