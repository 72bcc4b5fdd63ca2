"""The voice check of a script, whose speech is pooled."""

import numpy as np
import pytest

from sayso.demo import cast
from signatures.models import Manner, Step
from signatures.services import signing
from speech.asr.phone_guessing import guess_transcript
from telephony.carriers.twilio.softphone.scripted import VOICES_FOLDER, digits_from
from tests.records import attempt, heard_as_written, make_signature, open_call, reloaded, run_jobs
from tests.verification.test_checking import engine  # noqa: F401 (a fixture)


def spoken(samples):
    return {"samples": samples, "words": guess_transcript(samples).to_json()}


def checked(organisation, step, *, answer, digits_by):
    call = open_call(signature := make_signature(organisation, script=[step]))
    if answer:
        attempt(call, Step.OPEN_ANSWER, **spoken(np.concatenate([each.samples() for each in answer])))
    signing.complete_step(call.pk, signing.StepReport(1, 0, 1, "" if answer else "yes", by_key=not answer))
    attempt(
        call, Step.DIGITS, **spoken(digits_from(VOICES_FOLDER / digits_by)(["four", "seven", "two", "nine"]))
    )
    signing.sign(call.pk, Manner.SCRIPTED)
    heard_as_written(signature)
    run_jobs("check_voice")
    return reloaded(signature)


def test_the_digits_alone_are_checked_when_every_answer_was_keyed(organisation):
    signature = checked(organisation, {"ask": "Agreed?", "answer": "yes"}, answer=(), digits_by="john")

    assert signature.voice_check == "reference"


@pytest.mark.parametrize(("voice", "is_flagged"), [("john", False), ("cori", True)])
def test_digits_in_another_voice_are_flagged_although_they_are_in_the_pool(organisation, voice, is_flagged):
    step = {"ask": "Why?", "answer": "free"}
    signature = checked(organisation, step, answer=(cast.NAME, cast.PROMISE), digits_by=voice)

    assert ("said by another voice" in str(signature.flag_reasons)) == is_flagged
