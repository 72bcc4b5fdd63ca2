"""A call request's life in the record. Once it is settled, nothing that arrives later changes it."""

from collections.abc import Collection
from datetime import timedelta
from uuid import UUID

from django.db import IntegrityError, transaction
from django.utils import timezone

from signatures.background import jobs
from signatures.models import Call, EventKind, Signature
from signatures.services import calls
from signatures.services.origin import PLACED
from signatures.services.progress import lock_signature
from signatures.services.signing import status_of
from signatures.signing_status import SigningStatus
from signatures.trail import audit
from telephony.call_me import limits
from telephony.call_me.limits import CannotRingError, Obstacle
from telephony.models import CallRequest, RequestState
from telephony.models.call_requests import UNDER_WAY
from telephony.outcomes import CallOutcome

DIAL = "dial_signer"
TIME_TO_HANG_UP = timedelta(seconds=15)
STALE_AFTER = timedelta(minutes=5)  # well past the longest ringing
AWAITING_THE_CARRIER = (RequestState.DIALLING, RequestState.UNKNOWN)


@transaction.atomic
def request_call(
    signature_id: UUID, code_digest: str | None = None, *, by: str, wait: timedelta = timedelta()
) -> CallRequest:
    """Queue a call to the signer's number on file. Raises CannotRingError."""
    signature = calls.lock_with_code(signature_id, code_digest)
    limits.check_signer(signature)
    request = CallRequest(
        organisation_id=signature.organisation_id, signature=signature, number=signature.signer.phone
    )
    if signature.document.is_test:
        request.state, request.detail = RequestState.CANCELLED, "A test document rings nobody."
        request.save()
    else:
        limits.check_hours(request.number, timezone.now())
        limits.check_rates(signature)
        _queue(request, wait)
    audit.record(EventKind.CALL_REQUESTED, signature, request=request.pk, by=by)
    return request


def request_callback(call_id: UUID) -> bool:
    """For a signer who is still on the line. False if they cannot be rung now."""
    came_with = Call.objects.values_list("signature", "code_digest").get(pk=call_id)
    try:
        request = request_call(*came_with, by="the signer, by their code", wait=TIME_TO_HANG_UP)
    except CannotRingError as error:
        return error.obstacle is Obstacle.UNDER_WAY
    return request.state == RequestState.QUEUED


def _queue(request: CallRequest, wait: timedelta) -> None:
    try:
        request.save()
    except IntegrityError:
        raise CannotRingError(Obstacle.UNDER_WAY, "This number is already being rung.") from None
    jobs.enqueue(DIAL, request.pk, wait=wait)


def is_outdated(request: CallRequest) -> bool:
    """Whether the number has changed since the request, or the link by which it may have been made."""
    signature = request.signature
    replaced = signature.events.filter(kind=EventKind.SIGNATURE_CODE_REPLACED, at__gt=request.created_at)
    return signature.signer.phone != request.number or replaced.exists()


@transaction.atomic
def connect(request_id: UUID, carrier_id: str) -> Call | None:
    """The call on which someone has picked up, if they may still sign. Asking again gives the same call."""
    if (locked := _lock(request_id)) is None:
        return None
    request, signature = locked
    if request.state in AWAITING_THE_CARRIER:
        request.state, request.detail = RequestState.ANSWERED, ""
        if status_of(signature) is SigningStatus.OPEN and not is_outdated(request):
            request.call = calls.ring(route=PLACED, carrier_id=carrier_id, caller=request.number)
            calls.attach(request.call.pk, signature.pk)
        else:
            request.detail = "The signature, its code or the signer's number changed while the phone rang."
        request.save()
    return request.call


@transaction.atomic
def settle(
    request_id: UUID,
    state: RequestState,
    detail: str = "",
    *,
    only_from: Collection[RequestState] = AWAITING_THE_CARRIER,
) -> None:
    """Record that nobody was reached."""
    if (locked := _lock(request_id)) is None:
        return
    request, signature = locked
    if request.state in only_from:
        request.state, request.detail = state, detail[:200]
        request.save()
        audit.record(EventKind.CALL_UNANSWERED, signature, request=request.pk, outcome=state)


def note_no_key(call_id: UUID) -> None:
    """The call was asked for a key and gave none. If Sayso placed it, it has probably reached voicemail."""
    if request_id := CallRequest.objects.filter(call=call_id).values_list("pk", flat=True).first():
        settle(request_id, RequestState.VOICEMAIL, "No key was pressed.", only_from=[RequestState.ANSWERED])


def end_if_never_streamed(request_id: UUID) -> None:
    """Someone picked up and was gone before the stream opened, so no line is left to end their call."""
    unheld = CallRequest.objects.filter(pk=request_id, call__answered_at=None)
    if call_id := unheld.values_list("call", flat=True).first():
        calls.end(call_id, CallOutcome.HUNG_UP)


def settle_stale_requests() -> None:
    """Nobody expects a call that they asked for long ago, and the carrier may never say how one ended."""
    stale = CallRequest.objects.filter(state__in=UNDER_WAY, created_at__lt=timezone.now() - STALE_AFTER)
    for request in stale[:100]:
        if request.state == RequestState.QUEUED:
            reason = "The call could not be placed in time."
            settle(request.pk, RequestState.CANCELLED, reason, only_from=[RequestState.QUEUED])
        else:
            reason = "The carrier did not say how the call ended."
            settle(request.pk, RequestState.UNKNOWN, reason, only_from=[RequestState.DIALLING])


def _lock(request_id: UUID) -> tuple[CallRequest, Signature] | None:
    """None if the request has been erased."""
    row = CallRequest.objects.filter(pk=request_id)
    if (signature_id := row.values_list("signature", flat=True).first()) is None:
        return None
    signature = lock_signature(signature_id)
    return row.select_for_update().get(), signature
