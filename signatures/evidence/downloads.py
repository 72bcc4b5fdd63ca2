"""Handing evidence out. Each fetch goes in the document's audit trail."""

from typing import NamedTuple

from signatures.errors import ConflictError
from signatures.filenames import download_name
from signatures.models import (
    Document,
    DocumentState,
    EventKind,
    EvidenceFile,
    EvidenceKind,
    Organisation,
    Signature,
)
from signatures.storage import files
from signatures.trail import audit

_FILENAMES = {
    EvidenceKind.SEALED_PDF: "sealed.pdf",
    EvidenceKind.CERTIFICATE: "certificate.pdf",
    EvidenceKind.BUNDLE: "evidence.zip",
    EvidenceKind.ADDENDUM: "addendum-{number}.pdf",
}


class Download(NamedTuple):
    data: bytes
    content_type: str
    filename: str


def filename_of(kind: str, number: int = 1) -> str:
    return _FILENAMES[EvidenceKind(kind)].format(number=number)


def fetch(document: Document, kind: EvidenceKind, *, by: str, number: int | None = None) -> Download:
    """The newest file of this kind, unless a number is given."""
    found = [each for each in _evidence_of(document) if each.kind == kind and number in (None, each.number)]
    if not found:
        raise ConflictError(f"The document has no such {kind.label.lower()}.")
    return _hand_out(found[-1], document, by)


def signers_copy(signature: Signature, *, by: str) -> list[Download]:
    return [_hand_out(each, signature, by) for each in files_for_signer(signature)]


def files_for_signer(signature: Signature) -> list[EvidenceFile]:
    """The sealed PDF, the certificate if it is not in there, and this signer's addenda. No audio."""
    evidence = _evidence_of(signature.document)
    sealed = next(each for each in evidence if each.kind == EvidenceKind.SEALED_PDF)
    beside = [
        each for each in evidence if each.kind == EvidenceKind.CERTIFICATE and not sealed.has_certificate
    ]
    own = set(signature.document.signatures.filter(signer=signature.signer_id).values_list("pk", flat=True))
    addenda = [each for each in evidence if each.finding and each.finding.signature_id in own]
    return [sealed, *beside, *addenda]


def seal_certificates(organisation: Organisation | None = None) -> bytes:
    """The certificate of the current seal and then of every earlier one, as PEM."""
    from signatures.evidence import seals  # X.509 is slow to import, and few processes need it

    return seals.certificates(organisation)


def _evidence_of(document: Document) -> list[EvidenceFile]:
    if evidence := list(document.evidence.select_related("finding")):
        return evidence
    if document.state == DocumentState.COMPLETED:
        raise ConflictError(
            "The evidence has been deleted, at the end of its retention period or on request."
        )
    raise ConflictError("The document has not been completed, so nothing has been sealed.")


def _hand_out(evidence: EvidenceFile, about: Document | Signature, by: str) -> Download:
    data, filename = files.read(evidence), filename_of(evidence.kind, evidence.number)
    audit.record(EventKind.FILE_FETCHED, about, file=filename, sha256=evidence.sha256, by=by)
    content_type = "application/zip" if evidence.kind == EvidenceKind.BUNDLE else "application/pdf"
    document = evidence.document
    return Download(data, content_type, download_name(document.title, document.pk, filename))
