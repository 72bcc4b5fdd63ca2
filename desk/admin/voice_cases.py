"""A voice request's page, on which an auditor hears and decides an inconclusive check."""

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404

from desk.admin.base import BUTTON, OwnedAdmin, page
from desk.admin.queue import open_next_case, skip_case, take_case
from desk.case import check_sounds, deciding
from desk.case.waveform import waveform_svg
from desk.gate import StaffRequest
from desk.responses import bind, refusals_shown_on, show
from desk.roles import Can
from signatures.models import EventKind, Finding
from speech import audio
from verification.phrases import cases, decisions, requests
from verification.phrases.models import VoiceCase, VoiceRequest

HISTORY = 8


class VoiceCases(OwnedAdmin):
    @page("<uuid:row>/", Can.LOOK)
    def show(self, request: StaffRequest, asked: VoiceRequest) -> HttpResponse:
        return self._page(request, asked, bind(deciding.DecisionForm, request))

    @page("<uuid:row>/decide/", Can.DECIDE, BUTTON)
    def decide(self, request: StaffRequest, asked: VoiceRequest) -> HttpResponse:
        if (form := bind(deciding.DecisionForm, request)).is_valid():
            with refusals_shown_on(form):
                finding, note = Finding(form.cleaned_data["finding"]), form.cleaned_data["note"]
                settled = decisions.decide(asked, finding, auditor=request.by, note=note)
                deciding.announce(request, finding, f"the voice check of {asked.signer}", settled=settled)
                return open_next_case(request)
        return self._page(request, VoiceRequest.objects.get(pk=asked.pk), form)

    @page("<uuid:row>/skip/", Can.DECIDE, BUTTON)
    def skip(self, request: StaffRequest, asked: VoiceRequest) -> HttpResponse:
        return skip_case(request, _case_of(asked))

    @page("<uuid:row>/take/", Can.DECIDE, BUTTON)
    def take(self, request: StaffRequest, asked: VoiceRequest) -> HttpResponse:
        return take_case(request, _case_of(asked))

    @page("<uuid:row>/<slug:sound>.wav", Can.LISTEN)
    def sound(self, request: StaffRequest, asked: VoiceRequest, sound: str) -> HttpResponse:
        samples = _sound_of(asked, sound)
        requests.record(EventKind.FILE_FETCHED, asked, file=sound, played=True, by=request.by)
        return HttpResponse(audio.to_wav(samples), "audio/wav")

    @page("<uuid:row>/<slug:sound>.svg", Can.LISTEN)
    def waveform(self, request: StaffRequest, asked: VoiceRequest, sound: str) -> HttpResponse:
        return HttpResponse(waveform_svg(_sound_of(asked, sound)), "image/svg+xml")

    def _page(self, request: StaffRequest, asked: VoiceRequest, form: deciding.DecisionForm) -> HttpResponse:
        others = self.get_queryset(request).filter(signer=asked.signer_id).exclude(pk=asked.pk)
        context = {"asked": asked, "form": form, "history": others.order_by("-created_at")[:HISTORY]}
        if case := cases.queue.flagged().filter(request=asked).select_related("call", "enrolment").first():
            tracks = [
                {
                    "name": name,
                    "label": check_sounds.LABELS[name],
                    "seconds": audio.seconds(check_sounds.sound_of(case, name)),
                }
                for name in check_sounds.tracks_of(case)
            ]
            context |= {"case": case, "tracks": tracks, "options": deciding.options_for_a_check()}
            context |= deciding.opinions(request, case)
        return show(request, "case/check", str(asked.signer or "Unknown caller"), **context)


def _case_of(asked: VoiceRequest) -> VoiceCase:
    return get_object_or_404(cases.queue.flagged(), request=asked)


def _sound_of(asked: VoiceRequest, name: str) -> audio.Samples:
    if name not in check_sounds.tracks_of(case := _case_of(asked)):
        raise Http404
    return check_sounds.sound_of(case, name)
