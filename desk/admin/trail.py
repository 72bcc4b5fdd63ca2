from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpResponse
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import Truncator

from desk.admin.base import page
from desk.admin.exports import Exportable
from desk.gate import StaffRequest
from desk.roles import Can
from desk.site import site
from desk.templatetags.desk import actor, happening, moment, words
from signatures.models import AuditEvent, EventKind

_NOT_WORTH_A_GLANCE = {
    "by",
    "auditor",
    "signature",
    "call",
    "attempt",
    "timeline",
    "details",
    "notice",
    "played",
}


class KindFilter(admin.SimpleListFilter):
    title = parameter_name = "kind"

    def lookups(self, request: Any, model_admin: Any) -> list[tuple[str, str]]:
        return [(kind, words(kind)) for kind in sorted(EventKind.values)]

    def queryset(self, request: Any, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(kind=self.value()) if self.value() else queryset


@admin.register(AuditEvent, site=site)
class TrailAdmin(Exportable):
    slug, title, needs = "trail", "Audit trail", Can.MANAGE
    when_empty = "Nothing has happened yet."
    ordering = ("-pk",)
    list_display = ("event", "when", "who", "document_concerned", "details")
    list_prefetch = ("document",)
    list_filter = (KindFilter,)
    exported = ("at", "kind", "document_id", "signature_id", "payload", "chain", "sequence", "digest")

    @page("export.csv", Can.MANAGE)
    def export(self, request: StaffRequest) -> HttpResponse:
        return super().export(request)

    def event(self, event: AuditEvent) -> str:
        return happening(event)

    def when(self, event: AuditEvent) -> str:
        return format_html('<span class="unbroken">{}</span>', moment(event.at))

    def who(self, event: AuditEvent) -> str:
        return actor(event)

    @admin.display(description="document")
    def document_concerned(self, event: AuditEvent) -> str:
        if not event.document:
            return ""
        return format_html(
            '<a href="{}">{}</a>', reverse("admin:documents_show", args=[event.document_id]), event.document
        )

    def details(self, event: AuditEvent) -> str:
        if event.payload is None:
            return "Erased"
        if event.kind in (EventKind.SIGNATURE_PROPOSED, EventKind.VOICE_PROPOSED):
            return ""  # the second auditor may be reading
        shown = (
            f"{words(name)}: {_in_words(value)}"
            for name, value in event.payload.items()
            if name not in _NOT_WORTH_A_GLANCE and "sha256" not in name and _says_something(name, value)
        )
        return Truncator("; ".join(shown)).chars(240)


def _says_something(name: str, value: object) -> bool:
    return value not in (None, "", [], {}) and (name, value) != ("is_test", False)


def _in_words(value: object) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case list():
            return ", ".join(map(_in_words, value))
        case dict():
            return ", ".join(f"{words(name)} {_in_words(each)}" for name, each in value.items())
    return str(value)
