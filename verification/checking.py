"""The voice check of one signature, as a worker runs it."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet

from signatures import log_context
from signatures.background.jobs import Lease, NotYetError
from signatures.models import ReviewState, Signature, VoiceCheck
from signatures.privacy import voice_consent
from signatures.reviews import flagging
from signatures.services.progress import lock_signature
from signatures.storage.files import DamagedFileError
from speech.hub import UnrecognisedModelError
from verification import voiceprints
from verification.engine.analysis import Analysis
from verification.engine.fraud.suspicion import Suspicion
from verification.engines import current_engine
from verification.fraud import replays, voice_checks
from verification.models import VoiceSample
from verification.refitting import current_calibration

OPTED_OUT = "No consent to a voiceprint was given, so the voice was not checked."
WITHDRAWN = "The signer has withdrawn consent to a voiceprint, so the voice was not checked."
NO_VOICEPRINT = (
    "This signer has signed before, but there is no trusted recording of their voice to compare with."
)
DAMAGED = "The recording has changed since it was stored, so the voice was not checked."
OTHER_MODEL = "The server's speaker model is not the one that Sayso expects, so the voice was not checked."
GAVE_UP = "The voice check kept failing for a technical reason, so the voice was not checked."


@dataclass(frozen=True)
class CheckResult:
    outcome: VoiceCheck
    reasons: list[str] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)

    def with_suspicions(self, results: list[Suspicion | None]) -> "CheckResult":
        if not (suspicions := [each for each in results if each]):
            return self
        reasons = [*self.reasons, *(suspicion.reason for suspicion in suspicions)]
        return CheckResult(
            self.outcome, reasons, {**self.details, "fraud": [asdict(each) for each in suspicions]}
        )


def check_voice(lease: Lease) -> None:
    signature = Signature.objects.select_related("organisation", "document", "signed_in").get(
        pk=lease.subject
    )
    if signature.voice_check != VoiceCheck.QUEUED:
        return
    log_context.call_id.set(str(signature.signed_in_id))
    unmeasured = _without_measuring(signature)
    if not unmeasured and _earlier(signature).filter(voice_check=VoiceCheck.QUEUED).exists():
        raise NotYetError  # a signer's signatures are checked in the order in which they were given

    sample = VoiceSample.objects.filter(signature=signature).first() or VoiceSample(
        organisation_id=signature.organisation_id, signature=signature, signer_id=signature.signer_id
    )
    try:
        replayed = replays.check(signature)
        if unmeasured:
            _finish_unmeasured(lease, unmeasured.with_suspicions([replayed]))
            return
        measured = voiceprints.measure(sample)
    except DamagedFileError:  # no retry can mend that
        _finish_unmeasured(lease, CheckResult(VoiceCheck.INCONCLUSIVE, [DAMAGED]))
        return
    except UnrecognisedModelError:
        _finish_unmeasured(
            lease, CheckResult(VoiceCheck.INCONCLUSIVE, [OTHER_MODEL]).with_suspicions([replayed])
        )
        return
    others = voiceprints.other_signers(signature)
    trusted = voiceprints.trusted_ids(signature.signer_id)
    result = _compare(signature, measured.analysis, trusted, others)
    result = result.with_suspicions([replayed, *voice_checks.suspicions(signature, measured, others)])

    with lease.finishing():
        lock_signature(signature.pk)
        voice_consent.lock_signer(signature.signer_id)
        if voiceprints.trusted_ids(signature.signer_id) != trusted or _without_measuring(signature):
            raise NotYetError  # the voiceprint changed meanwhile; start again with the new one
        engine = current_engine()
        details = {
            "engine_version": engine.version,
            "speaker_model": engine.uses_speaker_model,
            **result.details,
        }
        checked = _record(signature.pk, replace(result, details=details))
        sample.trusted = sample.usable and checked.review == ReviewState.NONE_NEEDED
        sample.is_reference = not trusted
        sample.save()


def _finish_unmeasured(lease: Lease, result: CheckResult) -> None:
    with lease.finishing():
        _record(lease.subject, result)


def give_up(signature_id: UUID) -> None:
    _record(signature_id, CheckResult(VoiceCheck.INCONCLUSIVE, [GAVE_UP]))


@transaction.atomic
def _record(signature_id: UUID, result: CheckResult) -> Signature:
    """The check of another signature may have found meanwhile that it shares this one's recording."""
    details = result.details
    if (noted := replays.noted_in(lock_signature(signature_id).voice_details)) and not replays.noted_in(
        details
    ):
        details = replays.with_note(details, noted)
    return flagging.record_voice_check(signature_id, result.outcome, reasons=result.reasons, details=details)


def _without_measuring(signature: Signature) -> CheckResult | None:
    """The result for a signature whose voice must not be measured."""
    call = signature.signed_in
    assert call
    if signature.organisation.keep_no_voiceprints:
        return CheckResult(VoiceCheck.NOT_USED)
    if not (signature.reading and call.consents.get("voiceprint")):
        return CheckResult(VoiceCheck.OPTED_OUT, [OPTED_OUT])
    if not voice_consent.is_live(signature.signer_id, given_at=call.created_at):
        return CheckResult(VoiceCheck.OPTED_OUT, [WITHDRAWN])
    return CheckResult(VoiceCheck.REFERENCE) if signature.document.is_test else None


def _earlier(signature: Signature) -> QuerySet[Signature]:
    before = Q(signed_at__lt=signature.signed_at) | Q(signed_at=signature.signed_at, pk__lt=signature.pk)
    return Signature.objects.filter(before, signer=signature.signer_id, document__is_test=False)


def _compare(
    signature: Signature, analysis: Analysis, trusted: list[UUID], others: list[Analysis]
) -> CheckResult:
    engine = current_engine()
    if not (enrolled := voiceprints.analyses_of(trusted)):
        if trusted or _earlier(signature).exists():
            return CheckResult(VoiceCheck.INCONCLUSIVE, [NO_VOICEPRINT])
        if fault := engine.unfit(analysis):
            return CheckResult(VoiceCheck.INCONCLUSIVE, [fault])
        return CheckResult(VoiceCheck.REFERENCE)

    voiceprint = engine.enrol(enrolled, others)
    calibration = current_calibration(signature.organisation_id)
    decision = engine.check(voiceprint, analysis, signature.organisation.max_false_accepts, calibration)
    outcome = VoiceCheck(decision.outcome)
    details = {
        "score": decision.score,
        "threshold": decision.threshold,
        "scores": decision.scores,
        "compared_with": [str(signature_id) for signature_id in trusted],
    }
    return CheckResult(outcome, [] if outcome == VoiceCheck.MATCH else list(decision.reasons), details)
