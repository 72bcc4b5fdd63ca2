from datetime import datetime
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from ninja import Field, File, Query, Schema, Status, UploadedFile

from partners import spreadsheets
from partners.api.access import KeyAuth, PartnerRequest, actor, own, visible
from partners.api.files import JSON_DETAILS, contents, download
from partners.api.pagination import Page, PageQuery, PositionQuery, page_of
from partners.api.problems import FieldError, documented
from partners.api.routes.documents import VoidIn
from partners.api.routing import PartnerRouter, created
from partners.bulk import batches, delivery, error_sheet
from partners.documents.drafts import Draft, Label, Options
from partners.messages import letters
from partners.models import Batch, BatchRow, BatchState, Scope, Template
from signatures.errors import ConflictError

router = PartnerRouter("Bulk sending", reads=Scope.READ_DOCUMENTS, writes=Scope.WRITE_DOCUMENTS)

BATCHES = delivery.with_waiting(Batch.objects.select_related("template__organisation"))


class BatchIn(Options):
    template_id: UUID
    encoding: Label = Field("utf-8", examples=["windows-1252"])
    send_again: bool = Field(False, description="Also send the rows that an earlier batch has sent.")


class BatchOut(Schema):
    id: UUID
    template_id: UUID | None
    state: BatchState
    total: int
    checked: int
    invalid: int
    already_sent: int = Field(description="Rows that are left out, because an earlier batch sent them.")
    new_addresses: int = Field(description="Rows that correct the email or phone of a signer on file.")
    sent: int = Field(description="Documents that have been made.")
    messages_waiting: int = Field(description="Emails and texts about them that have not left yet.")
    voided: int
    ignored_columns: list[str] = Field(description="Headings that mean nothing to Sayso or to the template.")
    is_test: bool
    created_at: datetime


class PreviewSignerOut(Schema):
    external_id: str
    name: str
    phone: str
    email: str
    language: str
    statement: str
    spoken_form: str


class PreviewOut(Schema):
    title: str
    external_id: str | None
    metadata: dict[str, str]
    fields: dict[str, str | bool]
    signers: list[PreviewSignerOut]


class RowOut(Schema):
    line: int = Field(description="The row's number, as a spreadsheet shows it.")
    errors: list[FieldError] = Field(description="`field` names the column.")
    preview: PreviewOut | None = Field(description="What a valid row would send, until it has been sent.")
    document_id: UUID | None
    sent_as_id: UUID | None = Field(description="The document that an earlier batch made of the same row.")
    has_new_address: bool = Field(description="It corrects the email or phone of a signer on file.")

    @staticmethod
    def resolve_preview(row: BatchRow) -> dict[str, Any] | None:
        return batches.shown(row)


@router.post("/batches", response={201: BatchOut}, openapi_extra=JSON_DETAILS | documented(404))
def create_batch(request: PartnerRequest, details: BatchIn, file: File[UploadedFile]) -> Status[Batch]:
    """Check a sheet against a template, sending nothing. `file` is .xlsx or CSV, and `details` is JSON.

    The batch is `ready` at once if it has up to 200 rows, and otherwise `checking` for a while.
    """
    template, sheet = own(request, Template.objects.all(), details.template_id), contents(file)
    return created(
        request,
        BATCHES,
        lambda new_id: batches.preview(
            template,
            sheet,
            by=actor(request),
            encoding=details.encoding,
            options=details,
            send_again=details.send_again,
            id=new_id,
        ),
    )


@router.get("/batches", response=Page[BatchOut])
def list_batches(request: PartnerRequest, query: Query[PageQuery]) -> dict[str, object]:
    return page_of(visible(request, BATCHES), query)


@router.get("/batches/{batch_id}", response=BatchOut)
def read_batch(request: PartnerRequest, batch_id: UUID) -> Batch:
    return own(request, BATCHES, batch_id)


class RowQuery(PositionQuery):
    invalid: bool = Field(False, description="Only the rows with errors.")


@router.get("/batches/{batch_id}/rows", response=Page[RowOut])
def list_rows(request: PartnerRequest, batch_id: UUID, query: Query[RowQuery]) -> dict[str, object]:
    """The preview: each row's document or errors, in the sheet's order."""
    rows = own(request, BATCHES, batch_id).rows.filter(line__gt=query.position)
    found = list((rows.filter(is_valid=False) if query.invalid else rows)[: query.limit + 1])
    items = found[: query.limit]
    return {"items": items, "next_cursor": str(items[-1].line) if len(found) > len(items) else None}


@router.get("/batches/{batch_id}/errors.csv", openapi_extra=documented(download="text/csv"))
def fetch_faulty_rows(request: PartnerRequest, batch_id: UUID) -> HttpResponse:
    """The rows with errors, as a sheet to mend and upload."""
    sheet = error_sheet.faulty_rows(own(request, BATCHES, batch_id), by=actor(request))
    return download(sheet, spreadsheets.CONTENT_TYPE, "rows-to-mend.csv")


class StartIn(Draft):
    skip_invalid: bool = Field(False, description="Send the valid rows even though others have errors.")


@router.post("/batches/{batch_id}/send", response={202: BatchOut})
def send_batch(request: PartnerRequest, batch_id: UUID, details: StartIn) -> Status[Batch]:
    """Start sending, in the background. `batch.finished` follows."""
    batches.start(own(request, BATCHES, batch_id), by=actor(request), skip_invalid=details.skip_invalid)
    return Status(202, own(request, BATCHES, batch_id))


@router.post("/batches/{batch_id}/cancel", response=BatchOut)
def cancel_batch(request: PartnerRequest, batch_id: UUID) -> Batch:
    """Send no more of it. Documents that have gone stay open."""
    batches.cancel(own(request, BATCHES, batch_id))
    return own(request, BATCHES, batch_id)


@router.post("/batches/{batch_id}/void", response={202: BatchOut})
def void_batch(request: PartnerRequest, batch_id: UUID, details: VoidIn) -> Status[Batch]:
    """Send no more of it, and void its unfinished documents in the background. `batch.voided` follows."""
    batches.void(own(request, BATCHES, batch_id), reason=details.reason, by=actor(request))
    return Status(202, own(request, BATCHES, batch_id))


@router.get(
    "/batches/{batch_id}/letters.pdf",
    auth=KeyAuth(Scope.WRITE_DOCUMENTS),
    openapi_extra=documented(409, download="application/pdf"),
)
def fetch_letters(request: PartnerRequest, batch_id: UUID, cursor: str = "") -> HttpResponse:
    """Letters for the signers whom no email or SMS reached, 200 to a file.

    While there are more, the `Next-Cursor` header gives the `cursor` of the next file.
    """
    unreached = delivery.needing_letters(own(request, BATCHES, batch_id))
    page = page_of(unreached, PageQuery.model_construct(limit=letters.MAX_LETTERS, cursor=cursor))
    if not page["items"]:
        raise ConflictError("Nobody in this batch needs a letter.")
    response = download(letters.render(page["items"], by=actor(request)), "application/pdf", "letters.pdf")
    if page["next_cursor"]:
        response["Next-Cursor"] = page["next_cursor"]
    return response
