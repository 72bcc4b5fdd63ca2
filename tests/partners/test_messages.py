import socket
from datetime import timedelta

import pytest
from django.utils import timezone
from twilio.request_validator import RequestValidator

from partners.models import Message
from signatures import access_codes, links
from signatures.models import Signature, VoiceCheck
from signatures.services import phrases, signing
from speech import audio
from tests import auditing
from tests.records import STATEMENT, run_jobs, signed_and_checked
from tests.twilio_stand_in import TOKEN

EMAIL, PHONE = {"email": "signer@example.org"}, {"phone": "202 555 0143"}


def body(message):
    return message.get_body().get_content()


def states(api, signature):
    return [(each["channel"], each["state"]) for each in api.again(signature)["messages"]]


def row(signature):
    return Signature.objects.get(pk=signature["id"])


def report(client, text, token=TOKEN, **fields):
    url = text["StatusCallback"]
    return client.post(
        url, fields, headers={"X-Twilio-Signature": RequestValidator(token).compute_signature(url, fields)}
    )


def test_an_invitation_has_all_that_is_needed_to_sign(api, mailbox, twilio):
    signature = api.signature(EMAIL | {"name": "Zoë <b> & 王"}, title="Lease\nBcc: {other}@example.org")
    run_jobs()

    [message] = mailbox.messages
    assert (message["To"], message["From"]) == ("signer@example.org", "Test utility <sign@example.org>")
    assert message["Subject"] == "Test utility asks you to sign: Lease Bcc: {other}@example.org"
    for needed in ("Zoë <b> & 王", signature["link"], signature["access_code"], "(202) 555-0100", STATEMENT):
        assert needed in body(message)
    assert states(api, signature) == [("email", "sent")]


def test_nothing_is_sent_without_a_channel_and_an_address(api, mailbox, twilio):
    api.signature(PHONE)
    api.signature(EMAIL | PHONE | {"external_id": "b"}, deliver_by=[])
    run_jobs()

    assert (Message.objects.count(), mailbox.messages, twilio.messages) == (0, [], [])


def test_signers_in_order_are_invited_in_turn_and_all_get_the_sealed_copy(api, mailbox):
    signers = [{"external_id": who, "name": who, "email": f"{who}@example.org"} for who in "ab"]
    document = api.create(signers=signers, in_order=True).json()
    assert [each["state"] for each in document["signatures"]] == ["pending", "waiting"]
    for count, signature in enumerate(document["signatures"], 1):
        run_jobs()
        assert [each["To"] for each in mailbox.messages] == [each["email"] for each in signers[:count]]
        signed_and_checked(row(signature))
    run_jobs()

    sealed = api.fetch(f"documents/{document['id']}/sealed.pdf").content
    copies = {
        each["To"]: [file.get_content() for file in each.iter_attachments()] for each in mailbox.messages[2:]
    }
    assert copies == {"a@example.org": [sealed], "b@example.org": [sealed]}


def test_a_signer_who_repeats_is_invited_once_there_are_phrases_to_repeat(api, mailbox):
    signature = api.signature(EMAIL | {"repeat_after_me": True})
    assert states(api, signature) == []

    for _ in range(2):
        phrases.supply(signature["id"], [(STATEMENT, audio.silence(1))], by="test")
    assert states(api, signature) == [("email", "queued")]


def test_a_rejected_signer_is_told_to_sign_again_with_a_new_code(api, mailbox, twilio):
    signature = signed_and_checked(row(api.signature(EMAIL)), VoiceCheck.MISMATCH)
    auditing.reject(signature.pk, auditor="auditor", note="Another voice.")
    run_jobs()

    assert mailbox.messages[-1]["Subject"] == "Please sign again: Tenancy"
    assert access_codes.reveal(Signature.objects.get(supersedes=signature)) in body(mailbox.messages[-1])


def test_a_refused_address_is_reported_and_the_next_channel_is_used(api, mailbox, twilio):
    mailbox.reply = "550 No such mailbox"
    signature = api.signature(EMAIL | PHONE, deliver_by=["email", "sms"])
    run_jobs()

    [failure], [text] = api.events("message.failed"), twilio.messages
    assert "550 No such mailbox" in failure["data"]["details"]["problem"]
    assert states(api, signature) == [("email", "failed"), ("sms", "sent")]
    assert text["To"] == "+12025550143"
    assert signature["link"] in text["Body"]
    assert "Tenancy" not in text["Body"]


def test_a_busy_mail_server_is_tried_again(api, mailbox, later):
    mailbox.reply = "451 Try later"
    signature = api.signature(EMAIL)
    run_jobs()
    assert "451" in api.again(signature)["messages"][0]["problem"]

    mailbox.reply = "250 OK"
    later(minutes=2)
    assert (states(api, signature), len(mailbox.messages)) == ([("email", "sent")], 1)


def test_a_mail_server_that_stays_busy_ends_in_a_visible_failure(api, mailbox, later):
    mailbox.reply = "451 Try later"
    signature = api.signature(EMAIL)
    for _ in range(6):
        assert states(api, signature) == [("email", "queued")]
        later(hours=7)

    assert states(api, signature) == [("email", "failed")]


def test_a_channel_that_is_not_set_up_fails_visibly(api):
    signature = api.signature(EMAIL | PHONE, deliver_by=["email", "sms"])
    run_jobs()

    email, text = api.again(signature)["messages"]
    assert "SAYSO_SMTP_URL" in email["problem"]
    assert "SAYSO_TWILIO" in text["problem"]


def test_an_sms_with_an_unknown_outcome_is_never_sent_again(api, twilio, later):
    twilio.lose_answers = True
    signature = api.signature(PHONE, deliver_by=["sms"])
    run_jobs()
    later(hours=1)

    assert (len(twilio.messages), states(api, signature)) == (1, [("sms", "unknown")])


def test_an_sms_that_twilio_was_too_busy_for_is_sent_later(api, twilio, later):
    twilio.is_busy = True
    signature = api.signature(PHONE, deliver_by=["sms"])
    run_jobs()
    assert states(api, signature) == [("sms", "queued")]

    twilio.is_busy = False
    later(minutes=2)
    [text] = twilio.messages
    assert text["Body"].endswith("Reply STOP to stop texts.")


def test_an_sms_whose_connection_was_refused_is_sent_later(api, twilio, settings, later):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        settings.SAYSO_TWILIO_API_URL = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        signature = api.signature(PHONE, deliver_by=["sms"])
        run_jobs()

    settings.SAYSO_TWILIO_API_URL = twilio.settings["SAYSO_TWILIO_API_URL"]
    later(minutes=2)
    assert states(api, signature) == [("sms", "sent")]


def test_a_text_from_an_unregistered_number_says_who_must_act(api, client, twilio):
    api.signature(PHONE, deliver_by=["sms"])
    run_jobs()
    report(client, twilio.messages[0], MessageStatus="undelivered", ErrorCode="30034")

    assert "must register" in Message.objects.get().problem


def test_an_sms_whose_worker_died_is_never_sent_again(api, twilio):
    signature = api.signature(PHONE, deliver_by=["sms"])
    Message.objects.update(state="sending")
    run_jobs()

    assert (twilio.messages, states(api, signature)) == ([], [("sms", "unknown")])


@pytest.mark.parametrize(("status", "state"), [("delivered", "delivered"), ("undelivered", "failed")])
def test_the_carriers_reports_count_once_in_any_order_and_only_when_signed(
    api, client, twilio, status, state
):
    signature = api.signature(PHONE, deliver_by=["sms"])
    run_jobs()
    [text] = twilio.messages
    assert report(client, text, token="wrong", MessageStatus="failed").status_code == 403

    for each in (status, "sent", status):
        assert report(client, text, MessageStatus=each, ErrorCode="30003").status_code == 204
    assert states(api, signature) == [("sms", state)]
    assert len(api.events("message.")) == 1 + (state == "failed")


def test_an_invitation_is_not_sent_once_the_document_is_void(api, mailbox):
    signature = api.signature(EMAIL)
    api.send(f"documents/{signature['document_id']}/void", reason="Sent in error")
    run_jobs()

    assert (mailbox.messages, states(api, signature)) == ([], [("email", "cancelled")])


def test_those_who_were_invited_are_told_of_a_void_but_not_its_reason(api, mailbox):
    signers = [{"external_id": who, "name": who, "email": f"{who}@example.org"} for who in "ab"]
    document = api.create(signers=signers, in_order=True).json()
    run_jobs()
    api.send(f"documents/{document['id']}/void", reason="Suspected fraud")
    run_jobs()

    _, notice = mailbox.messages
    assert notice["To"] == "a@example.org"
    assert notice["Subject"] == "Test utility has withdrawn: Tenancy"
    assert "fraud" not in body(notice)


@pytest.mark.parametrize(("days", "notices"), [(2, 1), (60, 0)])
def test_a_signer_is_told_of_an_earlier_deadline_and_not_of_a_later(api, twilio, days, notices):
    signature, deadline = (
        api.signature(PHONE, deliver_by=["sms"]),
        timezone.localtime() + timedelta(days=days),
    )
    run_jobs()
    api.send(f"documents/{signature['document_id']}", "patch", expires_at=deadline.isoformat())
    run_jobs()

    assert sum(f"signature by {deadline:%-d %B %Y}" in text["Body"] for text in twilio.messages) == notices


def test_the_sender_can_read_why_a_signer_declined(api):
    signature = api.signature()
    signing.decline(signature["id"], reason="The rent is wrong")

    assert api.again(signature)["decline_reason"] == "The rent is wrong"
    assert api.read(f"documents/{signature['document_id']}")["reason"] == "The rent is wrong"


def test_reminders_come_at_their_interval_until_the_document_expires(api, mailbox, later):
    signature = api.signature(EMAIL, remind_every_days=12)
    api.signature(EMAIL, remind_every_days=None)
    for _ in range(8):
        later(days=6, seconds=1)

    assert [each["Subject"].startswith("Reminder") for each in mailbox.messages] == [False, False, True, True]
    assert api.again(signature)["state"] == "expired"


def test_a_partner_can_remind_once_an_hour(api, mailbox, later):
    path = f"signatures/{api.signature(EMAIL)['id']}/remind"
    assert [api.send(path).status_code for _ in range(2)] == [202, 409]
    later(minutes=61)
    assert api.send(path).status_code == 202


def test_a_new_code_ends_the_old_code_and_link(api, mailbox, twilio):
    old = api.signature(EMAIL)
    new = api.send(f"signatures/{old['id']}/code").json()
    run_jobs()

    assert access_codes.find(old["access_code"].replace(" ", "")) is None
    assert links.find(old["link"].rpartition("/")[2]) is None
    assert new["access_code"] in body(mailbox.messages[-1])


def test_a_corrected_address_gets_new_codes_for_all_that_is_unsigned(api, mailbox):
    signed, *unsigned = (api.signature({"email": "wrong@example.org"}) for _ in range(3))
    signed_and_checked(row(signed))
    run_jobs()
    mailbox.messages.clear()
    api.send(f"signatures/{unsigned[0]['id']}/signer", "patch", name="Right Name", **EMAIL)
    run_jobs()

    assert [each["To"] for each in mailbox.messages] == ["signer@example.org"] * 2
    assert all(api.again(each)["access_code"] != each["access_code"] for each in unsigned)
    assert [api.again(each)["signer"]["name"] for each in (signed, *unsigned)] == [
        "Signer A",
        *["Right Name"] * 2,
    ]


def test_a_correction_that_changes_no_address_keeps_the_code(api):
    signature = api.signature(PHONE)
    path = f"signatures/{signature['id']}/signer"
    corrected = api.send(path, "patch", phone="+1 (202) 555-0143", language="es").json()

    assert (corrected["access_code"], corrected["signer"]["language"]) == (signature["access_code"], "es")
    assert api.send(path, "patch", phone="12").json()["errors"][0]["field"] == "phone"


def test_a_letter_prints_the_statement_number_and_code_as_plain_text(api, twilio, text_of):
    signature = api.signature({"name": "#panic() *Zoë*"})
    letter = text_of(api.fetch(f"signatures/{signature['id']}/letter.pdf").content)

    for needed in ("#panic() *Zoë*", STATEMENT, signature["access_code"], "(202) 555-0100"):
        assert needed in letter
    assert row(signature).events.filter(kind="file.fetched").exists()


def test_nothing_runs_off_a_letter_and_each_sheet_says_whose_it_is(api, twilio, text_of):
    signature = api.signature(title="T" * 200, statement=" ".join([STATEMENT] * 20))
    letter = text_of(api.fetch(f"signatures/{signature['id']}/letter.pdf").content)

    assert "Sheet 2 for Signer A" in letter
    for whole in ("T" * 200, signature["link"]):
        assert whole in letter.replace(" ", "")
