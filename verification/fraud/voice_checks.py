"""Running the fraud checks on a signature's voice. docs/fraud-checks.md says what each catches."""

from collections.abc import Iterator, Sequence

from signatures.models import Signature, Step
from signatures.models.calls import FRESH
from signatures.services.steps import speech_of
from verification.engine.analysis import Analysis
from verification.engine.fraud import search, second_voice
from verification.engine.fraud.suspicion import Suspicion
from verification.engines import current_engine
from verification.fraud import voice_lists
from verification.voiceprints import Measured


def suspicions(
    signature: Signature, measured: Measured, others: Sequence[Analysis]
) -> Iterator[Suspicion | None]:
    engine, organisation, reading = current_engine(), signature.organisation, signature.reading
    assert reading
    yield second_voice.check_reading(engine, measured.samples, measured.transcript)
    answers = reading.call.attempts.filter(created_at__gt=reading.created_at, accepted=True)
    for answer in answers.filter(step__in=(Step.TERM, *FRESH)).select_related("recording"):
        yield second_voice.check_digits(engine, measured.analysis, *speech_of(answer))
    if search.voice_vector(engine, measured.analysis) is None:
        return
    if organisation.search_other_signers:
        signers = voice_lists.signers(organisation.pk)
        yield search.check_other_signers(engine, measured.analysis, signers, own=str(signature.signer_id))
    if organisation.search_watchlist:
        yield search.check_watchlist(
            engine, measured.analysis, voice_lists.watchlist(organisation.pk), others
        )
