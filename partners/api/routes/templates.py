from datetime import datetime
from typing import Literal
from uuid import UUID

from django.http import HttpResponse
from ninja import File, Query, Schema, Status, UploadedFile

from partners.api import serializers
from partners.api.access import PartnerRequest, actor, own, visible
from partners.api.files import JSON_DETAILS, contents, download
from partners.api.pagination import Page, PageQuery, page_of
from partners.api.problems import documented
from partners.api.responses import DocumentOut, PlacesOut, WarningOut
from partners.api.routes.documents import DOCUMENTS
from partners.api.routing import PartnerRouter, created
from partners.api.serializers import Shown
from partners.documents import script_checks, templating
from partners.documents.drafts import FilledTemplate, TemplateDraft
from partners.models import Scope, Template
from signatures.evidence.pdf import pdfs
from signatures.filenames import download_name
from signatures.storage import files

router = PartnerRouter("Templates", reads=Scope.READ_DOCUMENTS, writes=Scope.WRITE_DOCUMENTS)

TEMPLATES = Template.objects.select_related("organisation")


class TemplateOut(Schema):
    id: UUID
    name: str
    title: str
    statement: str
    script: list[dict[str, str]]
    fields: dict[str, str | bool]
    places: list[PlacesOut]
    variables: list[str]
    warnings: list[WarningOut]
    sha256: str
    is_test: bool
    created_at: datetime

    @staticmethod
    def resolve_script(template: Template) -> list[dict[str, str]]:
        return [step.published for step in template.steps]

    @staticmethod
    def resolve_warnings(template: Template) -> list[dict[str, str]]:
        return [
            {"field": "script", "detail": each}
            for each in script_checks.warnings(template.steps, template.organisation)
        ]


@router.post("/templates", response={201: TemplateOut}, openapi_extra=JSON_DETAILS)
def create_template(
    request: PartnerRequest, details: TemplateDraft, file: File[UploadedFile]
) -> Status[Template]:
    """A multipart form: `file` is the PDF and `details` is JSON. A template cannot be changed afterwards."""
    key, pdf = request.auth, contents(file)
    return created(
        request,
        TEMPLATES,
        lambda new_id: templating.create(
            key.organisation, details, pdf, by=actor(request), is_test=key.is_test, id=new_id
        ),
    )


@router.get("/templates", response=Page[TemplateOut])
def list_templates(request: PartnerRequest, query: Query[PageQuery]) -> dict[str, object]:
    return page_of(visible(request, TEMPLATES), query)


@router.get("/templates/{template_id}", response=TemplateOut)
def read_template(request: PartnerRequest, template_id: UUID) -> Template:
    return own(request, TEMPLATES, template_id)


@router.get("/templates/{template_id}/file", openapi_extra=documented(409, download="application/pdf"))
def fetch_template_file(request: PartnerRequest, template_id: UUID) -> HttpResponse:
    template = own(request, TEMPLATES, template_id)
    pdf = templating.pdf_of(template, by=actor(request))
    return download(pdf, "application/pdf", download_name(template.name, template.pk, "template.pdf"))


class FieldOut(Schema):
    name: str
    kind: Literal["text", "choice", "checkbox", "radio", "signature"]
    label: str
    value: str
    options: list[str]
    max_length: int | None
    is_multiline: bool
    page: int | None
    box: list[float] | None


@router.get("/templates/{template_id}/fields", response=list[FieldOut], openapi_extra=documented(409))
def list_template_fields(request: PartnerRequest, template_id: UUID) -> list[pdfs.FieldFacts]:
    """The PDF's own fields that can be filled or signed in, in the form's order."""
    return pdfs.fields_in(files.read(own(request, TEMPLATES, template_id)))


@router.delete("/templates/{template_id}", response={204: None})
def delete_template(request: PartnerRequest, template_id: UUID) -> None:
    """Documents that were made from it are not affected."""
    templating.delete(own(request, TEMPLATES, template_id), by=actor(request))


@router.post("/templates/{template_id}/documents", response={201: DocumentOut})
def send_template(request: PartnerRequest, template_id: UUID, details: FilledTemplate) -> Shown:
    template = own(request, TEMPLATES, template_id)
    made = created(
        request, DOCUMENTS, lambda new_id: templating.send(template, details, by=actor(request), id=new_id)
    )
    return serializers.document(request, made.value)
