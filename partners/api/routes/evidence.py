from uuid import UUID

from django.http import HttpResponse

from partners.api.access import KeyAuth, PartnerRequest, actor, own
from partners.api.files import download
from partners.api.problems import documented
from partners.api.routing import PartnerRouter
from partners.models import Scope
from signatures.evidence import downloads, references
from signatures.filenames import download_name
from signatures.models import Document, EventKind, EvidenceKind, Recording, Signature
from signatures.storage import files
from signatures.trail import audit

router = PartnerRouter("Evidence", reads=Scope.EVIDENCE, writes=Scope.EVIDENCE)

PDF = documented(409, download="application/pdf")
PEM = "application/x-pem-file"


@router.get("/documents/{document_id}/sealed.pdf", openapi_extra=PDF)
def fetch_sealed_pdf(request: PartnerRequest, document_id: UUID) -> HttpResponse:
    """The completed document, with its certificate and seal."""
    return _fetch(request, document_id, EvidenceKind.SEALED_PDF)


@router.get("/documents/{document_id}/certificate.pdf", openapi_extra=PDF)
def fetch_certificate(request: PartnerRequest, document_id: UUID) -> HttpResponse:
    return _fetch(request, document_id, EvidenceKind.CERTIFICATE)


@router.get(
    "/documents/{document_id}/evidence.zip", openapi_extra=documented(409, download="application/zip")
)
def fetch_bundle(request: PartnerRequest, document_id: UUID) -> HttpResponse:
    """Everything that `sayso verify` needs to check the signatures offline."""
    return _fetch(request, document_id, EvidenceKind.BUNDLE)


@router.get("/documents/{document_id}/addenda/{number}", openapi_extra=PDF)
def fetch_addendum(request: PartnerRequest, document_id: UUID, number: int) -> HttpResponse:
    """A finding made after the document was sealed. They are numbered from 1."""
    return _fetch(request, document_id, EvidenceKind.ADDENDUM, number)


@router.get("/seal.pem", auth=KeyAuth(Scope.READ_DOCUMENTS), openapi_extra=documented(download=PEM))
def fetch_seal_certificates(request: PartnerRequest) -> HttpResponse:
    """The certificates to trust: the current seal's, and then every earlier one's."""
    return download(downloads.seal_certificates(request.auth.organisation), PEM, "seal.pem")


@router.get("/recordings/{recording_id}", openapi_extra=documented(409, download="audio/wav"))
def fetch_recording(request: PartnerRequest, recording_id: UUID) -> HttpResponse:
    """An attempt's audio, or a whole call's, as 8 kHz 16-bit WAV."""
    recording = own(request, Recording.objects.all(), recording_id)
    sound = files.read(recording)
    audit.record(EventKind.FILE_FETCHED, recording.signature, sha256=recording.sha256, by=actor(request))
    name = download_name(recording.signature.document.title, recording.pk, "recording.wav")
    return download(sound, "audio/wav", name)


@router.get(
    "/signatures/{signature_id}/references.zip", openapi_extra=documented(409, download="application/zip")
)
def fetch_references(request: PartnerRequest, signature_id: UUID) -> HttpResponse:
    """The recordings of the earlier signatures with which this one's voice was compared."""
    signature = own(request, Signature.objects.all(), signature_id)
    return download(*references.fetch(signature, by=actor(request)))


def _fetch(
    request: PartnerRequest, document_id: UUID, kind: EvidenceKind, number: int | None = None
) -> HttpResponse:
    document = own(request, Document.objects.all(), document_id)
    return download(*downloads.fetch(document, kind, by=actor(request), number=number))
