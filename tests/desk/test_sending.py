import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from partners.models import Batch, Template
from signatures.models import Document, Signer
from tests.desk.office import SHEET, STATEMENT, make_template
from tests.desk.people import url
from tests.records import PDF, code_of, make_signature, reloaded, run_jobs, signed_and_checked
from tests.records import STATEMENT as PLAIN_STATEMENT

OPTIONS = {"expires_at": "2999-01-01", "deliver_by": "none"}
SIGNERS = {
    "signers-TOTAL_FORMS": 6,
    "signers-INITIAL_FORMS": 0,
    "signers-0-name": "Sample One",
    "signers-0-external_id": "1",
}


def send(client, file=PDF, **changes):
    fields = {"title": "Lease", "statement": PLAIN_STATEMENT, "file": SimpleUploadedFile("a.pdf", file)}
    return client.post(url("documents_send"), fields | OPTIONS | SIGNERS | changes)


def test_a_sender_sends_a_document_follows_it_and_downloads_its_evidence(sender):
    sent = send(sender, **{"signers-2-name": "Sample Two", "signers-2-external_id": "2", "in_order": "on"})
    document = Document.objects.get()
    first, second = document.signatures.all()
    assert sent.url == url("documents_show", document)
    assert (first.state, second.state) == ("pending", "waiting")
    assert timezone.localdate(document.expires_at).isoformat() == OPTIONS["expires_at"]
    assert sender.get(url("signatures_code", first)).context["code"].replace(" ", "") == code_of(first)

    signed_and_checked(first)
    signed_and_checked(reloaded(second))
    bundle = url("documents_evidence", document, "bundle", 1)
    assert bundle.encode() in sender.get(sent.url).content
    assert "sealed.pdf" in zipfile.ZipFile(io.BytesIO(sender.get(bundle).content)).namelist()


@pytest.mark.parametrize(
    ("changes", "marked"),
    [
        ({"file": b"Not a PDF"}, "file"),
        ({"statement": "Too short."}, "statement"),
        ({"expires_at": "2001-01-01"}, "expires_at"),
        ({"expires_at": "9999-12-31"}, "expires_at"),
        ({"signers-0-name": ""}, "signers-0-name"),
        ({"signers-3-name": "B", "signers-3-external_id": "2", "signers-3-phone": "12"}, "signers-3-phone"),
        ({"signers-1-name": "B", "signers-1-external_id": "1"}, "signers-1-external_id"),
    ],
)
def test_a_mistake_is_shown_beside_its_field_and_nothing_is_sent(sender, changes, marked):
    assert f'id="id_{marked}_error"'.encode() in send(sender, **changes).content
    assert not Document.objects.exists()


def test_a_mistyped_id_does_not_take_over_another_signer(organisation, sender):
    make_signature(organisation, "1")

    assert b"This is the id of Signer 1" in send(sender).content
    assert Signer.objects.get().name == "Signer 1"


def test_a_sender_corrects_extends_and_voids(organisation, sender):
    signature = make_signature(organisation)
    old_code = code_of(signature)
    sender.post(url("signers_correct", signature.signer), {"name": "Sample One", "phone": "202 555 0143"})
    assert reloaded(signature.signer).phone == "+12025550143"
    assert code_of(reloaded(signature)) != old_code

    sender.post(url("documents_deadline", signature.document), {"expires_at": "2999-01-01"})
    sender.post(url("documents_void", signature.document), {"reason": "Sent twice"})
    assert (reloaded(signature.document).expires_at.year, reloaded(signature).state) == (2999, "voided")


def test_a_template_is_added_and_filled_in(sender):
    fields = {
        "name": "Tenancy",
        "title": "Tenancy",
        "statement": STATEMENT,
        "file": SimpleUploadedFile("a.pdf", PDF),
    }
    sender.post(url("templates_add"), fields)
    sender.post(url("templates_send", Template.objects.get()), {"variable_rent": "$950"} | OPTIONS | SIGNERS)

    assert "Sample One" in (statement := Document.objects.get().signatures.get().statement)
    assert "$950" in statement


def test_a_sheet_is_previewed_and_then_sent_with_letters_to_print(organisation, sender, settings):
    settings.SAYSO_PHONE_NUMBER = "+12025550100"
    sheet = {"file": SimpleUploadedFile("a.csv", SHEET), "encoding": "utf-8"}
    preview = sender.post(url("templates_bulk", make_template(organisation)), sheet | OPTIONS, follow=True)
    batch = Batch.objects.get()
    assert [row.line for row in preview.context["faulty"]] == [3, 4]
    assert b"Send 1, and leave out 2" in preview.content
    assert not Document.objects.exists()

    sender.post(url("batches_start", batch))
    run_jobs()
    assert Document.objects.get().title == "Tenancy of Sample One"
    assert url("batches_letters", batch, 1).encode() in sender.get(url("batches_show", batch)).content
    assert sender.get(url("batches_letters", batch, 1)).content.startswith(b"%PDF")
