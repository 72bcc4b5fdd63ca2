from urllib.parse import urlencode
from xml.etree import ElementTree

import pytest
from twilio.request_validator import RequestValidator

from signatures.models import Call
from signatures.services import calls
from telephony.twilio.credentials import signed_by

pytestmark = pytest.mark.django_db
FIELDS = {"CallSid": "CA1", "To": "+15550100"}
SIGNATURE = "s+gUN5TcJZTowgiv4flS3NZWq9I="


@pytest.fixture(autouse=True)
def carrier(settings):
    settings.SAYSO_PUBLIC_URL, settings.SAYSO_TWILIO_AUTH_TOKEN = "https://sayso.example", "secret"


def post(client, token="secret", **changes):
    fields = FIELDS | changes
    signature = RequestValidator(token).compute_signature("https://sayso.example/twilio/voice", fields)
    form = "application/x-www-form-urlencoded"
    return client.post("/twilio/voice", urlencode(fields), form, headers={"X-Twilio-Signature": signature})


def test_known_signatures_are_accepted():
    assert signed_by("https://sayso.example/voice", FIELDS, SIGNATURE) == "twilio"
    assert signed_by("wss://sayso.example/media", {}, "C+GbWzFRY08chDb/LcuC22pIVEE=") == "twilio"


def test_a_call_is_connected_to_the_public_socket(client):
    twiml = ElementTree.fromstring(
        post(client, From="+12025550143", StirVerstat="TN-Validation-Passed-A").content
    )

    assert [verb.tag for verb in twiml] == ["Connect", "Redirect"]
    assert twiml.find("Connect/Stream").attrib == {"url": "wss://sayso.example/twilio/stream"}
    assert Call.objects.values_list("caller", "attestation").get() == (
        "+12025550143",
        "TN-Validation-Passed-A",
    )


def test_a_wrong_signature_is_refused(client):
    assert post(client, token="another").status_code == 403
    assert client.post("/twilio/voice", FIELDS, headers={"X-Twilio-Signature": "é"}).status_code == 403
    assert not Call.objects.exists()


def test_with_no_carrier_even_a_request_signed_with_no_token_is_refused(client, settings):
    settings.SAYSO_TWILIO_AUTH_TOKEN = ""
    response = post(client, token="")

    assert response.status_code == 403
    assert b"No carrier is configured" in response.content


def test_a_repeated_callback_is_one_call_and_cannot_be_answered_twice(client):
    assert post(client).content == post(client).content
    call = Call.objects.get()
    assert [calls.answer(call.pk), calls.answer(call.pk)] == [True, False]
    assert b"Stream" not in post(client).content
