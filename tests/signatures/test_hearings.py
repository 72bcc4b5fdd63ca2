"""What the record does with a second hearing, whoever made it."""

from dataclasses import replace

import pytest

from signatures.errors import ConflictError
from signatures.models import EventKind, EvidenceKind, Job, Manner, Organisation, Signer, Step, VoiceCheck
from signatures.privacy import erasure
from signatures.reviews import flagging
from signatures.services import documents, hearings, preconditions, signing
from signatures.trail import audit
from tests import auditing
from tests.records import (
    ACCEPT_FOR_DECLINE,
    attempt,
    heard_as_written,
    make_signature,
    open_call,
    reloaded,
    run_jobs,
    sign,
)
from tests.signatures.evidence.tools import fetched, members_of, text_of

AS_WRITTEN = replace(ACCEPT_FOR_DECLINE, differences=[], is_plain=True)
MATCHED = {"asked": "i decline it", "words": [{"text": word} for word in ("i", "decline", "it")]}


@pytest.fixture
def signed(organisation):
    return sign(make_signature(organisation), reading=MATCHED, heard=False)


def hear(signature, report):
    hearings.record_hearing(
        signature.pk, {turn.pk: report for turn in preconditions.turns_to_hear_again(signature)}
    )
    return reloaded(signature)


def confirmed_and_sealed(signature):
    flagging.record_voice_check(signature.pk, VoiceCheck.REFERENCE, reasons=[], details={})
    auditing.confirm(signature.pk, auditor="auditor", note="I listened.")
    run_jobs("seal")
    return signature.document


def test_the_voice_check_is_queued_only_when_the_hearing_has_finished(signed):
    assert not Job.objects.filter(name="check_voice").exists()
    hear(signed, AS_WRITTEN)
    assert Job.objects.filter(name="check_voice").count() == 1


def test_no_voice_check_can_make_an_unheard_signature_stand(signed):
    with pytest.raises(ValueError, match="second hearing"):
        flagging.record_voice_check(signed.pk, VoiceCheck.REFERENCE, reasons=[], details={})


def test_a_difference_flags_with_its_cause(signed):
    heard = hear(signed, ACCEPT_FOR_DECLINE)

    assert heard.second_hearing == "differs"
    assert heard.flag_reasons == [
        'The second hearing differs from the statement: said "accept" for "decline".'
    ]
    assert heard.document.state == "in_review"


def test_an_auditor_waits_for_the_voice_check_too(signed):
    hear(signed, ACCEPT_FOR_DECLINE)
    with pytest.raises(ConflictError):
        auditing.confirm(signed.pk, auditor="auditor", note="I listened.")


def test_a_hearing_is_recorded_once(signed):
    hear(signed, ACCEPT_FOR_DECLINE)
    hearings.record_no_hearing(signed.pk, "It failed.")

    assert hear(signed, AS_WRITTEN).second_hearing == "differs"
    assert signed.events.filter(kind=EventKind.SIGNATURE_HEARD).count() == 1


@pytest.mark.parametrize("turn", ["reading", "digits"])
@pytest.mark.parametrize(("is_plain", "reasons"), [(True, []), (False, [preconditions.OBJECTION])])
def test_a_doubt_from_the_call_waits_for_the_hearing_which_may_clear_it(
    organisation, turn, is_plain, reasons
):
    signed = sign(make_signature(organisation), heard=False, **{turn: {"may_have_objected": True}})

    assert signed.review == "none_needed"
    assert hear(signed, replace(AS_WRITTEN, is_plain=is_plain)).flag_reasons == reasons


def test_a_doubt_that_nothing_could_hear_goes_to_the_auditor(organisation):
    signed = sign(make_signature(organisation), reading={"may_have_objected": True}, heard=False)
    hearings.record_no_hearing(signed.pk, "It failed.")

    assert reloaded(signed).flag_reasons == ["It failed.", preconditions.OBJECTION]


def test_a_doubt_is_flagged_at_once_in_a_language_that_is_not_heard_again(organisation):
    call = open_call(signature := make_signature(organisation))
    Signer.objects.update(language="so")
    attempt(call, Step.PHRASE_BY_SOUND, asked=signature.statement)
    attempt(call, Step.REPETITION)
    attempt(call, Step.DIGITS, may_have_objected=True)
    signing.sign(call.pk, Manner.REPEATED_BY_SOUND)

    assert reloaded(signature).flag_reasons == [preconditions.OBJECTION]


def test_assent_by_keypad_has_nothing_to_hear(organisation):
    Organisation.objects.update(allow_keypad_assent=True)
    signing.sign(open_call(signature := make_signature(organisation)).pk, Manner.KEYPAD)

    assert reloaded(signature).second_hearing == ""
    assert list(Job.objects.filter(subject=signature.pk).values_list("name", flat=True)) == ["check_voice"]


def test_words_heard_after_an_erasure_are_not_kept(signed):
    reports = {signed.reading_id: ACCEPT_FOR_DECLINE}
    documents.void(signed.document_id, by="test", reason="Sent by mistake.")
    erasure.erase_signer(signed.signer, by="test")
    hearings.record_hearing(signed.pk, reports)

    assert reloaded(signed).flag_reasons == []
    assert "accept" not in str(list(signed.events.values_list("payload")))
    audit.verify(signed.document)


def test_the_trail_calls_heard_only_what_the_open_recogniser_heard(signed):
    hear(signed, ACCEPT_FOR_DECLINE)
    in_the_call = signed.events.filter(kind=EventKind.SIGNATURE_ATTEMPTED).first().payload
    [turn] = signed.events.get(kind=EventKind.SIGNATURE_HEARD).payload["turns"]

    assert "heard" not in in_the_call
    assert in_the_call["matched"] == "i decline it"
    assert turn["heard"] == "i accept it"


def test_the_evidence_says_who_heard_what_and_that_an_auditor_confirmed_it(signed):
    document = confirmed_and_sealed(hear(signed, ACCEPT_FOR_DECLINE))
    text = text_of(fetched(document, EvidenceKind.CERTIFICATE))
    transcript = members_of(fetched(document, EvidenceKind.BUNDLE))["signature-1/transcript.json"].decode()

    assert "Heard: i accept it" in text
    assert 'DIFFERS: said "accept" for "decline"' in text
    assert "An open recogniser, a stand-in, heard words that DIFFER" in text
    assert "An auditor was told so, and confirmed the signature." in text
    assert '"heard": "i accept it"' in transcript
    assert '"second_hearing": "differs"' in transcript


def test_a_certificate_gives_nothing_as_heard_without_a_hearing(signed):
    hearings.record_no_hearing(signed.pk, "It failed.")
    text = text_of(fetched(confirmed_and_sealed(signed), EvidenceKind.CERTIFICATE))

    assert "Heard:" not in text
    assert "NOT heard by an open recogniser" in text


def test_a_signature_from_before_there_was_a_second_hearing_stands_and_claims_none(signed):
    type(signed).objects.update(second_hearing="")
    flagging.record_voice_check(heard_as_written(signed).pk, VoiceCheck.REFERENCE, reasons=[], details={})
    run_jobs("seal")
    text = text_of(fetched(signed.document, EvidenceKind.CERTIFICATE))

    assert "Heard:" not in text
    assert "No open recogniser heard them." in text
