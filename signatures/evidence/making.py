"""Making a document's evidence files, in memory. Nothing here changes the record."""

import gc
import hashlib
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from django.conf import settings

from signatures.evidence import certificate, manifest, marks, seals
from signatures.evidence.authorities import validation_data
from signatures.evidence.authorities.timestamps import Authority
from signatures.evidence.bundles.writing import Member, bundle
from signatures.evidence.downloads import filename_of
from signatures.evidence.pdf import appending, pdf_reading, pdf_sealing, standards, updates
from signatures.evidence.pdf.forms import marking
from signatures.evidence.typesetting import typeset
from signatures.models import AuditEvent, Document, EvidenceFile, EvidenceKind
from signatures.reviews.hidden_findings import HIDDEN
from signatures.storage import files
from signatures.storage.packing import Repeat
from signatures.trail import audit, chain


class Made(NamedTuple):
    row: EvidenceFile  # not yet saved
    data: bytes
    repeats: Sequence[Repeat] = ()  # of files that are stored, or that come before it


def first_evidence(document: Document) -> list[Made]:
    """The sealed PDF, the certificate and the bundle, as of the document's `event_count`."""
    maker, original = _Maker(document), files.read(document)
    marking.look_ahead(original, entries := marks.entries_for(document))
    update = updates.update_of(pdf_reading.open_pdf(original))
    pages = certificate.certificate(
        document,
        seal=maker.facts,
        last_event=maker.links[-1].digest,
        is_pdfa_1=standards.claimed_by(update).is_pdfa_1,
    )
    alone = maker.sealed(pages, f"Certificate of the document with SHA-256 {document.sha256}")

    fields = marking.finish_form(original, update, entries)
    if has_certificate := appending.takes_pages(update):
        appending.append_pages(update, pages)
        reason = "Signed by voice: see the certificate on the last pages"
    else:
        reason = (
            f"Signed by voice: see the separate certificate, with SHA-256 {hashlib.sha256(alone).hexdigest()}"
        )
    sealed = maker.seal(update, reason, fields)

    made = [
        Made(
            EvidenceFile(kind=EvidenceKind.SEALED_PDF, has_certificate=has_certificate),
            sealed,
            [Repeat(0, len(original), document)],
        ),
        Made(EvidenceFile(kind=EvidenceKind.CERTIFICATE), alone),
    ]
    return [*made, maker.bundled(original, made)]


def addendum_to(document: Document, finding: AuditEvent) -> list[Made]:
    """The addendum, and an edition of the bundle that holds it."""
    maker, earlier = _Maker(document), list(document.evidence.exclude(kind=EvidenceKind.BUNDLE))
    number = 1 + sum(each.kind == EvidenceKind.ADDENDUM for each in earlier)
    sealed = next(each for each in earlier if each.kind == EvidenceKind.SEALED_PDF)
    pages = certificate.addendum(finding, number=number, sealed_sha256=sealed.sha256, seal=maker.facts)
    added = Made(
        EvidenceFile(kind=EvidenceKind.ADDENDUM, number=number, finding=finding),
        maker.sealed(pages, f"Addendum to the sealed document with SHA-256 {sealed.sha256}"),
    )
    return [
        added,
        maker.bundled(files.read(document), [*(Made(each, files.read(each)) for each in earlier), added]),
    ]


def warm_up() -> None:
    typeset(
        certificate.TEMPLATE,
        {
            "language": "en",
            "title": "",
            "summary": "",
            "is_test": False,
            "paper": "a4",
            "footer": "",
            "sections": [],
        },
    )
    gc.freeze()  # a collection that walked all of Django and pyHanko would take as long as a seal


class _Maker:
    def __init__(self, document: Document) -> None:
        self.document, self.key = document, seals.current(document.organisation)
        self.authority = Authority(settings.SAYSO_TIMESTAMP_URL) if settings.SAYSO_TIMESTAMP_URL else None
        self.validation_data = None
        if settings.SAYSO_SEAL_VALIDATION_DATA:
            self.validation_data = validation_data.fetch(self.key, self.authority)
        self.facts = certificate.SealFacts(
            manifest.name_in(self.key.certificate),
            manifest.fingerprint(self.key.certificate),
            seals.address_of_certificates(document.organisation),
            has_validation_data=bool(self.validation_data),
        )
        links = audit.links(document)
        chain.verify(links, length=document.event_count)  # the seal must not vouch for a broken chain
        # An auditor can download the bundle. The edition that follows the decision has these details.
        hidden = set(document.events.filter(HIDDEN).values_list("sequence", flat=True))
        self.links = [
            replace(each, payload=None, salt="") if each.sequence in hidden else each for each in links
        ]

    def seal(self, update: updates.Update, reason: str, into: pdf_sealing.SealFields | None = None) -> bytes:
        if self.validation_data:
            self.validation_data.embed(update)
        reason = f"{reason}. Sealed for {self.document.organisation.name}"
        reason = f"TEST, not a real signature. {reason}" if self.document.is_test else reason
        return pdf_sealing.seal_pdf(update, self.key, reason=reason, timestamper=self.authority, into=into)

    def sealed(self, pdf: bytes, reason: str) -> bytes:
        return self.seal(updates.update_of(pdf_reading.open_pdf(pdf)), reason)

    def bundled(self, original: bytes, pdfs: Sequence[Made]) -> Made:
        named = {manifest.ORIGINAL: Member(original, self.document)} | {
            filename_of(row.kind, row.number): Member(data, row) for row, data, _ in pdfs
        }
        findings = [each.row.finding for each in pdfs if each.row.finding]
        timestamp = self.authority.token_for if self.authority else None
        packed = bundle(
            self.document, named, self.links, findings=findings, seal=self.key, timestamp=timestamp
        )
        return Made(EvidenceFile(kind=EvidenceKind.BUNDLE, number=len(findings) + 1), *packed)
