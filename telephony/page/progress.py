"""Where a signature stands, in words for its signer. The voice check's result is never among them."""

import math
from dataclasses import dataclass
from enum import StrEnum

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from compliance.engine.verdict import Reason
from signatures.models import Call, DocumentState, Signature, SignatureState, Step
from signatures.services.calls import lost_calls
from signatures.services.signing import TRIES, is_locked, status_of
from signatures.signing_status import SigningStatus
from telephony.models import CallRequest, RequestState
from telephony.models.call_requests import UNDER_WAY
from telephony.outcomes import CallOutcome


class Phase(StrEnum):
    """Each phase has a page of its own."""

    WAITING = "waiting"
    OPEN = "open"
    SIGNED = "signed"
    COMPLETED = "completed"
    CLOSED = "closed"


@dataclass(frozen=True)
class Progress:
    phase: Phase
    message: str
    live: bool = False  # it may change within seconds


def progress_of(signature: Signature) -> Progress:
    document, status = signature.document, status_of(signature)
    if reason := _why_closed(signature):
        return Progress(Phase.CLOSED, reason)
    if document.state == DocumentState.COMPLETED:
        return Progress(Phase.COMPLETED, _("The document is signed and sealed."))
    if status is SigningStatus.ALREADY_SIGNED:
        return Progress(Phase.SIGNED, _("Thank you. Your signature has been recorded."))
    if signature.state == SignatureState.WAITING:
        return Progress(
            Phase.WAITING, _("Someone else signs before you. This page will change on your turn.")
        )
    if status is SigningStatus.CLOSED:  # the phrases to repeat have not been supplied
        return Progress(
            Phase.WAITING, _("The sender is still preparing this. This page will change when it is ready.")
        )
    if status is SigningStatus.COOLING_OFF:
        return Progress(Phase.OPEN, _cooling_off(signature))
    # What went to an earlier code or number may have gone to someone else.
    call = signature.calls.filter(code_digest=signature.code_digest).last()
    request = signature.call_requests.filter(number=signature.signer.phone).last()
    if call and call.ended_at is None and not lost_calls().filter(pk=call.pk).exists():
        return Progress(Phase.OPEN, _in_call(call), live=True)
    if request and (call is None or call.created_at <= request.created_at or _went_unheard(call, request)):
        return Progress(Phase.OPEN, _after_request(request), live=request.state in UNDER_WAY)
    if call:
        return Progress(Phase.OPEN, _after_call(call))
    return Progress(Phase.OPEN, _("Ready for your signature."))


def _went_unheard(call: Call, request: CallRequest) -> bool:
    return request.call_id == call.pk and request.state == RequestState.VOICEMAIL


def _why_closed(signature: Signature) -> str:
    if signature.state == SignatureState.DECLINED:
        return _("You have declined this document. Nothing has been signed.")
    if not signature.document.file:
        return _("This document is no longer kept. Please contact the sender.")
    if signature.state == SignatureState.SUPERSEDED:
        return _since_superseded(signature)
    match signature.document.state:
        case DocumentState.VOIDED:
            return _("The sender has withdrawn this document.")
        case DocumentState.DECLINED:
            return _("Another signer has declined this document.")
    if signature.state == SignatureState.PENDING and is_locked(signature):
        return _("The wrong digits were keyed too often. Please ask the sender for a new code.")
    overdue = signature.state == SignatureState.PENDING and signature.document.expires_at <= timezone.now()
    if overdue or signature.document.state == DocumentState.EXPIRED:
        return _("The time for signing this document has passed. Please contact the sender.")
    return ""


def _since_superseded(signature: Signature) -> str:
    """The old link leads to neither the new one nor the copy, since an impostor may hold it."""
    latest = signature.document.signatures.filter(signer=signature.signer_id).get(successor=None)
    if reason := _why_closed(latest):
        return reason
    if latest.state == SignatureState.SIGNED:
        return _("This signature has since been given again. The sender’s newer link shows where it stands.")
    return _("This signature has to be given again, with a new link from the sender.")


def _cooling_off(signature: Signature) -> str:
    assert signature.cooling_off_until
    minutes = math.ceil((signature.cooling_off_until - timezone.now()).total_seconds() / 60)
    if signature.wrong_secrets == TRIES:
        return (
            ngettext(
                "There have been too many tries. You can try again in %d minute.",
                "There have been too many tries. You can try again in %d minutes.",
                minutes,
            )
            % minutes
        )
    return (
        ngettext(
            "We could not check your words. You can try again in %d minute.",
            "We could not check your words. You can try again in %d minutes.",
            minutes,
        )
        % minutes
    )


def _in_call(call: Call) -> str:
    if not call.consents:
        return _("You are connected. Listen to the notice, and answer with the keypad.")
    if call.signature and call.signature.has_script:
        return _("Listen, and answer when you are asked.")
    if (attempt := call.attempts.last()) is None:
        return _("When you are asked, say your statement.")
    if attempt.accepted:
        return _("We heard you. Follow the last steps in the call.")
    if (attempt.step, attempt.reason) == (Step.STATEMENT, Reason.TOO_FEW_WORDS):
        return _("That did not match your statement. Listen, and try again.")
    if attempt.step == Step.STATEMENT:
        return _("We missed some of your statement. Listen, and try again.")
    return _("We did not catch that. Listen, and try again.")


def _after_call(call: Call) -> str:
    match call.outcome:
        case CallOutcome.NO_SPEECH:
            return _("We heard no speech, and nothing was signed. Check that your microphone is not muted.")
        case CallOutcome.CANNOT_SPEAK:
            return _(
                "Nothing was signed. This needs a voice, so please ask the sender for another way to sign."
            )
    return _("The call ended, and nothing was signed. You can try again.")


def _after_request(request: CallRequest) -> str:
    if request.state in UNDER_WAY:
        return _("We are ringing you now.")
    match request.state:
        case RequestState.BUSY:
            return _("We rang, but your line was busy.")
        case RequestState.NO_ANSWER:
            return _("We rang, but nobody answered.")
        case RequestState.VOICEMAIL:
            return _("We rang, but no key was pressed. We may have reached voicemail.")
    return _("We could not ring you. Please choose another way to sign.")
