import hashlib
import io
from datetime import timedelta

import pytest
from cryptography import x509
from django.utils import timezone

from desk import failed_jobs
from signatures.background import jobs
from signatures.errors import ConflictError
from signatures.evidence import downloads, making, seals
from signatures.evidence.bundles.verifying import verify
from signatures.evidence.manifest import name_in
from signatures.models import AuditEvent, EventKind, EvidenceKind, Job, Recording, Signature, VoiceCheck
from signatures.reviews import flagging
from signatures.services import calls, documents, sealing
from signatures.storage import files
from signatures.trail import audit
from speech import audio
from tests import auditing
from tests.records import make_document, make_signature, reloaded, run_jobs, sign
from tests.signatures.evidence.tools import completed, fetched, members_of, text_of, valid_signatures

DECISION = {"auditor": "auditor", "note": "Listened to both."}


def standing(signature, **options):
    """Signed and checked, with the sealing job not yet run."""
    sign(signature, **options)
    flagging.record_voice_check(signature.pk, VoiceCheck.REFERENCE, reasons=[], details={})
    return reloaded(signature)


def kinds(document):
    return list(document.events.values_list("kind", flat=True))


def stored_evidence():
    return {name for name, _ in files.store.written_under("evidence")}


def run_every_retry():
    while Job.objects.filter(name="seal", state="waiting").update(due_at=timezone.now()):
        run_jobs("seal")


def meanwhile(monkeypatch, happen):
    """Make something happen once, after the evidence is made and before it is kept."""
    make = making.first_evidence

    def interrupted(document):
        monkeypatch.undo()
        made = make(document)
        happen()
        return made

    monkeypatch.setattr(making, "first_evidence", interrupted)


def test_a_document_is_completed_only_once_its_evidence_can_be_fetched(organisation):
    document = standing(make_signature(organisation)).document
    with pytest.raises(ConflictError, match="not been completed"):
        fetched(document)
    assert reloaded(document).state == "open"

    run_jobs("seal")

    told = document.events.get(kind=EventKind.DOCUMENT_COMPLETED).payload
    assert reloaded(document).state == "completed"
    assert told["sealed_pdf_sha256"] == hashlib.sha256(fetched(document)).hexdigest()
    assert kinds(document)[-1] == "file.fetched"


def test_sealing_waits_for_the_whole_call_and_goes_on_the_moment_that_it_comes(organisation):
    signature = standing(make_signature(organisation), recorded=False)
    run_jobs("seal")
    assert reloaded(signature.document).state == "open"

    calls.keep_recording(signature.signed_in_id, audio.silence(1), [])
    run_jobs("seal")

    assert "signature-1/03-whole-call.wav" in members_of(fetched(signature.document, EvidenceKind.BUNDLE))
    assert not Job.objects.filter(name="seal").exists()


def test_a_recording_that_never_comes_is_recorded_and_certified_as_lost(organisation):
    signature = standing(make_signature(organisation), recorded=False)
    Signature.objects.update(signed_at=timezone.now() - sealing.RECORDING_WAIT - timedelta(seconds=1))
    run_jobs("seal")

    assert kinds(signature.document)[-2:] == ["call.recording_lost", "document.completed"]
    assert "whole call was LOST" in text_of(fetched(signature.document))


def test_two_workers_seal_once_and_leave_no_spare_files(organisation, monkeypatch):
    document, before = standing(make_signature(organisation)).document, stored_evidence()

    def another_worker_finishes_first():
        jobs.enqueue("seal", document.pk)
        run_jobs("seal")

    meanwhile(monkeypatch, another_worker_finishes_first)
    run_jobs("seal")

    assert kinds(document).count("document.completed") == 1
    assert stored_evidence() - before == {each.file for each in document.evidence.all()}
    assert not Job.objects.filter(name="seal").exists()


@pytest.mark.parametrize("change", ["void", "reject"])
def test_a_change_during_sealing_stops_it(organisation, monkeypatch, change):
    signature = standing(make_signature(organisation))
    changes = {
        "void": lambda: documents.void(signature.document_id, reason="Withdrawn.", by="test"),
        "reject": lambda: auditing.reject(signature.pk, **DECISION),
    }
    meanwhile(monkeypatch, changes[change])
    run_jobs("seal")

    assert reloaded(signature.document).state == {"void": "voided", "reject": "open"}[change]
    assert not signature.document.evidence.exists()


def test_sealing_that_cannot_succeed_ends_before_a_person_who_can_retry(organisation, other_organisation):
    document = standing(make_signature(organisation)).document
    name = Recording.objects.first().file
    kept = files.store.get(name)
    files.store.put(name, kept[:-1])
    run_every_retry()
    assert kinds(document)[-1] == "document.sealing_failed"
    assert sealing.has_failed(document)
    assert not failed_jobs.of(other_organisation.pk).exists()

    files.store.put(name, kept)
    failed_jobs.retry(failed_jobs.of(organisation.pk).get(name="seal"), organisation, by="test")
    run_jobs("seal")

    assert reloaded(document).state == "completed"
    assert not sealing.has_failed(document)


def test_an_altered_audit_trail_is_never_sealed(organisation):
    document = standing(make_signature(organisation)).document
    AuditEvent._base_manager.filter(kind=EventKind.SIGNATURE_REQUESTED).update(payload={"name": "Other"})
    run_every_retry()

    assert sealing.has_failed(document)


def test_each_later_finding_adds_an_addendum_and_nothing_is_resealed(organisation):
    document = completed(organisation, "a", "b")
    (first, second), sealed = document.signatures.all(), fetched(document)
    flagging.reopen_voice_check(first.pk, reason="Its reference was rejected.")
    flagging.record_voice_check(first.pk, VoiceCheck.REFERENCE, reasons=[], details={})
    auditing.confirm(first.pk, **DECISION)
    auditing.reject(second.pk, fraud=True, **DECISION)
    run_jobs(sealing.ADD_FINDINGS)

    addenda = [fetched(document, EvidenceKind.ADDENDUM, number=number) for number in (1, 2, 3)]
    for addendum, words in zip(addenda, ("in doubt", "has confirmed", "has REJECTED"), strict=True):
        assert words in text_of(addendum)
        assert hashlib.sha256(sealed).hexdigest() in text_of(addendum)
        assert valid_signatures(addendum) == 1
    assert fetched(document) == sealed
    assert (reloaded(document).state, kinds(document).count("document.addendum")) == ("completed", 3)
    assert members_of(fetched(document, EvidenceKind.BUNDLE))["addendum-3.pdf"] == addenda[2]
    assert [each.data for each in downloads.signers_copy(second, by="test")] == [sealed, addenda[2]]
    audit.verify(document)


def test_a_decision_before_sealing_needs_no_addendum(organisation):
    signature = sign(make_document(organisation).signatures.get())
    flagging.record_voice_check(signature.pk, VoiceCheck.MISMATCH, reasons=["It differs."], details={})
    auditing.confirm(signature.pk, **DECISION)
    run_jobs("seal", sealing.ADD_FINDINGS)

    assert {each.kind for each in signature.document.evidence.all()} == {
        "sealed_pdf",
        "certificate",
        "bundle",
    }


def test_old_evidence_still_verifies_after_the_seal_is_replaced(organisation):
    old = completed(organisation)
    seals.generate()
    new = completed(organisation)

    trusted = x509.load_pem_x509_certificates(downloads.seal_certificates())
    found = [verify(io.BytesIO(fetched(each, EvidenceKind.BUNDLE)), trusted).seal for each in (new, old)]
    assert found == [each for each in trusted if name_in(each) == organisation.name]
    assert valid_signatures(fetched(old)) == 1
