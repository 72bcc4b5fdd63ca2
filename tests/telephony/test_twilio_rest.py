import pytest

from telephony.twilio.rest import NotSentError, UnknownOutcomeError, send_sms


def test_a_message_goes_from_the_configured_number(twilio):
    sid = send_sms("+12025550143", "Grüße")

    assert [message.dict() for message in twilio.messages] == [
        {"To": "+12025550143", "From": "+12025550100", "Body": "Grüße", "Sid": sid}
    ]


def test_a_refusal_carries_twilios_code(twilio):
    twilio.refuse_with = 21610
    with pytest.raises(NotSentError) as refusal:
        send_sms("+12025550143", "Hello")

    assert refusal.value.code == 21610


def test_a_lost_answer_is_an_unknown_outcome_and_is_not_retried(twilio):
    twilio.lose_answers = True
    with pytest.raises(UnknownOutcomeError):
        send_sms("+12025550143", "Hello")

    assert len(twilio.messages) == 1


def test_nothing_is_sent_until_an_account_is_configured(twilio, settings):
    settings.SAYSO_TWILIO_ACCOUNT_SID = ""
    with pytest.raises(NotSentError, match="SAYSO_TWILIO_ACCOUNT_SID"):
        send_sms("+12025550143", "Hello")

    assert twilio.messages == []
