"""A voice request's life: asked for by a partner, answered in a call, or else cancelled or expired."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from signatures import access_codes
from signatures.background import schedule
from signatures.errors import ConflictError, InvalidError
from signatures.models import Call, EventKind, Signer
from signatures.storage import vault
from signatures.trail import audit
from verification.voice_requests import enrolments
from verification.voice_requests.models import Kind, Purpose, Result, VoiceRequest

TRIES = 3
MAX_PASSPHRASES = 5  # for each signer
FIRST_NAME = "main"

_ENDINGS = {
    Purpose.ENROL: EventKind.VOICE_ENROLLED,
    Purpose.CHECK: EventKind.VOICE_CHECKED,
    Purpose.IDENTIFY: EventKind.VOICE_IDENTIFIED,
}


@transaction.atomic
def create(request: VoiceRequest, *, by: str, life: timedelta) -> VoiceRequest:
    """Save a new request, with an access code."""
    if request.organisation.keep_no_voiceprints:
        raise ConflictError("This organisation keeps no voiceprints, so it cannot enrol or check a voice.")
    if request.name and request.kind != Kind.PASSPHRASE:
        raise InvalidError("name", "Only passphrases have names. A signer has one set of words.")
    if request.replaces and request.purpose != Purpose.ENROL:
        raise InvalidError("replace", "Only an enrolment can replace one.")
    if request.purpose == Purpose.ENROL:
        request.name = request.name or (FIRST_NAME if request.kind == Kind.PASSPHRASE else "")
        require_room(request)
    elif request.purpose == Purpose.CHECK:
        assert request.signer
        _require_usable(request.signer, request.kind, request.name)
    request.expires_at = timezone.now() + life
    while not request.code_digest or VoiceRequest.objects.filter(code_digest=request.code_digest).exists():
        access_codes.issue(request)
    request.save()
    record(EventKind.VOICE_REQUESTED, request, replaces=request.replaces, by=by)
    return request


def require_room(request: VoiceRequest) -> None:
    """Asked again when the call ends, since another request may have enrolled meanwhile."""
    assert request.signer_id
    if enrolments.of(request.signer_id, request.kind, request.name).exists():
        if not request.replaces:
            raise ConflictError("The signer has already enrolled this. To enrol it again, set `replace`.")
    elif enrolments.of(request.signer_id, request.kind).count() >= MAX_PASSPHRASES:
        raise ConflictError(f"A signer can have {MAX_PASSPHRASES} passphrases. Delete one first.")


def _require_usable(signer: Signer, kind: str, name: str) -> None:
    if not (enrolled := list(enrolments.of(signer.pk, kind, name).only("failures"))):
        raise ConflictError("The signer has not enrolled this, so there is nothing to check against.")
    if all(enrolment.locked for enrolment in enrolled):
        raise ConflictError(
            "Too many tries have failed. Unlock the enrolment, or have the signer enrol again."
        )


def find(code: str) -> VoiceRequest | None:
    return VoiceRequest.objects.filter(code_digest=vault.keyed_digest(code)).first()


def open_requests() -> QuerySet[VoiceRequest]:
    return VoiceRequest.objects.filter(result=Result.PENDING, expires_at__gt=timezone.now())


def lock_open(request_id: UUID) -> VoiceRequest | None:
    """The request, locked until the transaction ends, if it can still be answered."""
    row = open_requests().filter(pk=request_id)
    return row.first() if row.update(tries=F("tries")) else None


@transaction.atomic
def note_consent(request_id: UUID, call_id: UUID, *, agreed: bool, **evidence: Any) -> None:
    if request := lock_open(request_id):
        if agreed:
            request.consented_at = timezone.now()
            request.save()
        route = Call.objects.values_list("route", flat=True).get(pk=call_id)
        record(EventKind.VOICE_CONSENTED, request, call=call_id, route=route, agreed=agreed, **evidence)


def finish(request: VoiceRequest, result: Result, **details: Any) -> Result:
    """End a locked request."""
    request.result, request.finished_at, request.encrypted_code = result, timezone.now(), b""
    request.save()
    unanswered = result in (Result.CANCELLED, Result.EXPIRED)
    kind = EventKind.VOICE_REQUEST_CLOSED if unanswered else _ENDINGS[Purpose(request.purpose)]
    record(kind, request, outcome=result, **details)
    return result


@transaction.atomic
def cancel(request_id: UUID, *, by: str) -> None:
    if (request := lock_open(request_id)) is None:
        raise ConflictError("The request has already ended.")
    finish(request, Result.CANCELLED, by=by)


def expire_overdue() -> bool:
    return schedule.process_batch(_overdue(), _expire)


@transaction.atomic
def _expire(request_id: UUID) -> None:
    if (row := _overdue().filter(pk=request_id)).update(tries=F("tries")):
        finish(row.get(), Result.EXPIRED)


def _overdue() -> QuerySet[VoiceRequest]:
    return VoiceRequest.objects.filter(result=Result.PENDING, expires_at__lte=timezone.now())


def record(kind: EventKind, request: VoiceRequest, **details: Any) -> None:
    audit.record(
        kind,
        request.organisation,
        voice_request=request.pk,
        purpose=request.purpose,
        kind=request.kind,
        signer_id=request.signer_id,
        is_test=request.is_test,
        **details,
    )
