import io
import subprocess
from pathlib import Path

import pikepdf
import pytest
from asn1crypto import x509 as asn1
from cryptography import x509
from django.core.exceptions import ImproperlyConfigured
from pyhanko.sign.validation import DocumentSecurityStore, validate_pdf_signature

from signatures.evidence import downloads, seals
from signatures.evidence.bundles.verifying import verify
from signatures.evidence.manifest import fingerprint, name_in
from signatures.evidence.pdf import pdf_reading
from signatures.models import EvidenceKind, Job
from tests.programs import needs
from tests.signatures.evidence.authority import issue, openssl, revocation_service, timestamp_authority
from tests.signatures.evidence.tools import completed, fetched, poppler, text_of, valid_signatures

SIGNING = "keyUsage=digitalSignature,nonRepudiation"
SOFT_HSM = Path("/usr/lib/softhsm/libsofthsm2.so")
WAYS_TO_ASK = {"/OCSPs": "authorityInfoAccess=OCSP;URI:{}", "/CRLs": "crlDistributionPoints=URI:{}"}


def seal_of(document, pem):
    return verify(
        io.BytesIO(fetched(document, EvidenceKind.BUNDLE)), x509.load_pem_x509_certificates(pem)
    ).seal


def test_a_seal_bears_the_organisations_name_and_is_published(organisation, other_organisation, client):
    seals.current(other_organisation)
    document = completed(organisation)
    published = client.get(address := f"/seals/{organisation.pk}.pem").content

    assert b"Common Name: Test utility" in poppler("pdfsig", fetched(document), "-nocert")
    assert address in text_of(fetched(document)).replace(" ", "")
    assert fingerprint(seal_of(document, published)).encode() in published
    assert other_organisation.name not in map(name_in, x509.load_pem_x509_certificates(published))
    assert client.get(f"/seals/{document.pk}.pem").status_code == 404


def test_a_certificate_from_before_a_renaming_still_verifies(organisation):
    earlier = downloads.seal_certificates(organisation)
    organisation.name = "Société d’électricité " * 9
    organisation.save()
    document = completed(organisation)

    assert seal_of(document, earlier)
    assert name_in(seal_of(document, downloads.seal_certificates())).startswith("Société d’électricité")


@pytest.fixture(params=WAYS_TO_ASK)
def issuer(request, settings, tmp_path):
    """It has issued the seal and the timestamp authority's certificate."""
    with revocation_service(tmp_path) as service:
        service.kind, where = request.param, WAYS_TO_ASK[request.param].format(service.url)
        issue(tmp_path, "own", SIGNING, where)
        openssl(
            tmp_path,
            "pkcs12 -export -inkey own.key -in own.pem -certfile root.pem -passout pass: -out own.p12",
        )
        with timestamp_authority(tmp_path, None, where) as authority:
            settings.SAYSO_SEAL_FILE, settings.SAYSO_TIMESTAMP_URL = str(tmp_path / "own.p12"), authority.url
            yield service


@pytest.mark.slow
def test_a_sealed_pdf_can_be_validated_when_its_issuer_no_longer_answers(organisation, issuer, tmp_path):
    sealed = fetched(completed(organisation))
    issuer.status = 503
    reader, root = pdf_reading.open_pdf(sealed), openssl(tmp_path, "x509 -in root.pem -outform DER")
    offline = {"trust_roots": [asn1.Certificate.load(root)], "revocation_mode": "require"}
    context = DocumentSecurityStore.read_dss(reader).as_validation_context(offline)
    found = validate_pdf_signature(reader.embedded_signatures[0], context)

    assert found.bottom_line
    assert found.timestamp_validity.trusted
    assert b"- Total document signed" in poppler("pdfsig", sealed, "-nocert")
    assert "the seal was not revoked" in text_of(sealed)
    with pikepdf.open(io.BytesIO(sealed)) as pdf:
        assert len(pdf.Root.DSS[issuer.kind])


@pytest.mark.slow
def test_nothing_is_sealed_with_a_revoked_seal_or_while_its_issuer_is_silent(organisation, issuer, settings):
    issuer.revoked.add("own")
    revoked = completed(organisation)
    assert "revoked" in Job.objects.get(name="seal", subject=revoked.pk).last_error

    issuer.revoked, issuer.status = set(), 503
    assert completed(organisation).state == "open"

    settings.SAYSO_SEAL_VALIDATION_DATA = False
    assert "was not revoked" not in text_of(fetched(completed(organisation)))


@pytest.fixture(scope="module")
def token(tmp_path_factory):
    """SoftHSM, with an RSA and an ECDSA key that cannot be read out. It reads its settings only once."""
    needs("softhsm2-util")
    pkcs11 = pytest.importorskip("pkcs11")
    from pkcs11.util.x509 import decode_x509_certificate

    folder = tmp_path_factory.mktemp("token")
    (folder / "tokens").mkdir()
    (folder / "conf").write_text(f"directories.tokendir = {folder}/tokens\n")
    issue(folder, "rsa", SIGNING)
    issue(folder, "ec", SIGNING, key="ec -pkeyopt ec_paramgen_curve:P-256")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SOFTHSM2_CONF", str(folder / "conf"))
        commands = ["--init-token --free --label office --so-pin 0000"] + [
            f"--import {name}.key --token office --label {name} --id {name.encode().hex()}"
            for name in ("rsa", "ec")
        ]
        for command in commands:
            subprocess.run(["softhsm2-util", *command.split(), "--pin", "1234"], cwd=folder, check=True)
        with (
            pkcs11.lib(str(SOFT_HSM))
            .get_token(token_label="office")
            .open(rw=True, user_pin="1234") as session
        ):
            for name in ("rsa", "ec", "root"):
                certificate = decode_x509_certificate(openssl(folder, f"x509 -in {name}.pem -outform DER"))
                session.create_object(
                    certificate | {pkcs11.Attribute.LABEL: name, pkcs11.Attribute.TOKEN: True}
                )
        yield folder


@pytest.fixture
def in_hardware(token, settings):
    settings.SAYSO_SEAL_PKCS11, settings.SAYSO_SEAL_PKCS11_TOKEN = str(SOFT_HSM), "office"
    settings.SAYSO_SEAL_PKCS11_KEY, settings.SAYSO_SEAL_PASSWORD = "rsa", "1234"


@pytest.mark.slow
@pytest.mark.parametrize("key", ["rsa", "ec"])
def test_a_key_in_hardware_seals(organisation, in_hardware, token, settings, key):
    settings.SAYSO_SEAL_PKCS11_KEY = key
    assert list(map(name_in, seals.current().issuers)) == ["Root"]
    document = completed(organisation)

    assert valid_signatures(fetched(document)) == 1
    assert name_in(seal_of(document, (token / f"{key}.pem").read_bytes())) == key


@pytest.mark.slow
@pytest.mark.parametrize("setting", ["PKCS11", "PKCS11_TOKEN", "PKCS11_KEY", "PASSWORD", "FILE"])
def test_a_wrong_setting_for_hardware_is_named(organisation, in_hardware, settings, setting):
    setattr(settings, f"SAYSO_SEAL_{setting}", "mistyped")

    with pytest.raises(ImproperlyConfigured, match=f"SAYSO_SEAL_{setting}"):
        seals.current()
