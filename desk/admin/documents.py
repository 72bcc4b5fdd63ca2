from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.http import Http404, HttpResponse
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.html import format_html

from desk.accounts.access import StaffRequest
from desk.accounts.roles import Can
from desk.admin.holds import hold_page
from desk.sending.forms import DocumentForm, day_field, end_of
from desk.sending.layout import refusals_shown_on_layout, with_places
from desk.sending.signers import sending_page
from desk.site import site
from desk.templatetags.desk import moment, titled
from desk.ui.exports import Column, Exportable
from desk.ui.model_admin import FORM, page
from desk.ui.responses import ask, bind, done, refusals_shown_on, show
from desk.ui.search import BY_DOCUMENT_OR_SIGNER, Search
from partners.api.files import download
from partners.documents import drafts, sending
from partners.models import Batch
from signatures.evidence import downloads
from signatures.filenames import download_name
from signatures.models import Document, EventKind, EvidenceKind
from signatures.privacy import holds
from signatures.reviews.later_findings import later_findings
from signatures.services import documents, sealing
from signatures.storage import files
from signatures.trail import audit, chain

LATEST_EVENTS = 60


class VoidForm(forms.Form):
    reason = forms.CharField(max_length=200, help_text="Your colleagues see it on the document's page.")


class DeadlineForm(forms.Form):
    expires_at = day_field(label="Last day to sign")


class BatchFilter(admin.SimpleListFilter):
    """A batch's page links here. An unknown batch is refused, so that no list passes for its documents."""

    title = parameter_name = "batch"

    def lookups(self, request: Any, model_admin: Any) -> list[tuple[str, str]]:
        self.batch = batch = _batch_chosen(request)
        return [(self.value() or "", str(batch))] if batch else []

    def queryset(self, request: Any, queryset: QuerySet[Any]) -> QuerySet[Any]:
        assert self.batch
        return queryset.filter(batch_id=self.batch.pk, is_test__in=[self.batch.is_test])  # as it is indexed


@admin.register(Document, site=site)
class DocumentAdmin(Exportable):
    slug, title = "documents", "Documents"
    when_empty = "No document has been sent yet."
    tools = [("Send a document", "documents_send")]
    list_display = ("document", "progress", "sent", "ends")
    list_template = "desk/documents/list.html"
    list_filter = ("state", BatchFilter)
    list_prefetch = ("signatures",)
    search_help_text = BY_DOCUMENT_OR_SIGNER
    exported = (
        "id",
        "external_id",
        "title",
        "state",
        "created_at",
        "expires_at",
        "finished_at",
        "sha256",
        "is_test",
    )

    def matching(self, search: Search, rows: QuerySet[Any]) -> Q:
        return search.for_documents()

    def list_context(self, request: StaffRequest) -> dict[str, Any]:
        return {"batch": _batch_chosen(request)}

    def complete(self, request: StaffRequest, rows: Sequence[Any]) -> None:
        findings = later_findings([each.pk for each in rows])
        reasons = documents.reasons_for_ending(rows)
        for document in rows:
            document.finding = findings[document.pk]
            document.reason = reasons.get(document.pk, "")

    def more_columns(self) -> dict[str, Column]:
        return {
            "later_finding": lambda document: document.finding,
            "reason": lambda document: document.reason,
            "purged": lambda document: not document.file,
        }

    @page("send/", Can.SEND, FORM)
    def send(self, request: StaffRequest) -> HttpResponse:
        form = bind(DocumentForm, request)

        def send(signers: list[dict[str, str]]) -> Document:
            typed = {"title": form.cleaned_data["title"], **form.wording()}
            pdf, layout = form.cleaned_data["file"], form.cleaned_data["layout"]
            typed |= {"fields": layout["fields"], "signers": with_places(signers, layout["places"])}
            with refusals_shown_on_layout():
                draft = drafts.read(drafts.DocumentDraft, **typed, **form.options())
                return sending.send(request.member.organisation, draft, pdf, by=request.by)

        return sending_page(request, form, "Send a document", send)

    @page("<uuid:row>/", Can.LOOK)
    def show(self, request: StaffRequest, document: Document) -> HttpResponse:
        self.complete(request, [document])
        return show(
            request,
            "documents/show",
            document.title,
            document=document,
            signatures=document.signatures.select_related("signer", "successor").prefetch_related("messages"),
            holds=holds.covering(document).select_related("signer"),
            events=document.events.select_related("signature").reverse()[:LATEST_EVENTS],
            broken_chain=_fault_in_chain(document),
            sealing_failed=sealing.has_failed(document),
        )

    @page("<uuid:row>/original.pdf", Can.READ_DOCUMENTS)
    def original(self, request: StaffRequest, document: Document) -> HttpResponse:
        data = files.read(document)
        audit.record(
            EventKind.FILE_FETCHED, document, file="original.pdf", sha256=document.sha256, by=request.by
        )
        return download(data, "application/pdf", download_name(document.title, document.pk, "original.pdf"))

    @page("<uuid:row>/evidence/<slug:kind>/<int:number>", Can.DOWNLOAD_EVIDENCE)
    def evidence(self, request: StaffRequest, document: Document, kind: str, number: int) -> HttpResponse:
        if kind not in EvidenceKind.values:
            raise Http404
        return download(*downloads.fetch(document, EvidenceKind(kind), number=number, by=request.by))

    @page("seal.pem", Can.DOWNLOAD_EVIDENCE)
    def seal(self, request: StaffRequest) -> HttpResponse:
        return download(
            downloads.seal_certificates(request.member.organisation), "application/x-pem-file", "seal.pem"
        )

    @page("<uuid:row>/void/", Can.SEND, FORM)
    def void(self, request: StaffRequest, document: Document) -> HttpResponse:
        documents.require_unfinished(document, "it cannot be voided")
        form, back = bind(VoidForm, request), self.url_of(document)
        if form.is_valid():
            with refusals_shown_on(form):
                documents.void(document.pk, reason=form.cleaned_data["reason"], by=request.by)
                return done(request, "The document is voided.", back)
        text = "Its codes stop working at once, even in a call under way. This cannot be undone."
        return ask(request, form, f"Void “{document}”", submit="Void", text=text, back=back, danger=True)

    @page("<uuid:row>/deadline/", Can.SEND, FORM)
    def deadline(self, request: StaffRequest, document: Document) -> HttpResponse:
        documents.require_unfinished(document, "its deadline cannot be moved")
        form = bind(DeadlineForm, request, initial={"expires_at": timezone.localdate(document.expires_at)})
        if form.is_valid():
            with refusals_shown_on(form):
                options = drafts.read(drafts.Options, expires_at=end_of(form.cleaned_data["expires_at"]))
                assert options.expires_at
                documents.extend(document.pk, options.expires_at, by=request.by)
                return done(request, "The deadline is moved.", self.url_of(document))
        return ask(request, form, f"Deadline of “{document}”", submit="Save", back=self.url_of(document))

    @page("<uuid:row>/hold/", Can.MANAGE, FORM)
    def hold(self, request: StaffRequest, document: Document) -> HttpResponse:
        return hold_page(request, document, back=self.url_of(document))

    def document(self, document: Document) -> str:
        names = list(dict.fromkeys(each.signer_name for each in document.signatures.all()))
        return titled(
            document.title, ", ".join(names[:3]) + (f" and {len(names) - 3} more" if names[3:] else "")
        )

    @admin.display(description="state")
    def progress(self, document: Any) -> str:
        state = render_to_string("desk/documents/state.html", {"document": document})
        return format_html(
            '<span>{}<small class="clamped" dir="auto">{}</small></span>', state, document.reason
        )

    def sent(self, document: Document) -> str:
        return moment(document.created_at)

    @admin.display(description="deadline, or end")
    def ends(self, document: Document) -> str:
        return moment(document.finished_at or document.expires_at)


def _batch_chosen(request: StaffRequest) -> Batch | None:
    if not (chosen := request.GET.get("batch")):
        return None
    try:
        return Batch.objects.of(request.member.organisation_id).get(pk=chosen)
    except (Batch.DoesNotExist, ValidationError):
        raise Http404 from None


def _fault_in_chain(document: Document) -> str:
    try:
        audit.verify(document)
    except chain.BrokenChainError as error:
        return str(error)
    return ""
