"""With `language: "es"` and nothing else, all that a signer reads is in Spanish."""

import re
from urllib.parse import urlsplit

import pytest
from django.utils.html import strip_tags

from partners.messages import letters, wording
from partners.models import MessagePurpose
from signatures.models import EvidenceKind, Signature, Signer
from signatures.storage import files
from tests.records import make_document, make_pack_row, run_jobs, signed_and_checked

STATEMENT = "Yo acepto pagar $950 cada mes por la vivienda de la calle Mayor."
ENGLISH = re.compile(r"\b(?:the|and|you|your|to|is|of|for|by|this|January|February)\b", re.IGNORECASE)
OWN_TEXT = "A sample document, to be signed by voice."
OUTSIDE_GSM_7 = re.compile("[áíóúÁÍÓÚ“”]")  # one of these cuts a text's segments from 153 characters to 67


@pytest.fixture
def sent(api, settings):
    settings.SAYSO_PHONE_NUMBER = "+12025550100"
    return api.signature({"language": "es", "name": "Ana Peña"}, title="Contrato", statement=STATEMENT)


@pytest.fixture
def signature(sent):
    return Signature.objects.get(pk=sent["id"])


def test_every_email_and_text(signature):
    for purpose in MessagePurpose.values:
        subject, body = wording.email(signature, purpose, attached=True)
        text = wording.sms(signature, purpose)

        assert not ENGLISH.search(re.sub(r"http\S+", "", f"{subject} {body} {text}")), purpose
        assert not OUTSIDE_GSM_7.search(text), purpose


def test_the_pages(client, sent):
    for path in ("", "/browser", "/decline"):
        page = client.get(urlsplit(sent["link"]).path + path).text

        assert '<html lang="es"' in page
        assert not ENGLISH.findall(strip_tags(page).replace(OWN_TEXT, "")), path


def test_each_letter_of_a_batch_has_its_own_language(api, signature, text_of):
    english = Signature.objects.get(pk=api.signature({"external_id": "b"})["id"])

    first, second = text_of(letters.render([signature, english], by="test")).split("Dear Signer A,")

    assert "Estimado/a Ana Peña: Por favor, lea Contrato. Si está de acuerdo" in first
    assert not ENGLISH.findall(first)
    assert "Please read Tenancy. If you agree" in second


def test_a_language_with_no_texts_gets_no_word_of_djangos_own(signature, organisation):
    make_pack_row(organisation, "fr")
    Signer.objects.update(language="fr")
    signature = Signature.objects.get()

    assert f"{signature.document.expires_at:%B %Y}" in wording.email(signature, "reminder", attached=False)[1]


def test_the_certificate_is_in_the_signers_language_and_then_the_senders(organisation, text_of):
    document = make_document(organisation, "a", title="Contrato", statement=STATEMENT)
    Signer.objects.update(language="es")
    signed_and_checked(document.signatures.get())
    run_jobs("seal")

    sealed = text_of(files.read(document.evidence.get(kind=EvidenceKind.SEALED_PDF)))
    spanish, english = sealed[sealed.index("Certificado de firma") :].split("Certificate of signing")

    assert f"Certificado {document.pk.hex[:8]}" in sealed
    assert not ENGLISH.findall(spanish)
    assert "No check raised a doubt." in english
