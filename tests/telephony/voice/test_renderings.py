"""Texts are rendered ahead by a worker, shared, and destroyed with their document. The voice is real."""

import pytest

import languages
from partners.models import Message
from signatures.background import jobs, schedule
from signatures.models import Job, Signature
from signatures.services import documents
from signatures.services.progress import SEAL
from signatures.storage import files
from speech.codecs import mulaw
from telephony.models import PendingRendering, Rendering
from telephony.prompts import Spoken
from telephony.voice import RENDER, ahead, renderings
from telephony.voice.texts import naming, texts_of
from tests.partners.bulk.test_batches import take_one_turn
from tests.partners.conftest import mailbox  # noqa: F401
from tests.records import make_signature, run_jobs

EMAIL = {"email": "signer@example.org"}
SCRIPT = [{"say": "Tell us of any change. Your name is {}."}, {"ask": "Do you agree?", "answer": "yes"}]


def scripted(organisation, name):
    script = [SCRIPT[0] | {"say": SCRIPT[0]["say"].format(name)}, SCRIPT[1]]
    return make_signature(organisation, name, script=script, title="Claim")


def files_of(signature):
    return set(Rendering.objects.filter(signature=signature.pk).values_list("file", flat=True))


def is_stored(name):
    return name in dict(files.store.written_under(name.rpartition("/")[0]))


@pytest.mark.usefixtures("own_voice")
def test_an_invitation_waits_until_the_texts_are_rendered(api, mailbox):  # noqa: F811
    api.signature(EMAIL | {"repeat_after_me": True})
    run_jobs("send_emails")
    assert mailbox.messages == []

    run_jobs(RENDER)
    schedule.tick()
    run_jobs()

    assert len(mailbox.messages) == 1


@pytest.mark.usefixtures("own_voice")
@pytest.mark.parametrize(("in_bulk", "left"), [(True, 1), (False, 0)])
def test_only_a_batchs_rendering_gives_way_to_a_seal(organisation, in_bulk, left):
    first, _ = scripted(organisation, "Ann"), scripted(organisation, "Bob")
    PendingRendering.objects.update(in_bulk=in_bulk)
    jobs.enqueue(SEAL, first.document_id)

    take_one_turn(RENDER, seconds=60)

    assert PendingRendering.objects.count() == left


@pytest.mark.usefixtures("own_voice")
def test_a_fixed_sentence_is_stored_once_and_a_personal_one_goes_with_its_document(organisation):
    first, second = scripted(organisation, "Ann"), scripted(organisation, "Bob")
    run_jobs()
    [personal], shared = files_of(first) - files_of(second), files_of(first) & files_of(second)
    assert len(shared) == 3

    documents.void(first.document_id, reason="", by="test")
    run_jobs()

    assert not is_stored(personal)
    assert all(map(is_stored, shared))


@pytest.mark.usefixtures("own_voice")
def test_renderings_are_encrypted_and_never_shared_between_organisations(organisation, other_organisation):
    ours, theirs = scripted(organisation, "Ann"), scripted(other_organisation, "Ann")
    run_jobs()
    [sentence] = renderings.sentences_of(Spoken("Do you agree?"), "en-US")
    sound = mulaw.encode(renderings.find(ours, sentence))

    assert files_of(ours).isdisjoint(files_of(theirs))
    assert not any(sound[800:832] in files.store.get(name) for name in files_of(ours))


@pytest.mark.usefixtures("own_voice")
def test_a_corrected_name_is_rendered_and_the_wrong_one_destroyed(api):
    statement = "I, {{name}}, have read this agreement, and I agree to all of it."
    template = api.template(title="Claim", statement=statement).json()
    signer = {"external_id": "a", "name": "Ann Smith"}
    [sent] = api.send(f"templates/{template['id']}/documents", signers=[signer]).json()["signatures"]
    run_jobs()
    signature = Signature.objects.get(pk=sent["id"])
    before = files_of(signature)

    assert api.send(f"signatures/{signature.pk}/signer", "patch", name="Anna Jones").status_code == 200
    run_jobs()

    signature.refresh_from_db()
    wanted = [each for clip in texts_of(signature) for each in renderings.sentences_of(clip, "en-US")]
    assert any("jones" in sentence.words for sentence in wanted)
    assert renderings.missing(signature, wanted) == []
    assert not any(map(is_stored, before))


@pytest.mark.usefixtures("own_voice")
def test_a_lost_file_is_forgotten_so_that_it_is_rendered_again(organisation):
    signature = scripted(organisation, "Ann")
    run_jobs()
    [sentence] = renderings.sentences_of(Spoken("Do you agree?"), "en-US")
    files.store.destroy(Rendering.objects.get(digest=sentence.digest).file)

    assert renderings.find(signature, sentence) is None
    assert renderings.missing(signature, [sentence]) == [sentence]


@pytest.fixture
def damaged_voice(settings, tmp_path):
    voice = languages.of("en").voice
    for path in (voice.folder_in(tmp_path) / file.name for file in voice.files):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("Not a voice.")
    settings.SAYSO_VOICES = tmp_path


@pytest.mark.usefixtures("damaged_voice")
def test_a_damaged_voice_holds_up_no_invitation(api, caplog):
    api.signature(EMAIL)
    run_jobs(RENDER)

    assert not PendingRendering.objects.exists()
    assert "is damaged" in caplog.text


@pytest.mark.usefixtures("damaged_voice")
def test_work_that_lost_its_job_is_resumed_and_given_up_if_it_keeps_killing_workers(organisation, caplog):
    make_signature(organisation)
    Job.objects.filter(name=RENDER).delete()
    PendingRendering.objects.update(attempts=ahead.MOST_ATTEMPTS)

    schedule.tick()
    run_jobs(RENDER)

    assert not PendingRendering.objects.exists()
    assert "is damaged" not in caplog.text


def test_with_no_voice_nothing_is_rendered_and_phrases_must_be_supplied(api):
    api.signature(EMAIL | {"repeat_after_me": True})

    assert not PendingRendering.objects.exists()
    assert not Message.objects.exists()


@pytest.mark.parametrize(
    ("title", "said"),
    [
        ("Tenancy agreement", "From Test utility: Tenancy agreement."),
        ("lease_2027 [final].pdf", "From Test utility: lease 2027 final."),
        ("租约 ☎ Lease", "From Test utility: Lease."),
        ("租约", "From Test utility."),
        ("Very " * 30 + "long", "From Test utility: " + " ".join(["Very"] * 16) + "."),
    ],
)
def test_the_naming_keeps_to_what_can_be_said(organisation, title, said):
    assert [clip.text for clip in naming(make_signature(organisation, title=title))] == [said]
