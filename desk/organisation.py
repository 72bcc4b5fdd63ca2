"""An organisation's settings and retention periods."""

from dataclasses import asdict

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.urls import path, reverse

import languages
from desk.accounts import staff
from desk.accounts.access import StaffRequest, guarded
from desk.accounts.roles import Can
from desk.ui.responses import bind, done, refusals_shown_on, show
from signatures import phones
from signatures.models import EventKind, Organisation
from signatures.privacy import retention
from signatures.reviews import review_queue
from signatures.trail import audit
from verification.engines import describe_engine

ONE_SUFFICES = "Any auditor can now settle them from the queue, the first among them."
GROUPS = {
    "Organisation": ("name", "locale"),
    "Calls": ("help_line", "allow_keypad_assent", "min_share_of_words"),
    "Voice check": ("keep_no_voiceprints", "max_false_accepts", "search_other_signers", "search_watchlist"),
    "Review": ("review_within_hours", "require_second_auditor", "review_sample_share"),
}


class SettingsForm(forms.ModelForm):
    locale = forms.ChoiceField(
        choices=lambda: [(code, locale.name) for code, locale in languages.locales().items()],
        help_text="Settles how dates and national phone numbers are read.",
    )

    class Meta:
        model = Organisation
        fields = [name for names in GROUPS.values() for name in names]

    def clean_help_line(self) -> str:
        typed = self.cleaned_data["help_line"]
        country = self.cleaned_data.get("locale", "").rpartition("-")[2]
        try:
            return typed and phones.normalise(typed, country)
        except ValueError as error:
            raise forms.ValidationError(str(error)) from error

    def groups(self) -> dict[str, list[forms.BoundField]]:
        return {heading: [self[name] for name in names] for heading, names in GROUPS.items()}


class RetentionForm(forms.Form):
    voiceprint_days = forms.IntegerField(
        label="Days to keep a voiceprint", min_value=1, help_text="Counted from its last use."
    )
    evidence_days = forms.IntegerField(
        label="Days to keep evidence",
        min_value=1,
        required=False,
        help_text="Counted from the day that the document ended. Leave empty to keep it for good.",
    )


def settings(request: StaffRequest) -> HttpResponse:
    before = request.member.organisation
    form = bind(SettingsForm, request, instance=Organisation.objects.get(pk=before.pk))
    if form.is_valid():
        after = {name: value for name, value in form.cleaned_data.items() if value != getattr(before, name)}
        if after:
            with transaction.atomic():
                # Only these columns: saving the whole row would turn its count of events back.
                form.instance.save(update_fields=list(after))
                was = {name: getattr(before, name) for name in after}
                audit.record(EventKind.SETTINGS_CHANGED, before, before=was, after=after, by=request.by)
        if form.instance.require_second_auditor and not staff.has_two_independent_auditors(before):
            messages.warning(
                request, f"No two of your auditors are independent yet. {review_queue.HOW_TO_VOUCH}"
            )
        if after.get("require_second_auditor") is False and (
            count := review_queue.count_half_decided(before.pk)
        ):
            messages.info(request, f"Cases that were waiting for a second auditor: {count}. {ONE_SUFFICES}")
        return done(request, "The settings are saved.", reverse("admin:settings"))
    return show(request, "settings", "Settings", form=form, engine=describe_engine())


def periods(request: StaffRequest) -> HttpResponse:
    organisation = request.member.organisation
    form = bind(RetentionForm, request, initial=asdict(retention.periods_of(organisation)))
    context = {}
    if form.is_valid():
        with refusals_shown_on(form):
            chosen = retention.Periods(**form.cleaned_data)
            # A confirmation is for the periods that were previewed, and no others.
            confirmed = request.POST.get("confirmed") == repr(chosen)
            try:
                retention.set_periods(organisation, chosen, by=request.by, confirmed=confirmed)
            except retention.UnconfirmedError as refusal:
                context = {"periods": repr(chosen), **vars(refusal.going)}
                raise
            return done(request, "The periods are saved.", reverse("admin:settings"))
    return show(request, "retention", "Retention", form=form, submit="Save", going=context)


urlpatterns = [
    path("", guarded(settings, Can.MANAGE), name="settings"),
    path("retention/", guarded(periods, Can.MANAGE), name="retention"),
]
