from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from desk.accounts.access import StaffRequest
from desk.accounts.roles import Can
from desk.admin.queue import open_next_case
from desk.case import deciding
from desk.case.context import case_context
from desk.case.waveform import waveform_svg
from desk.site import site
from desk.templatetags.desk import badge, moment, titled
from desk.ui.exports import Exportable
from desk.ui.model_admin import BUTTON, FORM, page
from desk.ui.responses import ask, bind, done, refusals_shown_on, show
from desk.ui.search import BY_DOCUMENT_OR_SIGNER, Search
from partners.api.files import download
from partners.messages import letters, outbox
from signatures import access_codes, links
from signatures.errors import ConflictError
from signatures.evidence import references
from signatures.models import EventKind, Recording, ReviewState, Signature
from signatures.reviews import decisions
from signatures.services import signers
from signatures.storage import files
from signatures.trail import audit
from speech import audio
from telephony.numbers import number_for
from verification.fraud import watchlist


class UnlistForm(forms.Form):
    note = forms.CharField(label="Why", max_length=2000, widget=forms.Textarea({"rows": 2}))


class WatchlistFilter(admin.SimpleListFilter):
    title = parameter_name = "watchlist"

    def lookups(self, request: Any, model_admin: Any) -> list[tuple[str, str]]:
        return [("on", "On the watchlist")]

    def queryset(self, request: Any, queryset: QuerySet[Any]) -> QuerySet[Any]:
        listed = watchlist.voices(request.member.organisation_id).values("signature")
        return queryset.filter(pk__in=listed) if self.value() else queryset


@admin.register(Signature, site=site)
class SignatureAdmin(Exportable):
    slug, title = "signatures", "Signatures"
    when_empty = "Nobody has been asked to sign yet."
    list_display = ("signature", "signing", "voice", "reviewed", "signed")
    list_filter = ("state", "voice_check", "review", WatchlistFilter)
    list_prefetch = ("document",)
    search_help_text = BY_DOCUMENT_OR_SIGNER
    exported = (
        *("id", "document_id", "document__title", "signer__external_id", "signer_name", "state", "signed_at"),
        *("manner", "voice_check", "review", "flagged_at", "sampled", "document__is_test"),
    )

    def matching(self, search: Search, rows: QuerySet[Any]) -> Q:
        return search.for_signatures()

    @page("<uuid:row>/", Can.LOOK)
    def show(self, request: StaffRequest, signature: Signature) -> HttpResponse:
        return self._case_page(request, signature, bind(deciding.DecisionForm, request))

    @page("<uuid:row>/decide/", Can.DECIDE, BUTTON)
    def decide(self, request: StaffRequest, signature: Signature) -> HttpResponse:
        form = bind(deciding.DecisionForm, request)
        if form.is_valid():
            with refusals_shown_on(form):
                settled = decisions.decide(
                    signature.pk, auditor=request.member.as_auditor(), **form.cleaned_data
                )
                about = f"{signature.signer_name}, “{signature.document}”"
                deciding.announce(request, form.cleaned_data["finding"], about, settled=settled)
                from_queue = signature.review == ReviewState.FLAGGED
                return open_next_case(request) if from_queue else redirect(self.url("show", signature))
        return self._case_page(request, Signature.objects.get(pk=signature.pk), form)

    def _case_page(self, request: StaffRequest, signature: Signature, form: Any) -> HttpResponse:
        version = decisions.version_of(signature)  # first, so that it is no newer than what the page shows
        return show(
            request,
            "case/page",
            signature.signer_name,
            **case_context(signature),
            options=deciding.options_for(signature),
            **deciding.panel(request, signature.pk, form, version),
        )

    @page("<uuid:row>/unlist/", Can.DECIDE, FORM)
    def unlist(self, request: StaffRequest, signature: Signature) -> HttpResponse:
        form, back = bind(UnlistForm, request), self.url_of(signature)
        if form.is_valid():
            with refusals_shown_on(form):
                watchlist.take_off(signature.pk, auditor=request.by, **form.cleaned_data)
                return done(request, "The voice is off the watchlist.", back)
        text = (
            f"Signatures will no longer be flagged for sounding like this one, of “{signature.document}”. "
            "It stays rejected. If that was a mistake, question the decision instead."
        )
        return ask(
            request, form, "Take a voice off the watchlist", submit="Take it off", text=text, back=back
        )

    @page("<uuid:row>/recordings/<uuid:recording>.wav", Can.LISTEN)
    def sound(self, request: StaffRequest, signature: Signature, recording: UUID) -> HttpResponse:
        stored = get_object_or_404(_recordings(signature), pk=recording)
        data = files.read(stored)
        audit.record(EventKind.FILE_FETCHED, signature, sha256=stored.sha256, played=True, by=request.by)
        return HttpResponse(data, "audio/wav")

    @page("<uuid:row>/recordings/<uuid:recording>.svg", Can.LISTEN)
    def waveform(self, request: StaffRequest, signature: Signature, recording: UUID) -> HttpResponse:
        stored = get_object_or_404(_recordings(signature).exclude(attempt=None), pk=recording)
        return HttpResponse(waveform_svg(audio.decode(files.read(stored))), "image/svg+xml")

    @page("<uuid:row>/references.zip", Can.LISTEN)
    def references(self, request: StaffRequest, signature: Signature) -> HttpResponse:
        return download(*references.fetch(signature, by=request.by))

    @page("<uuid:row>/code/", Can.SEND)
    def code(self, request: StaffRequest, signature: Signature) -> HttpResponse:
        """Whoever has the code can sign, so the trail says who saw it."""
        if (code := access_codes.reveal(signature)) is None:
            raise ConflictError(f"The signature is {signature.state}, so it has no code.")
        audit.record(EventKind.FILE_FETCHED, signature, file="access code", by=request.by)
        details = {"code": code, "link": links.url_for(signature), "number": number_for(signature.signer)}
        return show(
            request, "documents/code", f"How {signature.signer_name} signs", signature=signature, **details
        )

    @page("<uuid:row>/letter.pdf", Can.SEND)
    def letter(self, request: StaffRequest, signature: Signature) -> HttpResponse:
        return download(letters.render([signature], by=request.by), "application/pdf", "letter.pdf")

    @page("<uuid:row>/remind/", Can.SEND, BUTTON)
    def remind(self, request: StaffRequest, signature: Signature) -> HttpResponse:
        outbox.remind(signature.pk)
        return done(request, "A reminder is on its way.", _document_page(signature))

    @page("<uuid:row>/new-code/", Can.SEND, BUTTON)
    def new_code(self, request: StaffRequest, signature: Signature) -> HttpResponse:
        signers.replace_code(signature.pk, by=request.by)
        return done(
            request, "There is a new code. The old code and link no longer work.", _document_page(signature)
        )

    def signature(self, signature: Signature) -> str:
        return titled(signature.signer_name, signature.document.title)

    @admin.display(description="state")
    def signing(self, signature: Signature) -> str:
        return badge(signature.state)

    @admin.display(description="voice check")
    def voice(self, signature: Signature) -> str:
        return badge(signature.voice_check)

    @admin.display(description="review")
    def reviewed(self, signature: Signature) -> str:
        return badge("" if signature.review == ReviewState.NONE_NEEDED else signature.review)

    def signed(self, signature: Signature) -> str:
        return moment(signature.signed_at)


def _recordings(signature: Signature) -> QuerySet[Recording]:
    return signature.recordings.exclude(file="")


def _document_page(signature: Signature) -> str:
    return reverse("admin:documents_show", args=[signature.document_id])
