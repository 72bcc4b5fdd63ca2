"""Enrolments and voice checks that have no document."""

from datetime import timedelta

from django import forms
from django.contrib import admin
from django.http import HttpResponse
from django.urls import reverse

from desk.admin.base import FORM, OwnedAdmin, page
from desk.gate import StaffRequest
from desk.responses import ask, bind, done, refusals_shown_on, shown_once
from desk.roles import Can
from desk.site import site
from desk.templatetags.desk import badge, moment, titled
from signatures import access_codes
from signatures.errors import InvalidError
from signatures.models import Signer
from verification.phrases import requests
from verification.phrases.models import Kind, Purpose, Result, VoiceRequest

CODE_LASTS = timedelta(hours=1)


class RequestForm(forms.Form):
    external_id = forms.CharField(label="The signer's id", max_length=200)
    purpose = forms.ChoiceField(choices={Purpose.CHECK: "Check their voice", Purpose.ENROL: "Enrol them"})
    kind = forms.ChoiceField(label="By", choices=Kind)
    replaces = forms.BooleanField(label="Replace what they have enrolled", required=False)


@admin.register(VoiceRequest, site=site)
class VoiceCheckAdmin(OwnedAdmin):
    slug, title, needs = "voices", "Voice checks", Can.MANAGE
    introduction = "Calls without a document. Only a match says that the caller is the signer."
    when_empty = "Nobody has been asked to enrol, or to have their voice checked."
    tools = [("Ask someone to ring", "voices_add")]
    list_display = ("who", "purpose", "kind", "outcome", "tries", "asked")
    list_filter = ("purpose", "result")
    list_prefetch = ("signer",)

    @page("add/", Can.MANAGE, FORM)
    def add(self, request: StaffRequest) -> HttpResponse:
        form, organisation = bind(RequestForm, request), request.member.organisation
        if form.is_valid():
            with refusals_shown_on(form):
                known = Signer.objects.of(organisation.pk).filter(is_test=False, erased_at=None)
                if (signer := known.filter(external_id=form.cleaned_data.pop("external_id")).first()) is None:
                    raise InvalidError("external_id", "No signer has this id.")
                row = VoiceRequest(
                    organisation=organisation, signer=signer, language=signer.language, **form.cleaned_data
                )
                code = access_codes.reveal(requests.create(row, by=request.by, life=CODE_LASTS)) or ""
                text = "It works for an hour. Give it only to someone whom you have identified."
                return shown_once(
                    request, f"Code for {signer}", {"Access code": code}, text=text, then=self.url()
                )
        return ask(request, form, "Ask someone to ring", submit="Make a code", back=self.url())

    @page("<uuid:row>/", Can.MANAGE, FORM)
    def show(self, request: StaffRequest, asked: VoiceRequest) -> HttpResponse:
        form = bind(forms.Form, request)
        if form.is_valid():
            requests.cancel(asked.pk, by=request.by)
            return done(request, "The code no longer works.", self.url())
        text = f"Its code works until {moment(asked.expires_at)}."
        return ask(
            request,
            form,
            f"{asked.get_purpose_display()} request",
            submit="Withdraw",
            text=text,
            back=self.url(),
        )

    def url_of(self, row: VoiceRequest) -> str:
        if row.result == Result.PENDING:
            return self.url("show", row)
        return reverse("admin:signers_show", args=[row.signer_id])  # with no signer, the row has no link

    def who(self, asked: VoiceRequest) -> str:
        return titled(asked.signer.name, asked.signer.external_id) if asked.signer else "Unknown caller"

    @admin.display(description="result")
    def outcome(self, asked: VoiceRequest) -> str:
        return badge(asked.result, f"Test: {asked.result}" if asked.is_test else "")

    def asked(self, asked: VoiceRequest) -> str:
        return moment(asked.created_at)
