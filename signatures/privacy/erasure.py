"""Erasing a signer, and purging a document. Rows that the audit chains point at stay, emptied."""

from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from signatures import access_codes, audit
from signatures.models import AuditEvent, Call, Document, DocumentState, EventKind, ReviewState, Signer
from signatures.privacy import holdings, holds, voice_consent
from signatures.privacy.record import GONE
from signatures.privacy.report import Kept, Report
from signatures.services.progress import lock_document

# A later finding can put a completed document's signature before an auditor, who needs its recordings.
UNDER_REVIEW = Q(review=ReviewState.FLAGGED, document__state=DocumentState.COMPLETED)

UNFINISHED = "It is still being signed. Void it, or let it finish, and erase again."
IN_REVIEW = "An auditor has yet to decide on one of its signatures."
IS_EVIDENCE = "It is the evidence of a signature. It goes when its retention period ends."
SHARED = "It is also the evidence of another signer. It goes when its retention period ends."
OTHERS_FILE = "It was also sent to another signer. This signer's part in it has been erased."


def erase_signer(signer: Signer, *, by: str, including_evidence: bool = False) -> Report:
    """Erase all that may go. Completed documents go only if asked, and if no other signer needs them."""
    numbers = {signer.phone, *Call.objects.filter(signature__signer=signer).values_list("caller", flat=True)}
    report = voice_consent.withdraw(signer, by=by)
    Signer.objects.filter(pk=signer.pk).update(erased_at=timezone.now())
    documents = signer.signatures.order_by("document").values_list("document", flat=True).distinct()
    in_use = [each for each in list(documents) if _erase_from(each, signer, report, by, including_evidence)]
    with transaction.atomic():
        voice_consent.lock_signer(signer.pk)
        if holds.cover(signer):
            report.kept.append(Kept("name, id and contact details", holds.WHY))
        else:
            _erase_person(signer, report, in_use)
        kept = [{"what": each.what, "why": each.why, "document": each.document_id} for each in report.kept]
        audit.record(
            EventKind.SIGNER_ERASED,
            signer.organisation,
            signer_id=signer.pk,
            erased=report.erased,
            kept=kept,
            by=by,
        )
    # Not in the report, because these calls may have been meant for another organisation.
    Call.objects.filter(guesser__in=map(access_codes.guesser_of, numbers - {""})).update(guesser="")
    # Someone who was erased earlier may have stayed only for a document that has now gone.
    others = Signer.objects.filter(signatures__document__in=documents).exclude(pk=signer.pk)
    forget_unneeded(others.exclude(erased_at=None))
    return report


def purge(document: Document, report: Report, *, by: str) -> None:
    """Remove everything about a locked document but its dates, states and hashes."""
    for holding in holdings.declared():
        report.count(holding.what, holding.remove(holding.of_document(document.pk)))
    audit.record(EventKind.DOCUMENT_PURGED, document, by=by)


def obstacle(document: Document) -> str | None:
    """Why nothing of a locked document may go, if that is so."""
    if holds.cover(document):
        return holds.WHY
    if document.is_unfinished:
        return UNFINISHED
    return IN_REVIEW if document.signatures.filter(UNDER_REVIEW).exists() else None


def forget_unneeded(signers: QuerySet[Signer]) -> None:
    """Empty the row of each of these signers who has no document or voiceprint left."""
    for signer in signers.distinct():
        with transaction.atomic():
            voice_consent.lock_signer(signer.pk)
            has_voiceprint = any(holding.of_signer(signer.pk).exists() for holding in holdings.voiceprints())
            if not (_is_named_in_a_document(signer) or has_voiceprint or holds.cover(signer)):
                _erase_person(signer, Report(), in_use=[])


@transaction.atomic
def _erase_from(document_id: UUID, signer: Signer, report: Report, by: str, including_evidence: bool) -> bool:
    """Erase what may go of one document. True if it is still in use, so that all about it must stay."""
    document = lock_document(document_id)
    if not document.file:
        return False
    shared = document.signatures.exclude(signer=signer).filter(signer__erased_at=None).exists()
    if why := obstacle(document):
        report.kept.append(Kept("document", why, document_id))
        return True
    if document.state == DocumentState.COMPLETED and (shared or not including_evidence):
        report.kept.append(
            Kept("document and its recordings", SHARED if shared else IS_EVIDENCE, document_id)
        )
    elif shared:
        for holding in holdings.declared():
            report.count(
                holding.what, holding.remove(holding.of_signer(signer.pk) & holding.of_document(document_id))
            )
        report.kept.append(Kept("document's PDF", OTHERS_FILE, document_id))
    else:
        purge(document, report, by=by)
    return False


def _erase_person(signer: Signer, report: Report, in_use: list[UUID]) -> None:
    for holding in holdings.declared():
        if not holding.is_evidence:
            rows = holding.of_signer(signer.pk)
            if holding.document:
                rows = rows.exclude(**{f"{holding.document}__in": in_use})
            report.count(holding.what, holding.remove(rows))
    if in_use:
        report.kept.append(Kept("name, id and contact details", "A document above is still in use."))
        return
    report.count("audit details", events_outside_documents(signer).update(payload=None, salt=""))
    person = Signer.objects.filter(pk=signer.pk)
    report.count("contact details", person.exclude(phone="", email="").update(phone="", email=""))
    if _is_named_in_a_document(signer):
        report.kept.append(
            Kept("name and id", "They identify the evidence above, and go with the last of it.")
        )
    else:
        nobody = {"name": GONE, "external_id": f"erased-{signer.pk}", "erased_at": timezone.now()}
        report.count("names", person.exclude(name=GONE).update(**nobody))


def events_outside_documents(signer: Signer) -> QuerySet[AuditEvent]:
    """The organisation's events whose `signer` is this one. Those that must stay name a `signer_id`."""
    about = Q(payload__signer=str(signer.pk))
    if not signer.is_test:  # a test signer may have a real one's id
        about |= Q(payload__signer=signer.external_id)
    return AuditEvent._base_manager.filter(about, chain=signer.organisation_id)


def _is_named_in_a_document(signer: Signer) -> bool:
    return signer.signatures.exclude(statement="", signer_name=GONE).exists()
