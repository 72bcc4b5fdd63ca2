"""What a caller does to a signature: attempts, the steps of a script, signing and declining."""

import math
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from signatures import known_secrets
from signatures.errors import ConflictError
from signatures.models import (
    Attempt,
    Call,
    CompletedStep,
    DocumentState,
    EventKind,
    HearingOutcome,
    Manner,
    Signature,
    SignatureState,
    Step,
    VoiceCheck,
)
from signatures.models.calls import ANSWERS, FRESH, PHRASES
from signatures.reviews import flagging
from signatures.scripts import RECITALS, StepKind
from signatures.services import preconditions, steps
from signatures.services.calls import lock_signature_of, lock_with_code, recording_of
from signatures.services.progress import awaits_phrases, finish
from signatures.signing_status import SigningStatus
from signatures.trail import audit
from speech import audio, transcript

TRIES = 3
SECRET_TRIES = 2 * TRIES  # in all calls together, until the sender gives a new code
SIMULATED_ROUTE = "test"
WORDS_IN_A_PHRASE = 8
COOL_OFF = timedelta(minutes=15)


@dataclass(frozen=True)
class AttemptReport:
    step: Step
    asked: str
    accepted: bool
    reason: str
    words: list[dict[str, Any]]
    terms: list[dict[str, Any]]
    content_heard: int
    content_total: int
    may_have_objected: bool = False
    scores: dict[str, Any] = field(default_factory=dict)  # of a comparison by sound, for the audit trail
    script_step: int = 1


@dataclass(frozen=True)
class StepReport:
    number: int
    start: float  # seconds into the call's recording
    end: float
    answer: str = ""
    by_key: bool = False
    doubt: str = ""


def status_of(signature: Signature) -> SigningStatus:
    now = timezone.now()
    if signature.state == SignatureState.SIGNED and signature.document.state != DocumentState.VOIDED:
        return SigningStatus.ALREADY_SIGNED
    if signature.state != SignatureState.PENDING or signature.document.expires_at <= now:
        return SigningStatus.CLOSED
    if awaits_phrases(signature) or is_locked(signature):
        return SigningStatus.CLOSED
    if signature.cooling_off_until and signature.cooling_off_until > now:
        return SigningStatus.COOLING_OFF
    return SigningStatus.OPEN


def is_locked(signature: Signature) -> bool:
    return signature.wrong_secrets >= SECRET_TRIES


def keep_attempt(call_id: UUID, report: AttemptReport, samples: audio.Samples) -> SigningStatus:
    """Store a turn of speech, count it if it failed, and say whether the caller may go on."""
    with recording_of(
        call_id, samples, holds_turns=report.step in (Step.REPETITION, Step.POOLED)
    ) as recording:
        signature, owner = lock_signature_of(call_id), recording.organisation_id
        facts = {name: value for name, value in vars(report).items() if name != "scores"}
        if report.step in (*FRESH, Step.POOLED):
            facts["script_step"] = None
        attempt = Attempt.objects.create(
            organisation_id=owner, signature=signature, call_id=call_id, recording=recording, **facts
        )
        audit.record(
            EventKind.SIGNATURE_ATTEMPTED,
            signature,
            call=call_id,
            attempt=attempt.pk,
            step=report.step,
            asked=report.asked,
            matched=attempt.matched,
            reason=report.reason,
            may_have_objected=report.may_have_objected,
            recording_sha256=recording.sha256,
            **report.scores,
            **{"script_step": attempt.script_step} if signature.has_script else {},
        )
        has_failed = not report.accepted and report.step not in (Step.REPETITION, *ANSWERS)
        if has_failed and status_of(signature) is SigningStatus.OPEN:
            _count_failure(signature, report.step)
        return status_of(signature)


def _count_failure(signature: Signature, step: Step) -> None:
    if step in FRESH:
        signature.failed_digits += 1
    else:
        signature.failed_readings += 1
    # Each further phrase is one more chance to stumble, and brings one more try.
    readings_allowed = TRIES + max(0, _pieces_to_say(signature, step) - 1)
    if signature.failed_readings >= readings_allowed or signature.failed_digits >= TRIES:
        signature.failed_readings = signature.failed_digits = 0
        _cool_off(signature)
    signature.save()


def _pieces_to_say(signature: Signature, failed: Step) -> int:
    return preconditions.phrases_of(signature).count() or sum(
        math.ceil(len(step.spoken_form.split()) / WORDS_IN_A_PHRASE)
        if step.kind == StepKind.REPEAT or failed in PHRASES
        else 1
        for step in signature.steps
        if step.kind in RECITALS
    )


def _cool_off(signature: Signature) -> None:
    signature.cooling_off_until = timezone.now() + COOL_OFF
    audit.record(EventKind.SIGNATURE_COOLING_OFF, signature, until=signature.cooling_off_until)


@transaction.atomic
def complete_step(call_id: UUID, report: StepReport) -> SigningStatus:
    """Note that a notice was played to its end or a question answered. Says whether the caller may go on."""
    signature = lock_signature_of(call_id)
    is_simulated = Call.objects.filter(pk=call_id, route=SIMULATED_ROUTE).exists()
    if signature.steps[report.number - 1].kind == StepKind.KEY and not (report.doubt or is_simulated):
        raise ConflictError("Only the right digits complete a key step.")
    _note_completed(signature, call_id, report)
    return status_of(signature)


@transaction.atomic
def try_secret(call_id: UUID, report: StepReport, digits: str) -> tuple[bool, SigningStatus]:
    """Whether the digits complete the key step. With no tries left they are not even compared."""
    signature = lock_signature_of(call_id)
    # A caller who is going on for an auditor is cooling off from their readings.
    if (status := status_of(signature)) not in (SigningStatus.OPEN, SigningStatus.COOLING_OFF):
        return False, status
    if known_secrets.matches(digits, signature.steps[report.number - 1].secret):
        _note_completed(signature, call_id, replace(report, by_key=True))
        return True, status
    signature.wrong_secrets += 1
    audit.record(EventKind.SIGNATURE_WRONG_SECRET, signature, call=call_id, number=report.number)
    if is_locked(signature):
        audit.record(EventKind.SIGNATURE_LOCKED, signature)
    elif signature.wrong_secrets % TRIES == 0:
        _cool_off(signature)
    signature.save()
    return False, status_of(signature)


def _note_completed(signature: Signature, call_id: UUID, report: StepReport) -> None:
    step, facts = signature.steps[report.number - 1], vars(report)
    CompletedStep.objects.create(
        organisation_id=signature.organisation_id, signature=signature, call_id=call_id, **facts
    )
    audit.record(
        EventKind.SIGNATURE_STEP_COMPLETED, signature, call=call_id, step=step.kind, text=step.text, **facts
    )


def sign(call_id: UUID, manner: Manner = Manner.READ) -> SigningStatus:
    """Sign on the strength of this call. Returns SIGNED, or the reason for refusing."""
    call = Call.objects.select_related("signature__document").get(pk=call_id)
    if call.signature and call.signature.has_script and _may_sign(status_of(call.signature), manner):
        _pool(call_id, preconditions.attempts_signed_on(preconditions.require(call, manner), manner))
    return _sign(call_id, manner)


def _may_sign(status: SigningStatus, manner: Manner) -> bool:
    is_last_resort = status is SigningStatus.COOLING_OFF and manner == Manner.SENT_TO_AUDITOR
    return status is SigningStatus.OPEN or is_last_resort


def _pool(call_id: UUID, attempts: list[Attempt]) -> None:
    """A script's turns are too short to carry a voice, so the voice check gets them as one."""
    if attempts:
        samples, words = transcript.joined([steps.speech_of(attempt) for attempt in attempts])
        keep_attempt(
            call_id, AttemptReport(Step.POOLED, "", True, "accepted", words.to_json(), [], 0, 0), samples
        )


@transaction.atomic
def _sign(call_id: UUID, manner: Manner) -> SigningStatus:
    signature = lock_signature_of(call_id)
    if not _may_sign(status := status_of(signature), manner):
        return status
    call = Call.objects.get(pk=call_id)
    taking = preconditions.require(call, manner)
    attempts = preconditions.attempts_signed_on(taking, manner)
    pooled = [turn for turn in taking.turns if turn.step == Step.POOLED]
    signature.answers = {each.step.id: each.answer for each in taking.steps if each.step.id and each.answer}
    signature.state, signature.signed_at = SignatureState.SIGNED, timezone.now()
    signature.signed_in, signature.manner, signature.reading = (
        call,
        manner,
        next(iter(pooled[-1:] or attempts), None),
    )
    signature.encrypted_code, signature.cooling_off_until = b"", None
    signature.voice_check = VoiceCheck.QUEUED
    if heard_again := bool(preconditions.turns_to_hear_again(signature)):
        signature.second_hearing = HearingOutcome.QUEUED
    signature.save()
    audit.record(
        EventKind.SIGNATURE_SIGNED,
        signature,
        call=call_id,
        manner=manner,
        speaker=call.speaker,
        document_sha256=signature.document.sha256,
        on_file={"phone": signature.signer.phone, "email": signature.signer.email},
        recordings_sha256=[attempt.recording.sha256 for attempt in attempts],
        answers=signature.answers,
    )
    if reasons := preconditions.reasons_for_review(call, manner, taking, heard_again=heard_again):
        flagging.flag(signature, reasons)
    return SigningStatus.SIGNED


@transaction.atomic
def decline(signature_id: UUID, code_digest: str | None = None, **details: Any) -> SigningStatus:
    """Decline the document. Returns DECLINED, or the reason for refusing."""
    signature = lock_with_code(signature_id, code_digest)
    if (status := status_of(signature)) in (SigningStatus.ALREADY_SIGNED, SigningStatus.CLOSED):
        return status
    signature.state, signature.encrypted_code = SignatureState.DECLINED, b""
    signature.save()
    audit.record(EventKind.SIGNATURE_DECLINED, signature, **details)
    finish(signature.document, DocumentState.DECLINED)
    return SigningStatus.DECLINED
