"""The worker's side of the voice check, with the real recogniser and engine on real speakers."""

from functools import cache

import numpy as np
import pytest
from django.core.management import call_command
from django.utils import timezone

from compliance.engine.listening import judge, listen_for_statement
from compliance.statements import parse_spoken
from signatures.background import jobs
from signatures.models import Job, Manner, Recording, Step
from signatures.privacy import holds, voice_consent
from signatures.services import signing
from speech.lines import simulate_line
from tests import auditing
from tests.records import attempt, heard_as_written, make_signature, open_call, reloaded, run_jobs, sign
from verification.engines import current_engine
from verification.fraud import voice_lists
from verification.models import StoredCalibration, VoiceSample
from verification.voiceprints import start_rebuilding

TRUE, IMPOSTOR, THIRD = "an4-mdcs2", "an4-mmdg", "libri-3664"
DECISION = {"auditor": "auditor", "note": "Listened to both."}


@cache
def words_in(corpus, recording):
    statement = parse_spoken(corpus.recordings[recording]["text"])
    return judge(listen_for_statement(statement), corpus.samples(recording)).transcript.to_json()


@pytest.fixture(autouse=True)
def engine(settings, speaker_model):
    settings.SAYSO_SPEAKER_MODEL = speaker_model
    current_engine.cache_clear()
    yield
    current_engine.cache_clear()


@pytest.fixture
def signs(organisation, statement_corpus):
    def signs(
        recording, signer="a", *, check=True, through=lambda samples: samples, digits_by=None, **consents
    ):
        def speech(name):
            return {
                "samples": through(statement_corpus.samples(name)),
                "words": words_in(statement_corpus, name),
            }

        digits = digits_by and speech(digits_by)
        signature = sign(
            make_signature(organisation, signer), reading=speech(recording), digits=digits, **consents
        )
        if check:
            run_jobs()
        return reloaded(signature)

    return signs


def trusted():
    return [sample.signature for sample in VoiceSample.objects.filter(trusted=True)]


def fraud_found(signature):
    return [suspicion["check"] for suspicion in signature.voice_details.get("fraud", [])]


def test_references_and_matches_feed_the_voiceprint_and_a_flagged_signature_does_not(signs):
    first, second, third = signs(f"{TRUE}-1"), signs(f"{TRUE}-2"), signs(f"{IMPOSTOR}-1")

    assert [each.voice_check for each in (first, second, third)] == ["reference", "match", "mismatch"]
    assert trusted() == [first, second]
    assert third.voice_details.keys() >= {"engine_version", "score", "scores", "threshold"}

    auditing.confirm(third.pk, **DECISION)
    assert trusted() == [first, second, third]


def test_two_first_signatures_at_once_yield_one_reference(signs):
    first, second = signs(f"{TRUE}-1", check=False), signs(f"{IMPOSTOR}-1", check=False)
    for signature in (second, first):
        jobs.run_job(str(Job.objects.get(name="check_voice", subject=signature.pk).pk))
    Job.objects.update(due_at=timezone.now())
    run_jobs()

    assert (reloaded(first).voice_check, reloaded(second).voice_check) == ("reference", "mismatch")


def test_opted_out_audio_is_never_measured_and_the_next_signature_is_no_reference(signs):
    opted_out = signs(f"{TRUE}-1", voiceprint=False)
    assert (opted_out.voice_check, opted_out.review, VoiceSample.objects.count()) == (
        "opted_out",
        "flagged",
        0,
    )

    later = signs(f"{TRUE}-2")
    assert (later.voice_check, later.review, trusted()) == ("inconclusive", "flagged", [])


def test_a_first_signature_too_poor_to_learn_from_is_flagged(organisation):
    signature = sign(make_signature(organisation))
    run_jobs()

    assert (reloaded(signature).voice_check, reloaded(signature).review) == ("inconclusive", "flagged")


def test_rejecting_a_reference_reopens_what_relied_on_it(signs):
    reference, relied = signs(f"{TRUE}-1"), signs(f"{TRUE}-2")
    auditing.reject(reference.pk, fraud=True, **DECISION)
    assert trusted() == []

    run_jobs()
    relied = reloaded(relied)
    assert (relied.voice_check, relied.review, trusted()) == ("inconclusive", "flagged", [])
    assert "since rejected" in relied.flag_reasons[0]


def test_a_replay_through_another_line_is_flagged_though_the_voice_is_right(signs):
    first = signs(f"{TRUE}-1")
    replayed = signs(f"{TRUE}-1", through=lambda samples: simulate_line(samples, np.random.default_rng(1)))

    assert (fraud_found(replayed), replayed.review, trusted()) == (["replay"], "flagged", [first])


def test_another_voice_saying_the_digits_is_flagged(signs):
    assert fraud_found(signs(f"{TRUE}-1", "a", digits_by=f"{TRUE}-2")) == []
    assert fraud_found(signs(f"{TRUE}-3", "b", digits_by=f"{THIRD}-1")) == ["digits_voice"]


@pytest.mark.parametrize(("answered_by", "found"), [(f"{TRUE}-2", False), (f"{THIRD}-1", True)])
def test_an_answer_in_another_voice_is_flagged(organisation, statement_corpus, answered_by, found):
    signature = make_signature(organisation, script=[{"ask": "What is your address?", "answer": "free"}])
    call = open_call(signature)
    attempt(call, Step.OPEN_ANSWER, samples=statement_corpus.samples(answered_by)[:20_000])
    signing.complete_step(call.pk, signing.StepReport(1, 0, 1))
    attempt(call, Step.DIGITS, samples=statement_corpus.samples(f"{TRUE}-1"))
    signing.sign(call.pk, Manner.SCRIPTED)
    heard_as_written(signature)
    run_jobs("check_voice")

    assert reloaded(signature).voice_check == "reference"
    assert ("answer_voice" in fraud_found(reloaded(signature))) is found


def test_other_peoples_voiceprints_are_searched_only_when_the_organisation_says_so(signs, organisation):
    signs(f"{TRUE}-1", "a")
    assert signs(f"{TRUE}-2", "b").review == "none_needed"

    organisation.search_other_signers = True
    organisation.save()
    assert signs(f"{THIRD}-1", "c").review == "none_needed"
    assert fraud_found(signs(f"{TRUE}-3", "d")) == ["other_signer"]


def test_a_voice_rejected_as_fraud_is_watched_for_until_it_is_erased(signs, organisation):
    organisation.search_watchlist = True
    organisation.save()
    rejected = signs(f"{TRUE}-1", "a")
    auditing.reject(rejected.pk, fraud=True, **DECISION)
    assert fraud_found(signs(f"{TRUE}-2", "b")) == ["watchlist"]

    voice_consent.withdraw(rejected.signer, by="test")
    assert not voice_lists.watchlist(organisation.pk).keys


@pytest.mark.parametrize("damage", [{"sha256": "0" * 64}, {"file": "recordings/lost"}])
def test_a_check_that_can_never_succeed_ends_before_a_person(signs, damage):
    signature = signs(f"{TRUE}-1", check=False)
    Recording.objects.update(**damage)
    for _ in range(len(jobs.RETRY_WAITS) + 2):
        Job.objects.filter(name="check_voice").update(due_at=timezone.now())
        run_jobs()

    assert (reloaded(signature).voice_check, reloaded(signature).review) == ("inconclusive", "flagged")


def test_a_new_engine_rebuilds_voiceprints_from_recordings_but_not_without_consent(signs, settings, capsys):
    kept, withdrawn = signs(f"{TRUE}-1", "a"), signs(f"{THIRD}-1", "b")
    holds.place(withdrawn.signer, reason="A dispute", by="test")
    voice_consent.withdraw(withdrawn.signer, by="test")
    old_version = current_engine().version
    settings.SAYSO_SPEAKER_MODEL = None
    current_engine.cache_clear()

    start_rebuilding()
    run_jobs()
    versions = dict(VoiceSample.objects.values_list("signature", "engine_version"))
    assert versions == {kept.pk: current_engine().version, withdrawn.pk: old_version}
    assert signs(f"{TRUE}-2", "a").voice_details["speaker_model"] is False

    VoiceSample.objects.filter(signature=kept).update(engine_version="older")
    call_command("rebuild_voiceprints")
    before, after = capsys.readouterr().out.split("After")
    assert "older" in before
    assert "older" not in after


def test_a_refit_shows_before_and_after_and_changes_nothing_unless_applied(signs, capsys):
    signs(f"{TRUE}-1")
    signs(f"{TRUE}-2")
    auditing.reject(signs(f"{IMPOSTOR}-1").pk, fraud=True, **DECISION)

    call_command("refit_calibration")
    printed = capsys.readouterr().out
    assert all(part in printed for part in ("1 true signers and 1 impostors", "Before", "After"))
    assert not StoredCalibration.objects.exists()

    call_command("refit_calibration", "--apply")
    checked = signs(f"{TRUE}-3")
    assert checked.voice_details["score"] != checked.voice_details["scores"]["shipped"]
