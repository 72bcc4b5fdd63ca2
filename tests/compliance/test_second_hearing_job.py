"""The second hearing as a worker runs it, on the demo's synthetic voices."""

from dataclasses import replace
from datetime import UTC, date, datetime
from pathlib import Path

import pytest
from django.utils import timezone

from compliance import checking
from compliance.second_hearing.findings import Difference, SecondHearing
from compliance.statements import parse_statement
from sayso.demo import cast
from signatures.background import jobs
from signatures.models import Job, Manner, Recording, Signature, Signer, Step
from signatures.services import signing
from speech import audio
from speech.transcript import Transcript
from speech.word_model import OpenModel
from tests.desk.scenes import read_aloud
from tests.records import attempt, make_signature, open_call, reloaded, run_jobs, sign
from verification.models import VoiceSample

SPOKEN = Path(__file__).parents[1] / "languages" / "spoken"
ANOTHER_ROAD = replace(cast.TENANCY, text=cast.TENANCY.text.replace("Station", "Harbor"))


@pytest.fixture
def models(settings, open_model, word_model):
    settings.SAYSO_OPEN_MODEL, settings.SAYSO_WORD_MODEL = open_model, word_model


def finished(signature):
    run_jobs()
    return reloaded(signature)


@pytest.mark.usefixtures("models")
def test_a_faithful_reading_stands(organisation):
    signature = finished(read_aloud(organisation, cast.TENANCY, heard=False))

    assert signature.stands
    assert "tenancy agreement" in signature.reading.heard
    assert "whisper-small" in signature.reading.heard_by


@pytest.mark.usefixtures("models")
def test_a_changed_word_is_flagged_and_the_reading_feeds_no_voiceprint(organisation):
    signature = finished(read_aloud(organisation, ANOTHER_ROAD, heard=False))

    assert signature.reading.causes == ['said "station" for "harbor"']
    assert signature.voice_check == "reference"
    assert not signature.stands
    assert not VoiceSample.objects.get().trusted


@pytest.mark.usefixtures("models")
@pytest.mark.parametrize("manner", [Manner.READ, Manner.SENT_TO_AUDITOR])
def test_it_hears_a_signer_who_refuses_a_voiceprint(organisation, manner):
    call = open_call(signature := make_signature(organisation, statement=ANOTHER_ROAD.text), voiceprint=False)
    attempt(call, samples=ANOTHER_ROAD.samples())
    attempt(call, Step.DIGITS)
    signing.sign(call.pk, manner)

    assert finished(signature).second_hearing == "differs"


@pytest.mark.usefixtures("models")
def test_each_repeated_phrase_is_heard_against_its_own_text(organisation):
    phrases = (cast.INSURANCE, ANOTHER_ROAD)
    call = open_call(signature := make_signature(organisation, statement=" ".join(p.text for p in phrases)))
    for phrase in phrases:
        attempt(call, Step.PHRASE, asked=phrase.text, samples=phrase.samples())
    attempt(call, Step.REPETITION)
    attempt(call, Step.DIGITS)
    signing.sign(call.pk, Manner.REPEATED)
    run_jobs("hear_again")

    causes = [each.causes for each in signature.attempts.filter(step=Step.PHRASE)]
    assert causes == [[], ['said "station" for "harbor"']]


def repeated_by_sound(organisation, language, text, samples):
    signature = make_signature(organisation)
    Signer.objects.update(language=language)
    Signature.objects.update(statement=text)
    call = open_call(signature)
    attempt(call, Step.PHRASE_BY_SOUND, asked=text, samples=samples)
    attempt(call, Step.REPETITION)
    attempt(call, Step.DIGITS)
    signing.sign(call.pk, Manner.REPEATED_BY_SOUND)
    run_jobs("hear_again")
    return reloaded(signature)


@pytest.mark.usefixtures("models")
@pytest.mark.parametrize(
    ("recording", "places"), [("accepts", []), ("refuses", [[]]), ("other-amount", [[3]])]
)
def test_a_phrase_repeated_by_sound_is_heard_in_its_language(organisation, recording, places):
    text = "Accetto di pagare 200 € ogni mese per l’affitto."
    signature = repeated_by_sound(
        organisation, "it-IT", text, audio.load(SPOKEN / f"italian-{recording}.wav")
    )

    phrase = signature.attempts.get(step=Step.PHRASE_BY_SOUND)
    assert [each["parts"] for each in phrase.differences] == places
    assert "ogni mese" in phrase.heard
    assert bool(signature.flag_reasons) == bool(places)


def test_a_phrase_in_a_language_that_whisper_knows_poorly_is_not_heard(organisation):
    assert repeated_by_sound(organisation, "cy", "Rwy'n cytuno.", audio.silence(1)).second_hearing == ""


def test_a_phrase_that_cannot_be_read_goes_to_an_auditor(organisation, settings, tmp_path):
    settings.SAYSO_OPEN_MODEL = OpenModel(tmp_path, tmp_path)
    [reason] = repeated_by_sound(organisation, "fr", "J'accepte [tout.", audio.silence(1)).flag_reasons

    assert reason.startswith(checking.UNREADABLE)


def differing_at(*spans):
    differences = tuple(Difference("written", "said", span, 0, 1) for span in spans)
    return SecondHearing("a stand-in", Transcript(), differences, is_plain=False)


@pytest.mark.parametrize(
    ("in_reading", "in_retake", "outcome"),
    [
        (range(3, 4), [], "agrees"),
        (range(4, 4), [], "agrees"),
        (range(3, 4), [range(1)], "differs"),
        (range(2, 4), [], "differs"),
        (range(3, 3), [], "differs"),
        (range(8, 9), [], "differs"),
    ],
    ids=["in the term", "added in it", "and in the retake", "beyond it", "added before it", "in its twin"],
)
def test_a_clean_retake_replaces_the_differences_within_its_term(
    organisation, settings, monkeypatch, tmp_path, in_reading, in_retake, outcome
):
    text = "My house has [green doors] and my shed [green doors] too this year."
    assert parse_statement(text).term(0).words == ("green", "doors")
    settings.SAYSO_OPEN_MODEL = OpenModel(tmp_path, tmp_path)
    monkeypatch.setattr(
        checking,
        "hear_again",
        lambda asked, *_: differing_at(*in_retake if len(asked.parts) == 2 else [in_reading]),
    )
    call = open_call(signature := make_signature(organisation, statement=text))
    terms = [{"text": "green doors", "heard": heard} for heard in (False, True)]
    attempt(call, reason="term_missed", terms=terms)
    attempt(call, Step.TERM, asked="green doors")
    attempt(call, Step.DIGITS)
    signing.sign(call.pk)
    run_jobs("hear_again")

    assert reloaded(signature).second_hearing == outcome


def test_without_the_model_a_signature_goes_to_an_auditor(organisation):
    signature = finished(read_aloud(organisation, cast.TENANCY, heard=False))

    assert signature.flag_reasons == [checking.NO_MODEL]
    assert signature.reading.heard == ""
    assert not signature.stands


def test_a_recording_that_has_changed_goes_to_an_auditor_at_once(organisation, settings, tmp_path):
    settings.SAYSO_OPEN_MODEL = OpenModel(tmp_path, tmp_path)
    signature = sign(make_signature(organisation), heard=False)
    Recording.objects.update(sha256="0" * 64)
    run_jobs("hear_again")

    assert reloaded(signature).flag_reasons == [checking.DAMAGED]


def test_a_hearing_that_keeps_failing_goes_to_an_auditor(organisation, settings, tmp_path):
    settings.SAYSO_OPEN_MODEL = OpenModel(tmp_path / "gone", tmp_path)
    signature = sign(make_signature(organisation), reading={"samples": cast.TENANCY.samples()}, heard=False)
    for _ in range(len(jobs.RETRY_WAITS) + 2):
        Job.objects.update(due_at=timezone.now())
        run_jobs("hear_again")

    assert reloaded(signature).flag_reasons == [checking.GAVE_UP]
    assert Job.objects.filter(name="check_voice").exists()


def test_today_is_the_date_here_or_wherever_the_signers_number_is(organisation):
    call = open_call(signature := make_signature(organisation))
    attempt(call)
    turn, signature.signer.phone = call.attempts.get(), "+12025550143"
    turn.created_at = turn.call.created_at = datetime(2027, 1, 5, 2, tzinfo=UTC)

    assert checking._days_of(turn, signature) == [date(2027, 1, 4), date(2027, 1, 5)]
