"""Driving a test document to an outcome, through the same services as a real call, check and review."""

from collections.abc import Mapping
from enum import StrEnum
from uuid import UUID, uuid4

import numpy as np
from django.db import transaction
from django.utils import timezone

from partners.messages import outbox
from partners.models import MessageState
from signatures.errors import ConflictError, InvalidError
from signatures.models import (
    Call,
    DocumentState,
    Finding,
    Manner,
    ReviewState,
    Signature,
    SignatureState,
    Step,
    VoiceCheck,
)
from signatures.reviews import decisions, flagging
from signatures.reviews.review_queue import Auditor
from signatures.scripts import (
    ALLOWED_ANSWERS,
    CLOSED_QUESTIONS,
    QUESTIONS,
    RECITALS,
    YES,
    ScriptStep,
    StepKind,
)
from signatures.services import calls, hearings, progress, signing, steps
from signatures.signing_status import SigningStatus
from speech import audio

SIMULATED = "Simulated with a test key."


class Outcome(StrEnum):
    REFERENCE = "reference"
    MATCH = "match"
    MISMATCH = "mismatch"
    INCONCLUSIVE = "inconclusive"
    OPTED_OUT = "opted_out"
    WORDS_DIFFER = "words_differ"
    CONFIRMED = "confirmed"
    REJECTED = "rejected"
    FRAUD = "fraud"
    COOLING_OFF = "cooling_off"
    DECLINED = "declined"
    EXPIRED = "expired"
    DELIVERY_FAILED = "delivery_failed"


_FINDINGS = {
    Outcome.CONFIRMED: Finding.CONFIRM,
    Outcome.REJECTED: Finding.ASK_AGAIN,
    Outcome.FRAUD: Finding.REJECT,
}


@transaction.atomic
def drive(signature_id: UUID, outcome: Outcome, answers: Mapping[str, str], *, by: str) -> None:
    signature = progress.lock_signature(signature_id)
    if not signature.document.is_test:
        raise ConflictError("Only a test document can be simulated.")
    _check_answers(signature, answers)
    if outcome in _FINDINGS:
        if signature.state != SignatureState.SIGNED:
            drive(signature_id, Outcome.MISMATCH, answers, by=by)
        _decide(signature_id, _FINDINGS[outcome], by=by)
        return

    signature.cooling_off_until = None  # a developer need not wait
    signature.save(update_fields=["cooling_off_until"])
    if progress.awaits_phrases(signature):
        raise ConflictError("Supply the phrases that the signer repeats first.")
    if signing.status_of(signature) is not SigningStatus.OPEN:
        raise ConflictError(f"The signature is {signature.state}. Only a pending one can take this outcome.")
    match outcome:
        case Outcome.DECLINED:
            signing.decline(signature_id, reason=SIMULATED)
        case Outcome.EXPIRED:
            signature.document.expires_at = timezone.now()
            signature.document.save(update_fields=["expires_at"])
            progress.finish(signature.document, DocumentState.EXPIRED)
        case Outcome.DELIVERY_FAILED:
            if not (message := signature.messages.filter(state=MessageState.SIMULATED).last()):
                raise ConflictError("This signer has no message that could fail. Give them an address.")
            outbox.settle(message, MessageState.FAILED, SIMULATED)
        case Outcome.COOLING_OFF:
            call_id = _open_call(signature, voiceprint=True)
            while (
                _speak(call_id, Step.STATEMENT, signature.spoken_form, reason="no_speech")
                is SigningStatus.OPEN
            ):
                pass
            _hang_up(call_id, "call_back")
        case Outcome.WORDS_DIFFER:
            _sign(signature, VoiceCheck.MATCH, answers, words_differ=True)
        case _:
            _sign(signature, VoiceCheck(outcome), answers)


def _check_answers(signature: Signature, answers: Mapping[str, str]) -> None:
    kinds = {step.id: step.kind for step in signature.steps if step.id}
    for name, answer in answers.items():
        if name not in kinds:
            raise InvalidError(f"answers.{name}", f"The script's ids are: {', '.join(kinds) or 'none'}.")
        if answer not in (allowed := ALLOWED_ANSWERS.get(kinds[name], (answer,))):
            raise InvalidError(f"answers.{name}", f"A signer can sign only with {' or '.join(allowed)}.")


def _decide(signature_id: UUID, finding: Finding, *, by: str) -> None:
    """Where the organisation needs two auditors, the simulation plays both."""
    signature = Signature.objects.filter(pk=signature_id)
    if not signature.filter(review__in=(ReviewState.NONE_NEEDED, ReviewState.FLAGGED)).exists():
        raise ConflictError("This signature is not waiting for a decision.")
    for name in (by, "a simulated second auditor"):
        seen = decisions.version_of(signature.get())
        if decisions.decide(signature_id, finding, seen=seen, auditor=Auditor(name), note=SIMULATED):
            return


def _sign(
    signature: Signature, check: VoiceCheck, answers: Mapping[str, str], *, words_differ: bool = False
) -> None:
    call_id = _open_call(signature, voiceprint=check != VoiceCheck.OPTED_OUT)
    for step in signature.steps:
        _take(call_id, step, answers.get(step.id, YES))
    _speak(call_id, Step.DIGITS, "one two three four")
    Call.objects.filter(pk=call_id).update(passphrase_matched=signature.needs_passphrase)
    signing.sign(call_id, Manner.SCRIPTED if signature.has_script else Manner.READ)
    _hang_up(call_id, "signed")
    _hear_again(signature, answers, differs=words_differ)
    reasons = [] if check in (VoiceCheck.REFERENCE, VoiceCheck.MATCH) else [SIMULATED]
    flagging.record_voice_check(signature.pk, check, reasons=reasons, details={})


def _take(call_id: UUID, step: ScriptStep, answer: str) -> None:
    if step.kind in RECITALS:
        _speak(call_id, Step.STATEMENT, step.spoken_form, number=step.number)
        return
    is_closed = step.kind in CLOSED_QUESTIONS
    if step.kind in QUESTIONS:
        _speak(call_id, Step.ANSWER if is_closed else Step.OPEN_ANSWER, step.text, number=step.number)
    report = signing.StepReport(step.number, 0, 1, answer if is_closed else "", step.kind == StepKind.KEY)
    signing.complete_step(call_id, report)


def _hear_again(signature: Signature, answers: Mapping[str, str], *, differs: bool) -> None:
    """Nothing was said, so no words are made up."""
    signature.refresh_from_db()
    usual = {StepKind.NAME: signature.signer_name, StepKind.TODAY: timezone.localdate().isoformat()}
    reports: dict[UUID, hearings.HearingReport] = {}
    for taken in steps.taken(signature):
        step, answer = taken.step, answers.get(taken.step.id, usual.get(taken.step.kind, SIMULATED))
        left_out = {"written": step.spoken_form, "said": "", "parts": [0], "start": 0, "end": 1}
        found = [left_out | {"cause": "simulated with a test key"}] if differs and not reports else []
        for attempt in taken.attempts:
            reports[attempt.pk] = hearings.HearingReport(
                "a simulation", [step.spoken_form], [], found, not found, answer
            )
    hearings.record_hearing(signature.pk, reports)


def _open_call(signature: Signature, *, voiceprint: bool) -> UUID:
    call_id = calls.ring(route=signing.SIMULATED_ROUTE, carrier_id=uuid4().hex).pk
    calls.answer(call_id)
    calls.attach(call_id, signature.pk)
    calls.note_consent(call_id, consents={"recording": True, "signing": True, "voiceprint": voiceprint})
    return call_id


def _speak(call_id: UUID, step: Step, asked: str, reason: str = "accepted", number: int = 1) -> SigningStatus:
    report = signing.AttemptReport(
        step, asked, reason == "accepted", reason, [], [], 0, 0, script_step=number
    )
    return signing.keep_attempt(call_id, report, audio.silence(1))


def _hang_up(call_id: UUID, outcome: str) -> None:
    calls.keep_recording(call_id, np.column_stack([audio.silence(1)] * 2), timeline=[])
    calls.end(call_id, outcome)
