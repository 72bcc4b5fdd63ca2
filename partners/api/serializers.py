"""Gathering what an answer says about documents and signatures, with one query for each table.

Django's prefetching and django-ninja's resolvers would do the same, at twice the cost for a page.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db.models import F, Model, QuerySet

from partners.api.access import PartnerRequest
from partners.documents import language_checks, script_checks
from partners.models import Message, Scope
from signatures import access_codes, links
from signatures.models import (
    Document,
    DocumentState,
    EvidenceFile,
    Organisation,
    Review,
    ReviewState,
    Signature,
    SignatureState,
)
from signatures.models.signatures import UNSIGNED
from signatures.reviews.later_findings import later_findings
from signatures.services.documents import reasons_for_ending
from telephony.numbers import numbers_of
from telephony.packs.availability import CallLanguages

Shown = dict[str, Any]

_SIGNATURES = Signature.objects.select_related("signer").annotate(
    speaker=F("signed_in__speaker"), consents=F("signed_in__consents")
)


def documents(request: PartnerRequest, rows: Sequence[Document]) -> list[Shown]:
    signatures, reasons = defaultdict(list), reasons_for_ending(rows)
    for each in _signatures(request, _SIGNATURES.filter(document__in=[row.pk for row in rows]), reasons):
        signatures[each["document_id"]].append(each)
    completed = [row.pk for row in rows if row.state == DocumentState.COMPLETED]
    evidence = _grouped(EvidenceFile, "document_id", completed)
    findings = later_findings(completed) if completed else {}
    return [
        vars(row)
        | {
            "external_id": row.external_id or None,
            "reason": reasons.get(row.pk),
            "later_finding": findings.get(row.pk) or None,
            "signatures": signatures[row.pk],
            "warnings": [
                {"field": f"signers.{each['position']}", "detail": warning}
                for each in signatures[row.pk]
                for warning in each["warnings"]
            ],
            "evidence": evidence[row.pk],
        }
        for row in rows
    ]


def document(request: PartnerRequest, row: Document) -> Shown:
    return documents(request, [row])[0]


def signature(request: PartnerRequest, row: Signature) -> Shown:
    """The signature as it now is, with its calls and attempts."""
    [shown] = _signatures(request, _SIGNATURES.filter(pk=row.pk), reasons_for_ending([row.document]))
    calls, attempts = row.calls.select_related("recording"), row.attempts.select_related("recording")
    return shown | {"calls": list(calls), "attempts": list(attempts)}


def _warnings(row: Signature, organisation: Organisation, available: CallLanguages) -> list[str]:
    return [
        *script_checks.warnings(row.steps, organisation),
        *script_checks.voice_warnings(row),
        *available.warnings(row.signer.language),
        *language_checks.warnings(row, organisation.locale),
    ]


def _signatures(request: PartnerRequest, found: QuerySet[Any], reasons: dict[UUID, str]) -> list[Shown]:
    rows = list(found)
    messages = _grouped(Message, "signature_id", [row.pk for row in rows])
    decisions = _grouped(
        Review, "signature_id", [row.pk for row in rows if row.review != ReviewState.NONE_NEEDED]
    )
    available = CallLanguages(request.auth.organisation_id)
    number_in = numbers_of(request.auth.organisation_id)
    # Whoever has a code or a link can sign with it, so a key that only reads is shown neither.
    may_invite = Scope.WRITE_DOCUMENTS in request.auth.scopes
    return [
        vars(row)
        | {
            "signer": vars(row.signer)
            | {"name": row.signer_name, "phone": row.signer.phone or None, "email": row.signer.email or None},
            "decline_reason": reasons.get(row.document_id) if row.state == SignatureState.DECLINED else None,
            "script": [step.published for step in row.steps],
            "warnings": _warnings(row, request.auth.organisation, available) if row.state in UNSIGNED else [],
            "require_passphrase": row.needs_passphrase,
            "require_callback": row.needs_callback,
            "repeat_after_me": row.by_repetition,
            "access_code": access_codes.reveal(row) if may_invite else None,
            "link": links.url_for(row) if may_invite else None,
            "number_to_call": number_in(row.signer.language) or None,
            "messages": messages[row.pk],
            "manner": row.manner or None,
            "second_hearing": row.second_hearing or None,
            "voice_check": row.voice_details | {"outcome": row.voice_check} if row.voice_check else None,
            "review": _review("state", row.review)
            | {
                "reasons": row.flag_reasons,
                "decisions": [each | _review("decision", each["decision"]) for each in decisions[row.pk]],
            },
            "stands": row.stands,
        }
        for row in rows
    ]


def _review(name: str, state: str) -> Shown:
    return {name: ReviewState(state).published.value, "fraud": state == ReviewState.REJECTED}


def _grouped(model: type[Model], key: str, ids: list[UUID]) -> defaultdict[UUID, list[Shown]]:
    groups = defaultdict(list)
    for row in model._default_manager.filter(**{f"{key}__in": ids}).values() if ids else ():
        groups[row[key]].append(row)
    return groups
