from datetime import datetime
from typing import Any
from uuid import UUID, uuid4

from django import template
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import dateformat, timezone
from django.utils.html import format_html
from django.utils.timesince import timesince

from desk.accounts.access import Stage, stage_of
from desk.accounts.roles import Can
from desk.site import site
from desk.ui.idempotency import FIELD
from desk.ui.navigation import may_open, menu_for, way_back
from signatures.background import quarantine
from signatures.models import AuditEvent, EventKind, Signature
from signatures.models.signatures import UNSIGNED
from signatures.reviews.later_findings import LaterFinding
from signatures.services.origin import attestation_of

register = template.Library()
register.filter("attestation", attestation_of)

_COLOURS = {
    "success": (
        "signed",
        "match",
        "confirmed",
        "completed",
        "active",
        "delivered",
        "sent",
        "enrolled",
        "identified",
    ),
    "warning": (
        *("flagged", "inconclusive", "in_review", "opted_out", "ending", "unknown", "NEEDS_A_PERSON"),
        *("unconfirmed", "in_doubt", "watchlisted"),
    ),
    "danger": (
        *("mismatch", "rejected", "fraud", "declined", "failed", "failing", "locked"),
        *("OVERDUE", "OTHER_VOICE"),
    ),
    "info": ("open", "pending", "reference", "queued", "ready", "sending", "voiding", "SAMPLE"),
}


@register.simple_tag(takes_context=True)
def frame(context: dict[str, Any]) -> dict[str, Any]:
    """What surrounds every page."""
    request = context["request"]
    member = request.member if stage_of(request) is Stage.MEMBER else None
    menu = menu_for(member, request.path) if member else {}
    held_back = quarantine.NOTICE if member and quarantine.backed_up_at() else ""
    colours = site._get_colors("COLORS", request)
    return {"colours": colours, "member": member, "menu": menu, "held_back": held_back}


@register.simple_tag(takes_context=True)
def back_button(context: dict[str, Any]) -> str:
    request = context["request"]
    if stage_of(request) is not Stage.MEMBER:
        return ""
    url = way_back(request, request.member, row_is_gone=context.get("status") == 404)
    return format_html('<a class="button primary" href="{}">Go back</a>', url)


@register.simple_tag(takes_context=True)
def once(context: dict[str, Any]) -> str:
    """The token that makes a form act once. A form that is shown again with its errors keeps it."""
    kept = context["request"].POST.get(FIELD) if "form" in context else None
    return format_html('<input type="hidden" name="{}" value="{}">', FIELD, kept or uuid4().hex)


@register.filter
def can(request: Any, ability: str) -> bool:
    return request.member.can(Can(ability))


@register.simple_tag(takes_context=True)
def link(context: dict[str, Any], label: str, name: str, *arguments: Any, style: str = "button") -> str:
    """A link to a page, for those who may open it."""
    url = reverse(f"admin:{name}", args=arguments)
    if not may_open(context["request"].member, url):
        return ""
    return format_html('<a class="{}" href="{}">{}</a>', style, url, label)


@register.inclusion_tag("desk/parts/button.html", takes_context=True)
def button(context: dict[str, Any], label: str, name: str, *arguments: Any, style: str = "button") -> Any:
    """A button that posts to a page, for those who may."""
    url = reverse(f"admin:{name}", args=arguments)
    return {"label": label, "url": url, "style": style, "allowed": may_open(context["request"].member, url)}


@register.simple_tag
def badge(value: str, text: str = "") -> str:
    if not value:
        return "–"
    colour = next((colour for colour, values in _COLOURS.items() if value in values), "")
    return render_to_string(
        "unfold/helpers/label.html", {"text": text or value.replace("_", " "), "type": colour}
    )


@register.simple_tag
def finding_badge(finding: str) -> str:
    return badge(finding, LaterFinding(finding).label)


def titled(title: object, detail: object) -> str:
    """A list's first cell."""
    return format_html("<span>{}<small>{}</small></span>", title, detail)


@register.filter
def moment(at: datetime | None) -> str:
    return dateformat.format(timezone.localtime(at), "j M Y, H:i") if at else "–"


@register.filter
def age(since: datetime) -> str:
    return timesince(since, depth=1)


@register.filter
def words(name: str) -> str:
    return str(name).replace("_", " ").replace(".", " ")


@register.simple_tag
def clip(signature_id: UUID, span: Any, recording_id: UUID | None = None) -> str:
    """Part of a recording, as a media fragment URL."""
    url = reverse("admin:signatures_sound", args=[signature_id, recording_id or span.recording])
    return f"{url}#t={span.start:.2f},{span.end:.2f}"


@register.filter
def sequel(superseded: Signature) -> str:
    """What has become of the request to sign again."""
    again = superseded.successor
    if again.signed_at:
        return f"Signed again on {moment(again.signed_at)}."
    if again.state in UNSIGNED:
        return "Asked to sign again, and has not yet."
    return "Asked to sign again, but the document ended first."


@register.filter
def event_label(event: AuditEvent) -> str:
    details = event.payload or {}
    if event.kind == EventKind.FILE_FETCHED and details:
        return "Recording played" if details.get("played") else f"Fetched: {details.get('file', 'a file')}"
    if event.kind == EventKind.SIGNATURE_REJECTED and details.get("fraud") is False:
        return "Signature not confirmed"
    return EventKind(event.kind).label.capitalize()


@register.filter
def actor(event: AuditEvent) -> str:
    details = event.payload or {}
    return details.get("by") or details.get("auditor") or ""


@register.filter
def pairs(mapping: dict[str, Any]) -> list[tuple[str, Any]]:
    """`.items` in a template would find a key of that name, and a PDF's field can have it."""
    return list(mapping.items())
