import re
import shutil
import subprocess
from contextlib import chdir
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django.utils.html import strip_tags

import telephony
from signatures import access_codes, links, translating
from signatures.models import Call, Document, Signature, Signer, VoiceCheck
from signatures.privacy import erasure
from signatures.privacy.report import Report
from signatures.reviews import flagging
from signatures.services import calls, documents
from signatures.viewing.pages import outline
from tests import auditing
from tests.programs import needs
from tests.records import (
    PDF,
    SCRIPT,
    attempt,
    code_of,
    make_document,
    make_signature,
    open_call,
    reloaded,
    sign,
    signed_and_checked,
)

pytestmark = pytest.mark.usefixtures("twilio")


@pytest.fixture
def signature(organisation):
    return make_signature(organisation)


def text_at(client, signature, path=""):
    return client.get(links.url_for(signature) + path, follow=True).text


def status_of(client, signature):
    return client.get(f"{links.url_for(signature)}/status").json()


def test_without_scripts_the_page_shows_all_that_is_needed_to_ring(client, signature):
    page = text_at(client, signature)

    for needed in ("Test utility", "Tenancy agreement", signature.statement, "+1 202-555-0100"):
        assert needed in page
    assert access_codes.reveal(signature) in page
    assert f'href="tel:+12025550100,,{code_of(signature)}"' in page
    assert client.get(f"{links.url_for(signature)}/document").content == PDF


def test_opening_any_address_writes_nothing_and_leaves_no_trace(client, signature):
    with CaptureQueriesContext(connection) as queries:
        responses = [
            client.get(links.url_for(signature) + path)
            for path in ("", "/status", "/document", "/browser", "/decline", "/call-me", "/copy")
        ]

    assert [response.status_code for response in responses] == [200] * 5 + [302] * 2
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}
    assert not client.cookies
    assert all(
        "no-store" in each["Cache-Control"] and each["X-Robots-Tag"] == "noindex" for each in responses[:5]
    )


def test_a_partners_text_stays_text(client, organisation):
    signature = make_signature(organisation, title="<script>alert(1)</script>")
    type(signature).objects.update(statement="<i>I agree</i> to [the <u>rent</u>]", signer_name="<img src=x>")
    pages = "".join(text_at(client, signature, path) for path in ("", "/browser", "/decline"))

    assert not re.search("<script>|<i>|<u>|<img src=x", pages)
    assert "to <b>the &lt;u&gt;rent&lt;/u&gt;</b>" in pages


@pytest.mark.parametrize(
    "change", [lambda token: token[:-1], lambda token: token[:32] + "0" * 32, lambda token: "é%00"]
)
def test_a_wrong_link_shows_nothing_of_the_document(client, signature, change):
    response = client.get(f"/sign/{change(links.token_for(signature))}")

    assert response.status_code == 404
    assert "Tenancy" not in response.text


@pytest.mark.parametrize("added", [".", ")", "/", "%3E", "/%20and%20more"])
def test_a_link_works_with_whatever_a_mail_program_adds_to_it(client, signature, added):
    assert access_codes.reveal(signature) in text_at(client, signature, added)


def test_a_link_that_lost_its_token_says_so(client):
    assert "This link does not work" in client.get("/sign/").text


def test_a_failed_request_does_not_put_the_link_in_the_log(client, signature, caplog):
    caplog.set_level("WARNING", "django.request")
    client.get(links.url_for(signature)[:-1] + "/copy")
    client.get(links.url_for(signature)[:-1] + "/")
    client.post(links.url_for(signature) + "/no/such/page")

    assert caplog.text.count(signature.pk.hex) == 3
    assert links.token_for(signature)[32:-1] not in caplog.text


def test_the_page_follows_the_call(client, signature):
    seen = [status_of(client, signature)]
    call = open_call(signature)
    for step in (
        lambda: None,
        lambda: attempt(call, reason="too_few_words"),
        lambda: attempt(call),
        lambda: calls.end(call.pk, "hung_up"),
    ):
        step()
        seen.append(status_of(client, signature))

    assert [each["live"] for each in seen] == [False, True, True, True, False]
    for each, words in zip(
        seen, ("Ready", "say your statement", "did not match", "heard you", "nothing was signed"), strict=True
    ):
        assert words in each["message"]


@pytest.mark.parametrize(
    ("method", "path"), [("get", "/copy"), ("get", "/call-me"), ("post", ""), ("post", "/browser")]
)
def test_an_address_that_is_opened_in_the_wrong_way_leads_back_to_the_page(client, signature, method, path):
    response = getattr(client, method)(links.url_for(signature) + path, follow=True)

    assert access_codes.reveal(signature) in response.text


def test_a_call_whose_server_has_died_is_over_within_a_minute(client, signature):
    call, a_while_ago = open_call(signature), timezone.now() - timedelta(seconds=50)
    Call.objects.update(created_at=a_while_ago, alive_at=a_while_ago)

    assert "nothing was signed" in status_of(client, signature)["message"]
    calls.end_lost_calls()
    assert reloaded(call).outcome == "lost"


def test_a_long_call_is_not_lost_while_its_server_lives(client, signature):
    call, long_ago = open_call(signature), timezone.now() - timedelta(minutes=10)
    Call.objects.update(created_at=long_ago, alive_at=long_ago)
    calls.keep_alive([call.pk])
    calls.end_lost_calls()

    assert status_of(client, signature)["live"]


def test_a_call_that_was_wrongly_given_up_gets_its_true_outcome(signature):
    call = open_call(signature)
    for outcome in ("lost", "signed", "lost"):
        calls.end(call.pk, outcome)

    assert reloaded(call).outcome == "signed"


def test_the_link_of_a_rejected_signature_says_whether_it_has_been_given_again(client, signature):
    signed_and_checked(signature, VoiceCheck.MISMATCH)
    auditing.reject(signature.pk, auditor="Auditor", note="Unclear.")
    rejected = reloaded(signature)
    assert "has to be given again" in text_at(client, rejected)

    signed_and_checked(signature.document.signatures.get(state="pending"))
    assert "has since been given again" in text_at(client, rejected)
    assert "Download your copy" not in text_at(client, rejected)


def test_a_purged_document_offers_no_copy(client, signature):
    erasure.purge(signed_and_checked(signature).document, Report(), by="test")
    page = text_at(client, signature)

    assert "no longer kept" in page
    assert "Download" not in page


def test_the_page_says_how_long_a_cool_off_lasts(client, signature):
    call = open_call(signature)
    for _ in range(3):
        attempt(call, reason="too_few_words")

    assert "in 15 minutes" in status_of(client, signature)["message"]


def test_a_flag_is_not_shown_to_whoever_holds_the_link(client, signature):
    sign(signature)
    before = text_at(client, signature)
    flagging.record_voice_check(signature.pk, VoiceCheck.MISMATCH, reasons=["The voice differs."], details={})

    assert "has been recorded" in before
    assert text_at(client, signature) == before


def test_the_signers_copy_comes_once_the_document_is_sealed(client, signature):
    url = f"{links.url_for(signature)}/copy"
    assert client.post(url).status_code == 302
    signed_and_checked(signature)
    copy = client.post(url)

    assert "Download your copy" in text_at(client, signature)
    assert copy["Content-Type"] == "application/pdf"
    assert b"/ByteRange" in copy.content


def test_declining_needs_a_reason_and_ends_the_document(client, organisation):
    first, second = make_document(organisation, "a", "b").signatures.all()
    url = f"{links.url_for(first)}/decline"
    for bad in (" ", "x" * 1001, "\0"):
        assert "Please give a reason" in client.post(url, {"reason": bad}).text
    for reason in ("The rent is wrong.", "Again."):
        client.post(url, {"reason": reason})

    assert first.events.get(kind="signature.declined").payload["reason"] == "The rent is wrong."
    assert "You have declined" in text_at(client, first)
    assert "Another signer has declined" in text_at(client, second)


def test_a_signature_that_has_been_given_cannot_be_declined(client, signature):
    client.post(f"{links.url_for(sign(signature))}/decline", {"reason": "Second thoughts."})

    assert reloaded(signature).state == "signed"


@pytest.mark.parametrize(
    ("close", "words"),
    [
        (lambda document: documents.void(document.pk, reason="Error", by="test"), "withdrawn"),
        (
            lambda document: Document.objects.update(expires_at=timezone.now() - timedelta(seconds=1)),
            "has passed",
        ),
    ],
)
def test_a_closed_document_gives_neither_code_nor_file(client, signature, close, words):
    close(signature.document)
    for path in ("", "/document", "/browser", "/decline"):
        page = text_at(client, signature, path)
        assert words in page
        assert access_codes.reveal(signature) not in page


def test_a_signer_who_must_wait_sees_no_code_yet(client, organisation):
    second = make_document(organisation, "a", "b", in_order=True).signatures.last()

    assert "signs before you" in text_at(client, second)
    assert "Access code" not in text_at(client, second)


def test_a_signer_whose_phrases_have_not_come_is_asked_to_wait(client, signature):
    Signature.objects.update(by_repetition=True)

    assert client.get(links.url_for(signature) + "/status").json()["phase"] == "waiting"
    assert "still preparing" in text_at(client, signature)


def test_a_signer_is_told_beforehand_that_their_passphrase_is_needed(client, signature):
    assert "passphrase" not in text_at(client, signature)
    Signature.objects.update(needs_passphrase=True)
    assert "asked for your passphrase" in text_at(client, signature)


def test_every_word_of_the_pages_can_be_translated(client, signature, settings, tmp_path):
    needs("msgfmt")
    shutil.copytree(Path(telephony.__file__).with_name("page"), tmp_path / "page")
    shutil.copytree(settings.SAYSO_TEMPLATE_DIRS[-1] / "signing", tmp_path / "signing")
    shutil.copy(translating.__file__, tmp_path)
    (tmp_path / "locale").mkdir()
    with chdir(tmp_path):
        call_command("makemessages", locale=["he"], verbosity=0)
    # Each message becomes a mark, so that any English left on a page is one that a translator cannot reach.
    catalogue = tmp_path / "locale/he/LC_MESSAGES/django.po"
    header, messages = catalogue.read_text().split("\n\n", 1)
    messages = re.sub(r'(msgid "en"\nmsgstr )""', r'\1"he"', messages)
    catalogue.write_text(header + "\n\n" + re.sub(r'(msgstr(\[\d\])? )""', r'\1"~"', messages))
    subprocess.run(["msgfmt", catalogue, "-o", catalogue.with_suffix(".mo")], check=True)
    assert 'lang="en"' in text_at(client, signature)
    settings.LOCALE_PATHS = [tmp_path / "locale"]
    Signer.objects.update(language="he", phone="+12025550143")
    pages = "".join(text_at(client, signature, path) for path in ("", "/browser", "/decline"))

    theirs = f"Test utility Tenancy agreement {signature.statement} {signature.spoken_form}"
    theirs += f" {outline(PDF).pages[0].paragraphs}"
    english = set(re.findall("[A-Za-z]+", strip_tags(pages)))
    assert english - set(re.findall("[A-Za-z]+", theirs)) == set()
    assert pages.count('<html lang="he" dir="rtl">') == 3


def test_the_page_shows_each_step_of_a_script_and_never_its_secret(organisation, client):
    script = [*SCRIPT, {"say": "Fees are [high] & rising."}]
    page = client.get(links.url_for(make_signature(organisation, script=script))).text

    assert "Do you understand your rights and duties?" in page
    assert "<b>high</b> &amp; rising" in page
    assert "hmac" not in page


def test_a_signer_who_is_locked_out_is_told_to_ask_for_a_new_code(organisation, client):
    signature = make_signature(organisation, script=SCRIPT)
    Signature.objects.update(wrong_secrets=6)

    assert "ask the sender for a new code" in client.get(links.url_for(signature)).text
