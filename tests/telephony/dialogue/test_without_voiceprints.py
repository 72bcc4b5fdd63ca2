"""An organisation that keeps no voiceprints."""

import pytest

from sayso.demo import cast
from signatures.models import Signature
from telephony.outcomes import CallOutcome
from telephony.prompts import Prompt
from tests.records import make_signature, reloaded, run_jobs, sign
from tests.telephony.direct_calls import DirectCall
from verification.models import VoiceSample


@pytest.fixture(autouse=True)
def keeps_none(organisation):
    organisation.keep_no_voiceprints = True
    organisation.save()


def test_no_consent_to_a_voiceprint_is_asked_or_recorded(api):
    signature = api.signature(statement=cast.TENANCY.text)

    call = DirectCall(signature["access_code"], [cast.TENANCY.samples()])

    assert call.outcome is CallOutcome.SIGNED
    assert [clip for clip in call.played if isinstance(clip, Prompt) and "voiceprint" in clip.value] == []
    consents = Signature.objects.get(pk=signature["id"]).signed_in.consents
    assert consents == {"recording": True, "signing": True, "voiceprint": False}


@pytest.mark.parametrize("consent", [True, False])
def test_the_voice_is_never_measured_and_the_document_is_sealed_without_an_auditor(organisation, consent):
    signatures = [sign(make_signature(organisation), voiceprint=consent) for _ in range(2)]
    run_jobs()

    assert [reloaded(each).voice_check for each in signatures] == ["not_used"] * 2
    assert [reloaded(each.document).state for each in signatures] == ["completed"] * 2
    assert not VoiceSample.objects.exists()


def test_a_script_with_little_speech_draws_no_warning(api):
    created = api.create(statement=None, script=[{"ask": "Do you agree?", "answer": "yes"}])
    assert "voice check" not in str(created.json()["warnings"])


def test_what_needs_a_voiceprint_is_refused(api):
    passphrase = api.create(signers=[{"external_id": "a", "name": "A", "require_passphrase": True}])
    enrolment = api.send("voice-requests/enrolments", external_id="a", signer_name="A", kind="passphrase")

    assert "keeps no voiceprints" in passphrase.text
    assert "keeps no voiceprints" in enrolment.text
