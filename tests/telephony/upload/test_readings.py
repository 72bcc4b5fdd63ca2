import hashlib
import io
import os
import signal
import wave

import numpy as np
import pytest

from sayso.demo.cast import BENEFIT, MISREADING, TENANCY
from signatures.evidence.account import account_of
from signatures.models import Call
from signatures.scripts import of_statement
from signatures.services import hearings
from signatures.storage import files
from speech import audio
from telephony.recognition.child_process import ProcessLostError
from telephony.upload import process
from telephony.upload.channels import ChannelError, signers_channel
from telephony.upload.word_check import Expected, hear_upload
from tests.records import ACCEPT_FOR_DECLINE, heard_as_written, make_signature, reloaded
from tests.speech.encoding import FILES, encode
from verification.engine.registry import load_engine

CONSENT = "The signer agreed at 00:12."


@pytest.fixture
def signature(organisation):
    return make_signature(organisation, statement=TENANCY.text)


@pytest.fixture
def upload(api, signature):
    def upload(sound, by=api, **fields):
        data = sound if isinstance(sound, bytes) else audio.to_wav(sound)
        form = {"file": io.BytesIO(data), "consent": CONSENT, "voiceprint_consent": "true"} | fields
        return by.post(f"/api/v1/signatures/{signature.pk}/recording", form)

    return upload


def stereo(left, right):
    length = max(len(left), len(right))
    return np.column_stack([np.pad(side, (0, length - len(side))) for side in (left, right)]).astype(np.int16)


def wav(frames, *, rate, channels=1):
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((channels, 2, rate, 0, "NONE", ""))
        writer.writeframes(bytes(2 * channels * frames))
    return file.getvalue()


def test_an_upload_signs_with_the_partners_word_for_consent_and_no_digits(upload, signature):
    answer = upload(TENANCY.samples()).json()
    signature = reloaded(signature)
    consent = signature.events.get(kind="call.consented").payload

    assert (answer["signed"], signature.manner, signature.voice_check) == (True, "uploaded", "queued")
    assert [attempt.step for attempt in signature.attempts.all()] == ["statement"]
    assert (signature.signed_in.route, signature.signed_in.outcome) == ("upload", "signed")
    assert consent["attested"] == CONSENT
    assert consent["file_sha256"] == hashlib.sha256(audio.to_wav(TENANCY.samples())).hexdigest()
    assert upload(TENANCY.samples()).status_code == 409


@pytest.mark.parametrize("channels", [1, 2])
def test_a_reading_is_not_stored_again_beside_its_whole_recording(upload, signature, channels):
    said = TENANCY.samples()
    upload(said if channels == 1 else stereo(audio.silence(1), said))
    turn, whole = reloaded(signature).reading.recording, reloaded(signature).signed_in.recording

    assert files.read(turn) == audio.to_wav(said)
    assert len(files.store.get(turn.file)) < len(files.store.get(whole.file)) / 10


def test_nothing_is_given_as_heard_until_the_open_recogniser_has_heard_it(api, upload, signature):
    answer = upload(TENANCY.samples()).json()
    before = api.read(f"signatures/{signature.pk}")
    hearings.record_hearing(signature.pk, {reloaded(signature).reading_id: ACCEPT_FOR_DECLINE})
    [after] = api.read(f"signatures/{signature.pk}")["attempts"]

    assert "heard" not in answer
    assert "tenancy agreement" in answer["matched"]
    assert before["second_hearing"] == "queued"
    assert before["attempts"][0]["heard"] == ""
    assert after["heard"] == "i accept it"
    assert after["heard_by"] == "a stand-in"
    assert after["differences"][0]["said"] == "accept"
    assert after["matched"] == answer["matched"]


def test_failed_readings_use_up_the_same_three_tries(upload, signature):
    answers = [upload(MISREADING.samples()) for _ in range(3)]

    assert [answer.json()["signed"] for answer in answers] == [False] * 3
    assert upload(TENANCY.samples()).status_code == 409
    assert reloaded(signature).state == "pending"


def test_the_agent_cannot_sign_from_the_other_channel(upload, signature):
    call = stereo(TENANCY.samples(), BENEFIT.samples())
    unnamed = upload(call)

    assert (unnamed.status_code, unnamed.json()["errors"][0]["field"]) == (422, "channel")
    assert "different speech" in unnamed.json()["detail"]
    assert upload(call, channel="right").json()["signed"] is False
    assert upload(call, channel="left").json()["signed"] is True
    kept = audio.decode_channels(files.read(reloaded(signature).signed_in.recording))
    assert np.array_equal(kept.sound, call)


def test_a_second_track_is_a_second_channel(upload, signature):
    call = encode("m4a", TENANCY.samples(), BENEFIT.samples())

    assert "different speech" in upload(call).json()["detail"]
    assert upload(call, channel="right").json()["signed"] is False
    assert upload(call, channel="left").json()["signed"] is True


def test_the_reading_in_the_second_of_two_joined_files_signs(upload):
    answer = upload(audio.to_wav(audio.silence(1)) + audio.to_wav(TENANCY.samples())).json()

    assert answer["signed"] is True
    assert answer["seconds_lost"] == 0


@pytest.mark.parametrize(("seconds", "review"), [(0.05, "none_needed"), (1.5, "flagged")])
def test_a_loss_is_in_the_evidence_and_is_reviewed_if_it_could_hide_a_word(
    upload, signature, seconds, review
):
    whole = audio.to_wav(np.concatenate([TENANCY.samples(), audio.silence(2)]))
    answer = upload(whole[: -audio.silence(seconds).nbytes]).json()
    heard_as_written(reloaded(signature))
    signature, at = reloaded(signature), round(audio.seconds(TENANCY.samples()) + 2 - seconds, 1)

    assert answer["seconds_lost"] == seconds
    assert signature.state == "signed"
    assert signature.review == review
    assert signature.events.get(kind="call.recorded").payload["timeline"] == [{"at": at, "lost": seconds}]
    assert f"about {seconds} s at {at} s" in dict(account_of(signature))["Whole call"]


def test_a_refusal_on_a_second_track_is_never_dropped(upload):
    answer = upload((FILES / "two-tracks.m4a").read_bytes())

    assert answer.status_code == 422
    assert "different speech" in answer.json()["detail"]


def test_an_interpreters_voice_is_reviewed_and_makes_no_voiceprint(upload, signature):
    upload(TENANCY.samples(), speaker="interpreter")
    signature = reloaded(signature)

    assert (signature.review, signature.signed_in.consents["voiceprint"]) == ("flagged", False)


@pytest.mark.parametrize(
    ("data", "fields", "field", "cause"),
    [
        (b"not audio" * 50, {}, "file", "not audio"),
        (wav(8000, rate=8000), {"start": 2}, "start", "lasts 1.0 s"),
        (wav(8000, rate=8000), {"start": 0.5, "end": 0.5}, "end", "after the start"),
        (wav(8000, rate=8000), {"start": "nan"}, "start", "or equal to"),
        (wav(8000, rate=8000), {"recorded_at": "2999-01-01T00:00:00Z"}, "recorded_at", "still to come"),
        (wav(8000, rate=8000), {"recorded_at": "2020-01-01T00:00:00"}, "recorded_at", "timezone"),
        (wav(100_000, rate=1), {}, "file", "too low"),
        (wav(8000, rate=8000, channels=6), {}, "file", "6 channels"),
        (wav(8000, rate=8000), {"channel": "left"}, "channel", "only one channel"),
        (wav(8000, rate=8000), {"consent": " "}, "consent", "at least 1"),
        (wav(8000, rate=8000), {"voiceprint_consent": "perhaps"}, "voiceprint_consent", "boolean"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_upload_is_refused_by_name_and_leaves_nothing(upload, data, fields, field, cause):
    [error] = upload(data, **fields).json()["errors"]

    assert error["field"] == field
    assert cause in error["detail"]
    assert not Call.objects.exists()


@pytest.mark.parametrize("demand", ["needs_passphrase", "by_repetition", "needs_callback"])
def test_an_upload_cannot_stand_in_for_what_only_a_call_can_check(upload, signature, demand):
    type(signature).objects.update(**{demand: True})

    assert upload(TENANCY.samples()).status_code == 409
    assert not Call.objects.exists()


def test_a_file_over_the_size_limit_is_refused(upload, settings):
    settings.SAYSO_MAX_RECORDING_BYTES = 1000

    assert upload(TENANCY.samples()).status_code == 413


def test_another_organisation_cannot_upload(upload, other_api):
    assert upload(TENANCY.samples(), by=other_api).status_code == 404


def test_a_file_that_kills_the_decoder_harms_no_later_upload(upload):
    with pytest.raises(ProcessLostError):
        process.run_apart(os._exit, 1)

    assert upload(TENANCY.samples()).json()["signed"] is True


def test_a_file_that_hangs_the_decoder_harms_no_later_upload(upload, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(process, "ANSWER_SECONDS", 0.1)
        with pytest.raises(ProcessLostError):
            process.run_apart(signal.pause)

    assert upload(TENANCY.samples()).json()["signed"] is True


def test_the_reading_is_found_among_other_talk():
    call = np.concatenate(
        [MISREADING.samples(), audio.silence(6), TENANCY.samples(), audio.silence(3), MISREADING.samples()]
    )

    assert hear_upload(audio.to_wav(call), Expected(of_statement(TENANCY.text))).findings.shortfall is None


@pytest.mark.parametrize(("gain", "delay"), [(1, 0), (0.3, 0), (-1, 0), (0.8, 12), (0, 0)])
def test_one_voice_on_both_channels_needs_no_name(gain, delay):
    voice = TENANCY.samples()
    hiss = np.random.default_rng(0).normal(0, 20, len(voice))

    assert np.array_equal(
        signers_channel(stereo(voice, 0.99 * gain * np.roll(voice, delay) + hiss), None), voice
    )


@pytest.mark.parametrize("leak", [0, 0.05, 0.3])
def test_a_word_from_a_second_voice_is_noticed_through_crosstalk(leak):
    agent, word = TENANCY.samples(), BENEFIT.samples()[: audio.RATE]
    apart = stereo(agent, np.concatenate([np.zeros_like(agent), word]))
    with pytest.raises(ChannelError):
        signers_channel((apart @ [[0.7, leak], [leak, 0.7]]).astype(np.int16), None)


def test_every_way_of_saving_a_reading_is_accepted_and_matches(
    shared, statement_corpus, speaker_model, word_model, tmp_path
):
    engine = load_engine("default", speaker_model, tmp_path)

    def check(data, recording):
        script = of_statement(statement_corpus.recordings[recording]["text"])
        reading = hear_upload(data, Expected(script, word_model=word_model)).findings.steps[0].signer
        return reading.verdict.reason, engine.analyse(reading.samples, reading.verdict.transcript)

    voiceprint = engine.enrol(
        [check(audio.to_wav(statement_corpus.samples("libri-3664-1")), "libri-3664-1")[1]]
    )
    results = {}
    for path in (shared / "inputs/same-speech").iterdir():
        reason, analysis = check(path.read_bytes(), "libri-3664-3")
        results[path.name] = (reason, engine.check(voiceprint, analysis, 0.01).outcome)

    assert len(results) == 17
    assert {name: result for name, result in results.items() if result != ("accepted", "match")} == {}


def test_a_line_on_which_nobody_speaks_is_no_speech_heard(shared, upload):
    answers = [upload(path.read_bytes()).json() for path in (shared / "inputs/no-speech").iterdir()]

    assert [(answer["signed"], answer["detail"]) for answer in answers] == [(False, "No speech heard.")] * 3
