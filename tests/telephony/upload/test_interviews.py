"""Uploading an interview: the record, the evidence, and long files."""

from datetime import timedelta

import pytest
from django.utils import timezone

from compliance.interview.following import UNHEARD
from signatures.evidence.account import account_of
from signatures.models import Call, Job, Signature
from signatures.services import signers, signing
from speech import audio
from telephony.models import LongUpload
from telephony.upload import long_files
from telephony.upload.word_check import SHORT_SECONDS
from tests import records
from tests.interviews import SCRIPT, agent, honest_turns, interview, post, shared_case
from tests.records import heard_as_written, make_signature, reloaded, run_jobs
from tests.signatures.privacy.traces import files_in_store


@pytest.fixture
def signature(organisation):
    return make_signature(organisation, script=SCRIPT)


@pytest.fixture
def honest():
    return interview(*honest_turns())


@pytest.fixture
def queued(api, signature, honest, settings):
    """The answer to an upload that its size sends to a worker."""
    settings.SAYSO_MAX_UPLOAD_BYTES = 1000
    return post(api, signature.pk, honest)


def test_an_interview_signs_and_is_reported_in_the_times_of_the_file(api, signature, honest):
    lead_in = agent(audio.silence(10))
    answer = post(api, signature.pk, interview(lead_in, honest), start=10).json()
    notice, question, _ = answer["steps"]
    signature = heard_as_written(signature)

    assert answer["signed"] is True
    assert notice["agent"]["start"] == pytest.approx(11.5, abs=0.3)
    assert question["signer"]["answer"] == "yes"
    assert question["signer"]["start"] > question["agent"]["end"]
    assert signature.answers == {"agreed": "yes"}
    assert signature.flag_reasons == [UNHEARD]
    assert signature.signed_in.recording.seconds == pytest.approx(audio.seconds(honest) + 2, abs=0.6)
    assert "from 10 s into their file" in dict(account_of(signature))["Whole call"]


def test_the_evidence_gives_the_agent_and_the_senders_time_beside_the_uploads(api, signature, honest):
    post(api, signature.pk, honest, agent_id="desk-12", recorded_at="2025-03-04T09:30:00-05:00")
    account = dict(account_of(heard_as_written(signature)))

    assert "desk-12" in account["Agent"]
    assert account["Recorded"].startswith("4 March 2025, 14:30:00 UTC, by the sender's word")
    assert f"uploaded on {timezone.now():%-d %B %Y}" in account["Recorded"]


def test_a_missing_step_is_named_and_nothing_is_signed(api, signature):
    answer = post(api, signature.pk, interview(*honest_turns()[1:])).json()

    assert answer["reason"] == "not_read"
    assert answer["detail"].startswith("Step 1:")
    assert reloaded(signature).state == "pending"


@pytest.mark.parametrize(("channel", "cause"), [(None, "Name the signer's"), ("left", "it is the agent's")])
def test_the_signers_channel_must_be_named_rightly(api, signature, honest, channel, cause):
    [error] = post(api, signature.pk, honest, channel=channel).json()["errors"]

    assert error["field"] == "channel"
    assert cause in error["detail"]
    assert not Call.objects.exists()


def test_no_recording_can_satisfy_a_key_step(api, organisation, honest):
    answer = post(api, make_signature(organisation, script=records.SCRIPT).pk, honest)

    assert answer.status_code == 409
    assert answer.json()["detail"].startswith("Step 5 asks for a secret")


def test_a_long_file_is_finished_by_a_worker_which_keeps_only_the_excerpt(api, signature, honest):
    before = files_in_store()
    sound = interview(agent(audio.silence(SHORT_SECONDS)), honest)
    answer = post(api, signature.pk, sound, start=SHORT_SECONDS)
    [sent] = files_in_store() - before
    run_jobs(long_files.CHECK_UPLOAD, "destroy_files")
    result = api.read(f"uploads/{answer.json()['id']}")
    [event] = api.events("upload.finished")

    assert answer.status_code == 202
    assert answer.json()["state"] == "queued"
    assert result["state"] == "checked"
    assert result["signed"] is True
    assert result["steps"][0]["agent"]["start"] > SHORT_SECONDS
    assert event["data"]["details"]["upload"] == result["id"]
    assert sent not in files_in_store()
    assert reloaded(signature).signed_in.created_at == LongUpload.objects.get().created_at


def test_a_worker_that_is_killed_as_it_signs_leaves_the_work_to_another(api, signature, queued, monkeypatch):
    def sign_and_die(*arguments, sign=signing.sign):
        sign(*arguments)
        raise SystemExit

    with monkeypatch.context() as patch:
        patch.setattr(signing, "sign", sign_and_die)
        with pytest.raises(SystemExit):
            run_jobs(long_files.CHECK_UPLOAD)
    assert reloaded(signature).state == "pending"
    Job.objects.update(due_at=timezone.now() - timedelta(seconds=1))
    run_jobs(long_files.CHECK_UPLOAD)

    assert api.read(f"uploads/{queued.json()['id']}")["signed"] is True
    assert signature.events.filter(kind="signature.signed").count() == 1


def test_only_one_upload_waits_for_a_signature(api, signature, honest, queued):
    assert post(api, signature.pk, honest).status_code == 409


def test_a_queued_upload_cannot_sign_once_the_code_is_replaced(api, signature, queued):
    signers.correct(signature.signer_id, by="test", email="other@example.org")
    run_jobs(long_files.CHECK_UPLOAD)
    result = api.read(f"uploads/{queued.json()['id']}")

    assert result["state"] == "failed"
    assert "replaced" in result["detail"]
    assert reloaded(signature).state == "pending"


def test_an_upload_that_is_given_up_says_so(api, queued):
    Job.objects.filter(name=long_files.CHECK_UPLOAD).update(attempts=99)
    run_jobs(long_files.CHECK_UPLOAD)

    assert api.read(f"uploads/{queued.json()['id']}")["detail"] == long_files.GAVE_UP


def test_another_organisation_cannot_see_an_upload(other_api, queued):
    assert other_api.fetch(f"uploads/{queued.json()['id']}").status_code == 404


def test_a_large_file_that_is_too_long_or_no_audio_is_refused_at_once(
    api, signature, honest, settings, monkeypatch
):
    settings.SAYSO_MAX_UPLOAD_BYTES = 1000
    monkeypatch.setattr(long_files, "MAX_SECONDS", 5)

    assert "longer than" in post(api, signature.pk, honest).json()["detail"]
    assert "not audio" in post(api, signature.pk, b"not audio" * 500).json()["detail"]
    assert not LongUpload.objects.exists()


@pytest.mark.on_sqlite_only
@pytest.mark.parametrize(
    ("case", "reason", "cause"),
    [
        ("honest", "accepted", None),
        ("says-no", "refusal", None),
        ("no-answer", "no_answer", None),
        ("notice-unread", "not_read", None),
        ("other-amount", "accepted", 'said "five" for "two"'),
        ("other-name", "accepted", '"carter"'),
    ],
)
def test_only_the_honest_interview_is_sealed(
    api, shared, settings, word_model, open_model, case, reason, cause
):
    settings.SAYSO_OPEN_MODEL, settings.SAYSO_WORD_MODEL = open_model, word_model
    details, sound = shared_case(shared, case)
    sent = api.signature({"name": details["name"]}, statement=None, script=details["script"])
    answer = post(api, sent["id"], sound).json()
    run_jobs()
    signature = Signature.objects.get()

    assert answer["reason"] == reason
    assert cause in signature.flag_reasons[0] if cause else signature.flag_reasons == []
    assert (signature.document.state == "completed") is (case == "honest")
