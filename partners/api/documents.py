from uuid import UUID

from django.conf import settings
from django.db.models import Prefetch
from django.http import HttpResponse
from ninja import File, Query, Router, Status, UploadedFile
from ninja.errors import HttpError

from compliance.engine.statement import StatementError
from compliance.statements import parse_statement, spoken_form
from partners.api.access import PartnerRequest, actor, own
from partners.api.downloads import download
from partners.api.paging import Page, PageQuery, page_of
from partners.api.problems import documented
from partners.api.requests import DocumentIn, VoidIn
from partners.api.responses import DocumentOut
from signatures import audit, files
from signatures.errors import InvalidError
from signatures.models import Document, DocumentState, EventKind, Signature
from signatures.services import documents

router = Router(tags=["Documents"])

WITH_SIGNATURES = Document.objects.prefetch_related(
    Prefetch("signatures", Signature.objects.select_related("signer").prefetch_related("reviews"))
)


@router.post("/documents", response={201: DocumentOut}, openapi_extra=documented(400, 413))
def create_document(
    request: PartnerRequest, details: DocumentIn, file: File[UploadedFile]
) -> Status[Document]:
    """Send a PDF for signing, as a multipart form: `file` is the PDF and `details` is JSON."""
    if (file.size or 0) > settings.SAYSO_MAX_UPLOAD_BYTES:
        raise HttpError(413, f"The file is larger than {settings.SAYSO_MAX_UPLOAD_BYTES >> 20} MB.")
    organisation = request.auth.organisation
    document = documents.create(
        organisation,
        title=details.title,
        pdf=file.read(),
        signers=_signer_requests(details, organisation.locale),
        expires_at=details.expires_at,
        by=actor(request),
    )
    return Status(201, own(request, WITH_SIGNATURES, document.pk))


def _signer_requests(details: DocumentIn, locale: str) -> list[documents.SignerRequest]:
    shared = details.statement, _spoken(details.statement, locale, "statement")
    requests = []
    for index, signer in enumerate(details.signers):
        statement = shared
        if signer.statement is not None:
            statement = signer.statement, _spoken(signer.statement, locale, f"signers.{index}.statement")
        requests.append(
            documents.SignerRequest(signer.external_id, signer.name, *statement, signer.phone or "")
        )
    return requests


def _spoken(statement: str, locale: str, field: str) -> str:
    try:
        return spoken_form(parse_statement(statement, locale))
    except StatementError as error:
        raise InvalidError(field, str(error)) from error


class DocumentQuery(PageQuery):
    state: DocumentState | None = None


@router.get("/documents", response=Page[DocumentOut], openapi_extra=documented())
def list_documents(request: PartnerRequest, query: Query[DocumentQuery]) -> dict[str, object]:
    rows = WITH_SIGNATURES.of(request.auth.organisation_id)
    return page_of(rows.filter(state=query.state) if query.state else rows, query)


@router.get("/documents/{document_id}", response=DocumentOut, openapi_extra=documented(404))
def read_document(request: PartnerRequest, document_id: UUID) -> Document:
    return own(request, WITH_SIGNATURES, document_id)


@router.get("/documents/{document_id}/file", openapi_extra=documented(404, download="application/pdf"))
def fetch_document_file(request: PartnerRequest, document_id: UUID) -> HttpResponse:
    """The PDF, exactly as it was sent."""
    document = own(request, Document.objects.all(), document_id)
    audit.record(EventKind.FILE_FETCHED, document, sha256=document.sha256, by=actor(request))
    return download(files.read(document), "application/pdf", f"{document.pk}.pdf")


@router.post("/documents/{document_id}/void", response=DocumentOut, openapi_extra=documented(400, 404, 409))
def void_document(request: PartnerRequest, document_id: UUID, details: VoidIn) -> Document:
    """Withdraw an unfinished document. Its codes stop working, even in a call under way."""
    documents.void(
        own(request, Document.objects.all(), document_id).pk, reason=details.reason, by=actor(request)
    )
    return own(request, WITH_SIGNATURES, document_id)
