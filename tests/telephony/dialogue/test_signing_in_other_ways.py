"""Signing by repetition, in another language, and after a passphrase."""

import io
import json

import pytest

from desk.case.context import case_context
from sayso.demo import cast
from signatures.errors import ConflictError
from signatures.models import Manner, Signature, Step
from signatures.services import signing
from speech import audio
from telephony import prompts
from telephony.outcomes import CallOutcome
from telephony.packs import folders, library
from telephony.prompts import Prompt
from tests import auditing
from tests.arabic import IMPOSTOR, USER
from tests.records import attempt, open_call, run_jobs
from tests.telephony.direct_calls import DirectCall
from verification.engine.text_dependent import utterance_verification

pytestmark = pytest.mark.usefixtures("with_speaker_model")

PHRASES = ["أوافق على الشروط", "وأدفع الإيجار"]


def supply(api, signature, texts, sounds):
    form = {"details": json.dumps({"phrases": texts}), "files": [io.BytesIO(audio.to_wav(s)) for s in sounds]}
    return api.post(f"/api/v1/signatures/{signature['id']}/phrases", form)


def row(signature):
    return Signature.objects.get(pk=signature["id"])


@pytest.fixture
def in_arabic(api, organisation, arabic, tmp_path):
    """Makes a signature to be repeated. benchmarks/phrases.py measures prompts in other voices."""
    library.add(
        organisation, "ar", folders.in_folder(arabic.pack_folder(tmp_path)), english_prompts=True, by="test"
    )

    def make():
        contact = {"external_id": USER, "language": "ar", "repeat_after_me": True}
        signature = api.signature(contact, statement=" ".join(PHRASES))
        assert (
            DirectCall(signature["access_code"]).outcome is CallOutcome.NOT_OPEN
        )  # there is nothing to play yet
        sounds = [arabic.passphrase(5, number=number) for number in (0, 1)]
        assert supply(api, signature, PHRASES, sounds).status_code == 201
        return signature

    return make


def repeating(arabic, signature, numbers=(0, 1), take=0, **caller):
    says = [arabic.passphrase(take, number=number) for number in numbers]
    return DirectCall(signature["access_code"], says, **{"words": arabic.saying()} | caller)


def test_an_arabic_signer_repeats_phrases_and_fresh_words_and_is_known_the_next_time(api, arabic, in_arabic):
    first, second = in_arabic(), in_arabic()

    outcomes = [repeating(arabic, first).outcome, repeating(arabic, second, take=1).outcome]
    run_jobs()

    assert outcomes == [CallOutcome.SIGNED] * 2
    assert [each["step"] for each in api.again(first)["attempts"]] == [
        *["phrase_by_sound"] * 2,
        "repetition",
        "words",
    ]
    assert (row(first).manner, row(first).reading.asked) == (Manner.REPEATED_BY_SOUND, " ".join(PHRASES))
    assert [row(each).voice_check for each in (first, second)] == ["reference", "match"]


def test_another_phrase_is_asked_for_again(arabic, in_arabic):
    call = repeating(arabic, in_arabic(), numbers=(1, 0, 1))

    assert (call.outcome, call.played.count(Prompt.NOT_THE_PHRASE)) == (CallOutcome.SIGNED, 1)


def test_repeating_signs_nothing_until_the_signer_confirms_by_key(arabic, in_arabic):
    call = repeating(arabic, signature := in_arabic(), keys={Prompt.CONFIRM_PHRASES: "3"})

    assert (call.outcome, row(signature).state) == (CallOutcome.UNDECIDED, "pending")


def test_a_repetition_that_stays_doubtful_goes_to_an_auditor(arabic, in_arabic, monkeypatch):
    monkeypatch.setattr(utterance_verification, "SURE", 1000)

    call = repeating(arabic, signature := in_arabic(), numbers=(0, 0, 1, 1))

    assert (call.outcome, row(signature).review) == (CallOutcome.SIGNED_FOR_REVIEW, "flagged")
    assert ["phrase" in reason for reason in row(signature).flag_reasons] == [True, False]


def test_the_wrong_fresh_words_cannot_sign(arabic, in_arabic):
    call = repeating(
        arabic, signature := in_arabic(), words=lambda asked: arabic.saying()([*asked[1:], asked[0]])
    )

    assert (call.outcome, row(signature).state) == (CallOutcome.CALL_BACK, "pending")


def test_someone_who_keeps_failing_can_finish_the_phrases_for_an_auditor(arabic, in_arabic):
    call = repeating(arabic, signature := in_arabic(), numbers=[1] * 5, keys={Prompt.OFFER_AUDITOR: "7"})

    assert (call.outcome, row(signature).manner) == (CallOutcome.SIGNED_FOR_REVIEW, Manner.SENT_TO_AUDITOR)
    assert (row(signature).reading.step, call.says) == (Step.REPETITION, [])


def test_enrolled_words_stand_in_for_the_digits_and_another_voice_is_flagged(api, arabic, in_arabic):
    own, stolen, opted_out = in_arabic(), in_arabic(), in_arabic()
    enrolment = api.send(
        "voice-requests/enrolments", external_id=USER, signer_name="Signer A", kind="prompted"
    ).json()
    DirectCall(enrolment["access_code"], words=arabic.enrolling())

    repeating(arabic, own, words=arabic.saying(take=2))
    repeating(arabic, stolen, words=arabic.saying(IMPOSTOR))
    unchecked = repeating(arabic, opted_out, keys={Prompt.ASK_CONSENT: "2"})

    assert (row(own).attempts.last().step, row(own).review) == (Step.OWN_WORDS, "none_needed")
    assert row(stolen).review == "flagged"
    assert (row(opted_out).attempts.last().step, unchecked.embedded) == (Step.WORDS, 0)


def test_phrases_that_have_been_heard_are_evidence_and_serve_a_second_signing(api, arabic, in_arabic):
    repeating(arabic, signature := in_arabic())
    Signature.objects.filter(pk=signature["id"]).update(voice_check="mismatch")
    auditing.reject(signature["id"], auditor="auditor", note="Not them.")
    again = api.again({"id": row(signature).successor.pk})

    assert supply(api, again, PHRASES, [arabic.passphrase(0, number=1)] * 2).status_code == 409
    assert repeating(arabic, again).outcome is CallOutcome.SIGNED


def test_english_phrases_are_checked_by_the_recogniser(api):
    readings = (cast.TENANCY, cast.INSURANCE)
    texts, sounds = [each.text for each in readings], [each.samples() for each in readings]
    signature = api.signature(statement=" ".join(texts))
    assert supply(api, signature, texts, [sound[: 9 * audio.RATE] for sound in sounds]).status_code == 201

    call = DirectCall(signature["access_code"], [cast.WRONG_PAGE.samples(), *sounds])

    reading = row(signature).reading
    assert (call.outcome, row(signature).manner) == (CallOutcome.SIGNED, Manner.REPEATED)
    assert [each.accepted for each in row(signature).attempts.filter(step=Step.PHRASE)] == [False, True, True]
    assert all(a["end"] <= b["start"] + 1e-6 for a, b in zip(reading.words, reading.words[1:], strict=False))
    assert reading.recording.seconds - 0.5 < reading.words[-1]["end"] <= reading.recording.seconds
    marks = case_context(row(signature))["marks"]
    assert {"tenancy", "insurance"} <= {mark.text for mark in marks if mark.kind == "matched"}


@pytest.mark.parametrize(
    ("texts", "seconds", "named"),
    [
        (
            ["I have read the tenancy agreement,", "and I agree to pay the rent of $95 each month."],
            3,
            "to the letter",
        ),
        (
            ["I have read the tenancy agreement, and I agree to pay the rent of $9", "50 each month."],
            3,
            "whole",
        ),
        (
            ["I have read the tenancy agreement, and I agree to pay the rent of $950 each month."],
            3,
            "2 files",
        ),
        (
            ["I have read the tenancy agreement,", "and I agree to pay the rent of $950 each month."],
            0.2,
            "too little",
        ),
        (
            ["I have read the tenancy agreement,", "and I agree to pay the rent of $950 each month."],
            20,
            "Split",
        ),
    ],
)
def test_phrases_that_would_not_prove_the_statement_are_refused(api, texts, seconds, named):
    signature, sound = api.signature(), prompts.render([Prompt.CHECK_NOTICE])[: int(seconds * audio.RATE)]

    response = supply(api, signature, texts, [sound] * 2)

    assert response.status_code == 422
    assert named in response.text
    assert row(signature).by_repetition is False


@pytest.fixture
def needing_passphrase(api, arabic):
    enrolment = api.send(
        "voice-requests/enrolments", external_id="a", signer_name="Signer A", kind="passphrase"
    ).json()
    DirectCall(enrolment["access_code"], [arabic.passphrase(take) for take in range(4)])
    return api.signature({"require_passphrase": True}, statement=cast.TENANCY.text)


def test_a_passphrase_comes_before_the_statement_and_leaves_no_attempt(api, arabic, needing_passphrase):
    call = DirectCall(needing_passphrase["access_code"], [arabic.passphrase(4), cast.TENANCY.samples()])

    assert call.outcome is CallOutcome.SIGNED
    assert [each["step"] for each in api.again(needing_passphrase)["attempts"]] == ["statement", "digits"]
    assert row(needing_passphrase).events.get(kind="voice.checked").payload["outcome"] == "match"


@pytest.mark.parametrize("key", ["1", "2"])
def test_without_the_passphrase_the_statement_is_never_asked_for(arabic, needing_passphrase, key):
    says = [arabic.passphrase(0, of=USER)] * 3
    call = DirectCall(needing_passphrase["access_code"], says, keys={Prompt.ASK_CONSENT: key})

    assert call.outcome == CallOutcome.NEEDS_PASSPHRASE
    assert Prompt.ASK_STATEMENT not in call.played
    assert call.embedded == {"1": 3, "2": 0}[key]


@pytest.mark.parametrize(
    ("contact", "manner"),
    [
        ({"require_passphrase": True}, Manner.READ),
        ({"require_passphrase": True}, Manner.UPLOADED),
        ({}, Manner.REPEATED),
    ],
)
def test_the_record_itself_refuses_a_signature_that_lacks_its_grounds(api, contact, manner):
    call = open_call(row(api.signature(contact)))
    attempt(call), attempt(call, Step.DIGITS)

    with pytest.raises(ConflictError):
        signing.sign(call.pk, manner)
