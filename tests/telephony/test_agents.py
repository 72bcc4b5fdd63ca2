"""Live calls with an agent, and what is asked of a call besides a voice."""

from datetime import timedelta

import pytest
from django.utils import timezone

from signatures import links
from signatures.errors import ConflictError
from signatures.evidence.account import account_of
from signatures.evidence.summary import doubts_about
from signatures.models import Call, Job, Step
from signatures.services import calls, origin, signing
from speech import audio
from telephony.call_me.requests import DIAL
from telephony.carriers.help_line import transfer_number
from telephony.dialogue.actions import AskKeys
from telephony.models import CallRequest
from telephony.prompts import Prompt
from tests.records import ALL_CONSENTS, attempt, code_of, heard_as_written, make_signature, reloaded
from tests.telephony.direct_calls import DirectCall
from tests.telephony.recorded_line import RecordedLine, hear
from tests.telephony.test_call_me import NUMBER, with_phone

AGENTS_LINE = "+18005550177"


@pytest.fixture
def signature(organisation, twilio, settings):
    settings.SAYSO_CALL_ME_FROM_HOUR, settings.SAYSO_CALL_ME_UNTIL_HOUR = 0, 24
    return with_phone(make_signature(organisation), NUMBER)


@pytest.fixture
def to_be_rung(signature):
    signature.needs_callback = True
    signature.save()
    return signature


def connected(signature, route="twilio", **details):
    call = calls.ring(route=route, carrier_id=str(Call.objects.count()), **details)
    calls.connect(call.pk, code_of(signature))
    return reloaded(call)


def signed_on(call):
    calls.note_consent(call.pk, consents=ALL_CONSENTS)
    attempt(call)
    attempt(call, Step.DIGITS)
    signing.sign(call.pk)
    return heard_as_written(call.signature)


def hand_over(api, signature, **details):
    return api.send(f"signatures/{signature.pk}/handover", **{"agent_id": "desk-12"} | details)


@pytest.mark.parametrize(
    ("verstat", "meaning"),
    [
        ("TN-Validation-Passed-A", "full"),
        ("TN-Validation-Passed-A-Passthrough", "full"),
        ("TN-Validation-Passed", "full"),
        ("TN-Validation-Passed-A-Diverted", "partial"),
        ("TN-Validation-Passed-B", "partial"),
        ("TN-Validation-Failed", "failed"),
        ("TN-Validation-Failed-C", "failed"),
        ("No-TN-Validation", "none"),
        ("", "none"),
    ],
)
def test_each_verstat_has_its_meaning(verstat, meaning):
    assert origin.attestation_of(Call(attestation=verstat)) == meaning


@pytest.mark.parametrize(
    ("caller", "is_theirs"),
    [("(202) 555-0143", True), ("+12025550199", False), ("anonymous", False), ("", None)],
)
def test_the_callers_number_is_compared_with_the_one_on_file(signature, caller, is_theirs):
    assert connected(signature, caller=caller).from_signers_number is is_theirs


def test_the_number_on_file_is_flagged_when_its_attestation_failed(signature):
    signed = signed_on(connected(signature, caller=NUMBER, attestation="TN-Validation-Failed-A"))

    assert signed.flag_reasons == [origin.FORGED_NUMBER]
    assert "FAILED" in dict(account_of(signed))["Route"]
    assert "The carrier's attestation of the caller's number failed." in doubts_about(signed)


def test_the_evidence_keeps_the_comparison_that_was_made_at_the_time(signature):
    signed = signed_on(connected(signature, caller="+12025550199", attestation="TN-Validation-Failed-A"))
    signed = with_phone(signed, "+12025550199")

    assert signed.flag_reasons == []
    assert "NOT the number that was on file" in dict(account_of(signed))["Route"]


@pytest.mark.parametrize("route", ["twilio", "asterisk", "browser"])
def test_the_record_takes_no_other_route_from_a_signer_who_must_be_rung(to_be_rung, route):
    with pytest.raises(ConflictError, match="only on a call that Sayso places"):
        signed_on(connected(to_be_rung, route, caller=NUMBER))

    assert signed_on(connected(to_be_rung, origin.PLACED, caller=NUMBER)).state == "signed"


def test_a_signer_who_must_be_rung_and_rings_in_is_rung_back_once_they_can_hang_up(to_be_rung):
    call = DirectCall(code_of(to_be_rung), keys={Prompt.OFFER_CALLBACK: "1"})

    assert call.outcome == "callback_requested"
    assert Prompt.NOTICE not in call.played
    assert CallRequest.objects.get().number == NUMBER
    assert Job.objects.get(name=DIAL).due_at > Call.objects.get().created_at + timedelta(seconds=10)


def test_they_are_sent_to_the_sender_if_they_cannot_be_rung(to_be_rung, settings):
    settings.SAYSO_CALL_ME_COUNTRIES = ["GB"]

    assert DirectCall(code_of(to_be_rung), keys={Prompt.OFFER_CALLBACK: "1"}).outcome == "needs_callback"


def test_their_page_offers_only_the_call(client, to_be_rung):
    page = client.get(links.url_for(to_be_rung)).text

    assert "Call me now" in page
    assert "Ring us" not in page
    assert "Sign in the browser" not in page


def test_a_callback_needs_a_number(api, twilio):
    signer = {"external_id": "a", "name": "Signer A", "require_callback": True}

    assert api.create(signers=[signer]).json()["errors"][0]["field"] == "signers.0.phone"
    assert api.signature(signer | {"phone": NUMBER})["require_callback"] is True


def test_a_callback_needs_a_carrier(api):
    signer = {"external_id": "a", "name": "Signer A", "phone": NUMBER, "require_callback": True}

    assert "no carrier" in api.create(signers=[signer]).json()["detail"]


def test_the_dial_strings_keys_are_taken_while_the_greeting_plays():
    keys = (each for key in "482109375562#" for each in (key, audio.silence(0.1)))
    line = RecordedLine(audio.silence(0.5), *keys)

    assert hear(line, AskKeys((Prompt.GREETING, Prompt.ASK_CODE), 12)) == "482109375562"


def test_a_call_after_a_handover_names_the_agent_and_goes_back_to_them(api, signature, settings):
    answer = hand_over(api, signature, hand_back_to="(800) 555-0177").json()
    code = code_of(signature)
    signed = signed_on(call := connected(signature))
    calls.end(call.pk, "signed")

    assert answer["dial_string"] == f"{settings.SAYSO_PHONE_NUMBER},,{code}"
    assert "desk-12" in dict(account_of(signed))["Agent"]
    assert transfer_number(pk=call.pk) == AGENTS_LINE


def test_the_agent_is_not_rung_for_a_caller_who_has_hung_up(api, signature):
    hand_over(api, signature, hand_back_to=AGENTS_LINE)
    calls.end((call := connected(signature)).pk, "hung_up")

    assert transfer_number(pk=call.pk) == ""


def test_a_later_call_is_not_the_agents(api, signature, monkeypatch):
    hand_over(api, signature)
    later = timezone.now() + origin.HANDOVER_LASTS
    monkeypatch.setattr(timezone, "now", lambda: later)

    assert connected(signature).agent_id == ""


@pytest.mark.parametrize("number", ["+19005550177", "+442079460000", "911", "1&PJSIP/2"])
def test_a_call_is_handed_back_only_to_a_number_that_the_server_may_ring(api, signature, number):
    assert hand_over(api, signature, hand_back_to=number).json()["errors"][0]["field"] == "hand_back_to"


def test_a_signer_who_must_be_rung_cannot_be_handed_over(api, to_be_rung):
    assert hand_over(api, to_be_rung).status_code == 409


@pytest.mark.parametrize("is_right", [True, False])
def test_asterisk_takes_the_code_from_the_extension_and_never_keeps_it(client, signature, settings, is_right):
    settings.SAYSO_ASTERISK_KEY = "key"
    extension = f"*{code_of(signature)}" if is_right else f"*{code_of(signature)}0"
    client.post(
        "/asterisk/ticket", {"from": NUMBER, "to": extension}, headers={"Authorization": "Bearer key"}
    )
    call = Call.objects.get()

    assert call.signature == (signature if is_right else None)
    assert call.dialled == ""
