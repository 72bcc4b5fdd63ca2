from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from desk.accounts.access import StaffRequest
from desk.accounts.roles import Can
from desk.admin.holds import hold_page
from desk.sending.signers import ContactForm
from desk.site import site
from desk.templatetags.desk import titled
from desk.ui.model_admin import BUTTON, FORM, OwnedAdmin, page
from desk.ui.responses import ask, bind, confirm, done, refusals_shown_on, show
from desk.ui.search import Search
from partners.api.files import download
from partners.models import Message
from signatures.models import Document, Signer
from signatures.models.signatures import UNSIGNED
from signatures.privacy import erasure, export, holds, voice_consent
from signatures.privacy.record import GONE
from signatures.privacy.report import Report
from signatures.services import signers
from verification.voice_requests import enrolments

LATEST_SIGNATURES = 50
LATEST_MESSAGES = 10


class CorrectionForm(ContactForm):
    """It remembers what it showed, so that an old tab cannot put a mistyped address back."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        for field in self.fields.values():
            field.show_hidden_initial = True

    def changes(self) -> dict[str, Any]:
        typed = self.cleaned_data | {"language": self.cleaned_data["language"] or None}
        return {name: typed[name] for name in self.changed_data}


class EraseForm(forms.Form):
    including_evidence = forms.BooleanField(
        label="Erase their completed documents too",
        required=False,
        help_text="You could then no longer show that they signed.",
    )
    typed_id = forms.CharField(label="Type their id to confirm")

    def clean_typed_id(self) -> None:
        if self.cleaned_data["typed_id"] != self.initial["external_id"]:
            raise forms.ValidationError(f"Their id is {self.initial['external_id']}.")


@admin.register(Signer, site=site)
class SignerAdmin(OwnedAdmin):
    slug, title = "signers", "Signers"
    when_empty = "A signer appears here once a document is sent to them."
    ordering = ("external_id", "is_test")
    list_display = ("signer", "phone", "email", "language")
    search_help_text = "Name, id, phone or email"

    def matching(self, search: Search, rows: QuerySet[Any]) -> Q:
        """Here, part of an id or of a number is enough."""
        return search.for_signers() | Q(external_id__icontains=search.typed) | Q(phone__contains=search.typed)

    @page("<uuid:row>/", Can.LOOK)
    def show(self, request: StaffRequest, signer: Signer) -> HttpResponse:
        signatures = signer.signatures.select_related("document", "successor")
        sent = Message.objects.filter(signature__signer=signer).select_related("signature__document")
        return show(
            request,
            "signers/show",
            signer.name,
            signer=signer,
            may_correct=not signer.erased_at or signer.signatures.filter(state__in=UNSIGNED).exists(),
            is_gone=signer.name == GONE,
            signatures=signatures.order_by("-created_at")[:LATEST_SIGNATURES],
            sent=sent.reverse()[:LATEST_MESSAGES],
            recordings=signer.voice_samples.filter(trusted=True).count(),
            holds=holds.covering(signer).select_related("document"),
        )

    @page("<uuid:row>/correct/", Can.SEND, FORM)
    def correct(self, request: StaffRequest, signer: Signer) -> HttpResponse:
        form, back = bind(CorrectionForm, request, initial=vars(signer)), self.url_of(signer)
        if form.is_valid():
            with refusals_shown_on(form):
                for document in signers.correct(signer.pk, by=request.by, **form.changes()):
                    warning = f"“{document}” still has the old name. Void it, and send it again."
                    messages.warning(request, warning)
                said = "The details are saved." if form.has_changed() else "Nothing was changed."
                return done(request, said, back)
        text = "A new phone number or email address brings new codes. What is already signed does not change."
        return ask(request, form, f"Correct {signer}", submit="Save", text=text, back=back)

    @page("<uuid:row>/export.zip", Can.MANAGE)
    def export(self, request: StaffRequest, signer: Signer) -> HttpResponse:
        return download(*export.export_signer(signer, by=request.by))

    @page("<uuid:row>/withdraw/", Can.MANAGE, FORM)
    def withdraw(self, request: StaffRequest, signer: Signer) -> HttpResponse:
        if request.method == "POST":
            report = voice_consent.withdraw(signer, by=request.by)
            return self._report(request, signer, f"Voiceprint of {signer}", report)
        text = "Do this when they withdraw consent. Their signatures stay; the next goes to an auditor."
        title = f"Delete the voiceprint of {signer}"
        return confirm(request, title, submit="Delete", text=text, back=self.url_of(signer))

    @page("<uuid:row>/erase/", Can.MANAGE, FORM)
    def erase(self, request: StaffRequest, signer: Signer) -> HttpResponse:
        form = bind(EraseForm, request, initial={"external_id": signer.external_id})
        if form.is_valid():
            evidence_too = form.cleaned_data["including_evidence"]
            report = erasure.erase_signer(signer, by=request.by, including_evidence=evidence_too)
            return self._report(request, signer, f"Erasure of {signer}", report)
        text = f"All that may go about the signer with the id {signer.external_id} is erased, for good."
        return ask(
            request, form, f"Erase {signer}", submit="Erase", text=text, back=self.url_of(signer), danger=True
        )

    @page("<uuid:row>/enrolments/<uuid:enrolment>/unlock/", Can.MANAGE, BUTTON)
    def unlock(self, request: StaffRequest, signer: Signer, enrolment: UUID) -> HttpResponse:
        enrolments.unlock(get_object_or_404(signer.enrolments, pk=enrolment, in_use=True), by=request.by)
        return done(request, "The failed tries are forgotten.", self.url_of(signer))

    @page("<uuid:row>/enrolments/<uuid:enrolment>/delete/", Can.MANAGE, FORM)
    def unenrol(self, request: StaffRequest, signer: Signer, enrolment: UUID) -> HttpResponse:
        enrolled, back = get_object_or_404(signer.enrolments, pk=enrolment, in_use=True), self.url_of(signer)
        if request.method == "POST":
            enrolments.delete(enrolled, by=request.by)
            return done(request, "It is deleted. They can enrol again.", back)
        text = "Do this when it was forgotten or overheard."
        return confirm(request, f"Delete: {enrolled}", submit="Delete", text=text, back=back)

    @page("<uuid:row>/hold/", Can.MANAGE, FORM)
    def hold(self, request: StaffRequest, signer: Signer) -> HttpResponse:
        return hold_page(request, signer, back=self.url_of(signer))

    def _report(self, request: StaffRequest, signer: Signer, title: str, report: Report) -> HttpResponse:
        documents = Document.objects.in_bulk([each.document_id for each in report.kept])
        kept = [(each, documents.get(each.document_id)) for each in report.kept]
        facts = {"erased": dict(report.erased), "kept": kept, "pending": report.pending}
        return show(request, "signers/report", title, signer=signer, then=self.url_of(signer), **facts)

    def signer(self, signer: Signer) -> str:
        return titled(signer.name, signer.external_id + (" (test)" if signer.is_test else ""))
