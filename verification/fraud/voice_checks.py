"""Running the fraud checks on a signature's voice. docs/fraud-checks.md says what each catches."""

from collections.abc import Iterator, Sequence

from signatures.models import Signature, Step
from signatures.models.calls import ANSWERS, FRESH
from signatures.services.steps import speech_of, taking_in
from speech.transcript import joined
from verification.engine.analysis import Analysis
from verification.engine.fraud import search, second_voice
from verification.engine.fraud.suspicion import Suspicion
from verification.engine.utterance import Utterance
from verification.engines import current_engine
from verification.fraud import voice_lists
from verification.voiceprints import Measured


def suspicions(
    signature: Signature, measured: Measured, others: Sequence[Analysis]
) -> Iterator[Suspicion | None]:
    engine, organisation = current_engine(), signature.organisation
    yield second_voice.check_reading(engine, measured.samples, measured.transcript)
    yield from _of_later_turns(signature, measured)
    yield from _of_answers(signature)
    if search.voice_vector(engine, measured.analysis) is None:
        return
    if organisation.search_other_signers:
        signers = voice_lists.signers(organisation.pk)
        yield search.check_other_signers(engine, measured.analysis, signers, own=str(signature.signer_id))
    if organisation.search_watchlist:
        yield search.check_watchlist(
            engine, measured.analysis, voice_lists.watchlist(organisation.pk), others
        )


def _of_answers(signature: Signature) -> Iterator[Suspicion | None]:
    """An agent, or anyone else on the line, could answer for the signer."""
    assert signature.signed_in
    turns = taking_in(signature.signed_in, signature).speech if signature.has_script else []
    spoken = {turn: Utterance.of(*speech_of(turn)) for turn in turns}
    for turn in turns:
        if turn.step in ANSWERS and turn.script_step and len(turns) > 1:
            # The fresh digits come first, since only so much is compared.
            rest = Utterance.joined([spoken[other] for other in reversed(turns) if other != turn])
            yield second_voice.check_answer(current_engine(), spoken[turn], rest, turn.script_step)


def _of_later_turns(signature: Signature, measured: Measured) -> Iterator[Suspicion | None]:
    """Fresh digits and missed terms, each set against speech that does not hold it."""
    assert signature.signed_in
    engine, speech = current_engine(), taking_in(signature.signed_in, signature).speech
    later, rest = [turn for turn in speech if turn.step in (Step.TERM, *FRESH)], measured.analysis
    if signature.has_script:
        rest = engine.analyse(*joined(speech_of(turn) for turn in speech if turn not in later))
    for turn in later:
        yield second_voice.check_digits(engine, rest, *speech_of(turn))
