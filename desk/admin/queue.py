from typing import Any

from django.contrib import admin, messages
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html

from desk.admin.base import BUTTON, OwnedAdmin, page
from desk.gate import StaffRequest
from desk.models import Case
from desk.roles import Can
from desk.site import site
from desk.templatetags.desk import age, badge, titled
from signatures.models import Proposal, VoiceCheck
from signatures.services import cases

SIGNATURE_SEARCH = ("signer_name", "document__title", "=signer__external_id")
_SKIPPED = "skipped_cases"


class UrgencyFilter(admin.SimpleListFilter):
    title = parameter_name = "urgency"

    def lookups(self, request: Any, model_admin: Any) -> list[tuple[str, str]]:
        return [(each.name.lower(), each.label) for each in cases.Urgency]

    def queryset(self, request: Any, queryset: QuerySet[Any]) -> QuerySet[Any]:
        chosen = cases.Urgency.__members__.get((self.value() or "").upper())
        return queryset if chosen is None else queryset.filter(urgency=chosen)


def open_next_case(request: StaffRequest) -> HttpResponse:
    member, skipped = request.member, request.session.get(_SKIPPED, [])
    if taken := cases.take_next(member.organisation_id, auditor=str(member), skipping=skipped):
        return redirect("admin:signatures_show", taken)
    request.session.pop(_SKIPPED, None)
    messages.info(
        request, "Only cases that you skipped are left." if skipped else "No case is waiting for you."
    )
    return redirect("admin:queue")


@admin.register(Case, site=site)
class QueueAdmin(OwnedAdmin):
    slug, title = "queue", "Review queue"
    when_empty = "No signature is waiting for an auditor."
    list_template = "desk/queue.html"
    list_display = ("case", "how_urgent", "why", "waited", "who")
    list_filter = (UrgencyFilter, "voice_check")
    list_select_related = ("document",)
    search_fields = SIGNATURE_SEARCH
    search_help_text = "Signer, document or partner's id"

    def get_queryset(self, request: StaffRequest) -> QuerySet[Any]:
        proposed = Exists(Proposal.objects.filter(signature=OuterRef("pk")))
        return cases.waiting(request.member.organisation_id).annotate(proposed=proposed)

    def list_context(self, request: StaffRequest) -> dict[str, Any]:
        return {"queue": cases.count_waiting(request.member.organisation_id)}

    def url_of(self, row: Case) -> str:
        return reverse("admin:signatures_show", args=[row.pk])

    @page("next/", Can.DECIDE, BUTTON)
    def next(self, request: StaffRequest) -> HttpResponse:
        return open_next_case(request)

    @page("<uuid:row>/skip/", Can.DECIDE, BUTTON)
    def skip(self, request: StaffRequest, case: Case) -> HttpResponse:
        request.session[_SKIPPED] = [*request.session.get(_SKIPPED, [])[-200:], str(case.pk)]
        return open_next_case(request)

    @page("<uuid:row>/take/", Can.DECIDE, BUTTON)
    def take(self, request: StaffRequest, case: Case) -> HttpResponse:
        """The case page asks for this when an auditor starts to listen."""
        cases.take(case.pk, auditor=request.by)
        return HttpResponse(status=204)

    def case(self, case: Case) -> str:
        return titled(case.signer_name, case.document.title)

    @admin.display(description="urgency")
    def how_urgent(self, case: Any) -> str:
        urgency = cases.Urgency(case.urgency)
        return badge(urgency.name, urgency.label)

    def why(self, case: Case) -> str:
        return format_html('<span class="clamped">{}</span>', " ".join(case.flag_reasons))

    def waited(self, case: Case) -> str:
        return age(case.flagged_at or timezone.now())

    @admin.display(description="with")
    def who(self, case: Any) -> str:
        if case.voice_check == VoiceCheck.QUEUED:
            return "The voice check"
        return cases.holder(case) or ("Needs another auditor" if case.proposed else "Nobody yet")
