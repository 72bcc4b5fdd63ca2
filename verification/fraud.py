"""Running the fraud checks on a signature. docs/fraud-checks.md says what each catches."""

from collections.abc import Iterator, Sequence

from signatures import vault
from signatures.models import Signature, Step
from signatures.models.calls import FRESH
from verification import voice_lists, voiceprints
from verification.engine.analysis import Analysis
from verification.engine.fraud import replay, search, second_voice
from verification.engine.fraud.suspicion import Suspicion
from verification.engines import current_engine
from verification.models import VoiceSample
from verification.voiceprints import Measured

MAX_EARLIER_READINGS = 500


def suspicions(signature: Signature, measured: Measured, others: Sequence[Analysis]) -> list[Suspicion]:
    return [suspicion for suspicion in _checks(signature, measured, others) if suspicion]


def _checks(
    signature: Signature, measured: Measured, others: Sequence[Analysis]
) -> Iterator[Suspicion | None]:
    engine, organisation, reading = current_engine(), signature.organisation, signature.reading
    assert reading
    yield replay.check_replay(measured.fingerprint, _earlier_readings(signature))
    yield second_voice.check_reading(engine, measured.samples, measured.transcript)
    answers = reading.call.attempts.filter(created_at__gt=reading.created_at, accepted=True)
    for answer in answers.filter(step__in=(Step.TERM, *FRESH)).select_related("recording"):
        yield second_voice.check_digits(engine, measured.analysis, *voiceprints.speech_of(answer))
    if search.voice_vector(engine, measured.analysis) is None:
        return
    if organisation.search_other_signers:
        signers = voice_lists.signers(organisation.pk)
        yield search.check_other_signers(engine, measured.analysis, signers, own=str(signature.signer_id))
    if organisation.search_watchlist:
        yield search.check_watchlist(
            engine, measured.analysis, voice_lists.watchlist(organisation.pk), others
        )


def _earlier_readings(signature: Signature) -> dict[str, replay.Fingerprint]:
    earlier = VoiceSample.objects.filter(
        signer=signature.signer_id, signature__signed_at__lt=signature.signed_at
    )
    return {
        str(signature_id): replay.Fingerprint.from_bytes(
            vault.decrypt(data, purpose=f"fingerprint {signature_id}")
        )
        for signature_id, data in earlier.reverse().values_list("signature", "encrypted_fingerprint")[
            :MAX_EARLIER_READINGS
        ]
    }
