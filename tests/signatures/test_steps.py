import pytest

from signatures.errors import ConflictError
from signatures.models import Manner, Signature, Step
from signatures.privacy import erasure
from signatures.services import documents, signers, signing, steps
from signatures.signing_status import SigningStatus
from tests.records import SCRIPT, attempt, make_signature, open_call, reloaded, take_steps

SECRET, KEY_STEP = SCRIPT[4]["equals"], signing.StepReport(5, 0, 1)


@pytest.fixture
def signature(organisation):
    return make_signature(organisation, script=SCRIPT)


@pytest.fixture
def call(signature):
    return open_call(signature)


def finish(call):
    attempt(call, Step.DIGITS)
    return signing.sign(call.pk, Manner.SCRIPTED)


def test_a_signature_keeps_its_answers_and_all_its_speech(signature, call):
    take_steps(call)
    finish(call)
    signed = reloaded(signature)

    assert signed.answers == {"email_notices": "yes"}
    assert signed.reading.step == Step.POOLED
    assert signed.reading.recording.seconds == pytest.approx(5 * 0.1)
    assert [each.outcome for each in steps.taken(signed)] == [
        *("Played to its end.", "Answered yes, aloud.", "Answered yes, aloud.", "Answered aloud."),
        *("The right digits were keyed.", "Repeated phrase by phrase."),
    ]


@pytest.mark.parametrize("number", range(1, len(SCRIPT) + 1))
def test_nobody_signs_with_a_step_left_out(call, number):
    take_steps(call, but=[number])

    with pytest.raises(ConflictError, match=f"Step {number}:"):
        finish(call)


def test_steps_of_an_earlier_call_do_not_count(signature, call):
    take_steps(call)

    with pytest.raises(ConflictError, match="Step 1:"):
        finish(open_call(signature))


def test_a_later_no_takes_back_a_yes(call):
    take_steps(call)
    signing.complete_step(call.pk, signing.StepReport(2, 0, 1, "no", by_key=True))

    with pytest.raises(ConflictError, match="Step 2: It has not been given the answer"):
        finish(call)


def test_an_unclear_reply_is_no_yes(call):
    take_steps(call, but=[2])
    attempt(call, Step.ANSWER, reason="too_few_words", script_step=2)
    signing.complete_step(call.pk, signing.StepReport(2, 0, 1, "yes"))

    with pytest.raises(ConflictError, match="Step 2: No answer was accepted"):
        finish(call)


def test_a_refusal_at_the_digits_takes_back_every_step(call):
    take_steps(call)
    attempt(call, Step.DIGITS, reason="refusal")
    take_steps(call, but=[1])

    with pytest.raises(ConflictError, match="Step 1: The caller seemed to refuse"):
        finish(call)


def test_digits_from_before_the_last_step_are_not_fresh(call):
    attempt(call, Step.DIGITS)
    take_steps(call)

    with pytest.raises(ConflictError, match="fresh digits"):
        signing.sign(call.pk, Manner.SCRIPTED)


def test_a_step_that_was_let_through_in_doubt_is_flagged(signature, call):
    take_steps(call, but=[2])
    signing.complete_step(call.pk, signing.StepReport(2, 0, 1, doubt="No answer was found."))
    finish(call)

    assert reloaded(signature).flag_reasons == ["No answer was found."]


def test_only_the_right_digits_complete_a_key_step(call):
    with pytest.raises(ConflictError, match="right digits"):
        signing.complete_step(call.pk, KEY_STEP)


def test_wrong_secrets_are_counted_across_calls_until_the_sender_gives_a_new_code(signature):
    def guess(digits):
        Signature.objects.update(cooling_off_until=None)
        return signing.try_secret(open_call(reloaded(signature)).pk, KEY_STEP, digits)

    statuses = [guess(f"{number:08}")[1].name for number in range(6)]

    assert statuses == ["OPEN", "OPEN", "COOLING_OFF", "OPEN", "OPEN", "CLOSED"]
    assert guess(SECRET) == (False, SigningStatus.CLOSED)
    signers.replace_code(signature.pk, by="test")
    assert guess(SECRET) == (True, SigningStatus.OPEN)


def test_erasure_takes_the_script_and_its_answers(signature, call):
    take_steps(call)
    finish(call)
    documents.void(signature.document_id, reason="Sent in error", by="test")
    erasure.erase_signer(signature.signer, including_evidence=True, by="test")
    erased = reloaded(signature)

    assert erased.script == []
    assert erased.answers == {}
    assert not erased.completed_steps.exists()
