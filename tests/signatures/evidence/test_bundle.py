import hashlib
import json

import pytest

from signatures.errors import ConflictError
from signatures.evidence import references
from signatures.models import EvidenceKind, Signer, VoiceCheck
from signatures.reviews import flagging
from signatures.storage import files
from tests import auditing
from tests.records import SCRIPT, make_document, make_signature, reloaded, run_jobs, sign, signed_and_checked
from tests.signatures.evidence import sample_pdfs
from tests.signatures.evidence.tools import completed, completed_script, fetched, members_of, text_of


def json_in(document, name="signature-1/transcript.json"):
    return json.loads(members_of(fetched(document, EvidenceKind.BUNDLE))[name])


def test_it_says_which_policy_and_whose_phone_at_the_time(organisation):
    signature = make_signature(organisation, external_id="policy-88", metadata={"plan": "gold"})
    Signer.objects.update(phone="+14155550123")
    sign(signature)
    Signer.objects.update(phone="+14155550199")
    flagging.record_voice_check(signature.pk, VoiceCheck.REFERENCE, reasons=[], details={})
    run_jobs("seal")
    about, signer = (
        json_in(signature.document, "manifest.json")["document"],
        json_in(signature.document)["signer"],
    )

    assert about["external_id"] == "policy-88"
    assert about["metadata"] == {"plan": "gold"}
    assert signer["when_sent"]["phone"] == ""
    assert signer["when_signed"]["phone"] == "+14155550123"


def test_a_match_names_its_references_whose_recordings_can_be_fetched(organisation):
    first = signed_and_checked(make_signature(organisation))
    second, sha256 = sign(make_signature(organisation)), reloaded(first).reading.recording.sha256
    with pytest.raises(ConflictError, match="no earlier signature"):
        references.fetch(second, by="test")
    flagging.record_voice_check(
        second.pk, VoiceCheck.MATCH, reasons=[], details={"compared_with": [str(first.pk)]}
    )
    run_jobs("seal")
    held = members_of(references.fetch(reloaded(second), by="counsel").data)

    assert json_in(second.document)["references"][0]["sha256"] == sha256
    assert f"Compared with The signer's signature of {first.signed_at:%-d}" in text_of(
        fetched(second.document)
    )
    assert hashlib.sha256(held["reference-1.wav"]).hexdigest() == sha256
    assert first.events.last().payload["by"] == "counsel"


def test_a_signer_does_not_learn_when_another_signed_other_documents(organisation):
    earlier, shared = signed_and_checked(make_signature(organisation)), make_document(organisation, "a", "b")
    first, second = shared.signatures.all()
    flagging.record_voice_check(
        sign(first).pk, VoiceCheck.MATCH, reasons=[], details={"compared_with": [str(earlier.pk)]}
    )
    signed_and_checked(second)

    assert "The signer's signature of" not in text_of(fetched(shared))
    assert json_in(shared)["references"][0]["signature"] == str(earlier.pk)


def test_a_scripts_steps_and_answers_are_told_and_its_secret_is_not(organisation):
    document = completed_script(organisation)
    notice, _, question, *_ = json_in(document)["steps"]
    members, text = members_of(fetched(document, EvidenceKind.BUNDLE)), text_of(fetched(document))

    assert f"Step 1 {SCRIPT[0]['say']} Played to its end." in text
    assert f"Step 3 {SCRIPT[2]['ask']} Answered yes" in text
    assert "Other tries" not in text
    assert notice["audio"]["recording"] in members
    assert question["answer"] == "yes"
    assert not any(SCRIPT[4]["equals"].encode() in data for data in members.values())


def test_no_edition_stores_the_senders_pdf_again_and_each_stays_the_same(organisation):
    document = completed(organisation, pdf=(scan := sample_pdfs.scan()))
    first = fetched(document, EvidenceKind.BUNDLE)
    auditing.reject(document.signatures.get().pk, auditor="auditor", note="Another voice.")
    run_jobs("add_findings")

    assert fetched(document, EvidenceKind.BUNDLE, number=1) == first
    assert members_of(fetched(document, EvidenceKind.BUNDLE))["original.pdf"] == scan
    assert max(len(files.store.get(each.file)) for each in document.evidence.all()) < len(scan) / 2
