import io
import re
import subprocess
import sys
import tracemalloc
import zipfile
from argparse import ArgumentParser

import pytest
from asn1crypto import x509 as asn1
from cryptography import x509
from django.core.exceptions import ImproperlyConfigured
from hypothesis import HealthCheck, given
from hypothesis import settings as drawing
from hypothesis import strategies as st
from pyhanko.sign.validation import validate_pdf_signature
from pyhanko_certvalidator import ValidationContext

from sayso.commands import verify as command
from signatures.evidence import downloads, seals
from signatures.evidence.bundles.verifying import UnsoundBundleError, verify
from signatures.evidence.pdf import pdf_reading
from signatures.models import EvidenceKind, Job
from speech import audio
from tests import auditing
from tests.programs import needs
from tests.records import run_jobs
from tests.signatures.evidence.authority import issue, openssl, timestamp_authority
from tests.signatures.evidence.tools import completed, fetched, members_of, packed, valid_signatures


@pytest.fixture
def bundle(organisation):
    return fetched(completed(organisation, "a", "b"), EvidenceKind.BUNDLE)


@pytest.fixture
def check(tmp_path, capsys):
    """Runs `sayso verify`, and gives its exit status and what it said."""

    def run(packed, *options, trust=None):
        (tmp_path / "evidence.zip").write_bytes(packed)
        (tmp_path / "trusted.pem").write_bytes(trust or downloads.seal_certificates())
        arguments = [tmp_path / "evidence.zip", "--trust", tmp_path / "trusted.pem", *options]
        try:
            command.run(ArgumentParser(), list(map(str, arguments)))
        except SystemExit as stopped:
            return stopped.code, capsys.readouterr().out
        return 0, capsys.readouterr().out

    return run


def test_it_runs_with_no_settings_data_folder_or_heavy_library(bundle, check, tmp_path):
    check(bundle)
    program = "import sys; from sayso.cli import main; main(); print(sorted(sys.modules))"
    result = subprocess.run(
        [sys.executable, "-c", program, "verify", "evidence.zip", "--trust", "trusted.pem"],
        cwd=tmp_path,
        env={"HOME": str(tmp_path), "DATABASE_URL": "nonsense"},
        capture_output=True,
        text=True,
        check=True,
    )

    assert result.stdout.startswith("VERIFIED.")
    assert "Signer b: signed" in result.stdout
    assert "no earlier voice to compare" in result.stdout
    assert not re.search(r"'(sayso\.settings|numpy|pyhanko|celery)'", result.stdout)
    assert sorted(each.name for each in tmp_path.iterdir()) == ["evidence.zip", "trusted.pem"]


def test_any_member_that_is_changed_or_removed_is_named(bundle, check):
    members = members_of(bundle)
    assert audio.decode(members["signature-2/01-statement.wav"]).size
    for name, data in members.items():
        without = {other: members[other] for other in members if other != name}
        flipped = data[:-1] + bytes([data[-1] ^ 1])
        for altered in (without, without | {name: flipped}, without | {name: data + b" "}):
            status, said = check(packed(altered))
            assert status == 1, said
            assert name in said
            assert said.startswith("NOT VERIFIED")


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize(
    "name", ["note.txt", "signature-1/04-statement.wav", "../up", "hidden/", "sealed.pdf"]
)
def test_an_added_member_is_named(bundle, check, name):
    status, said = check(packed([(name, b"more"), *members_of(bundle).items()]))

    assert status == 1
    assert name in said


def test_repacking_the_same_members_is_fine(bundle, check):
    members = members_of(bundle)
    in_a_folder = {"case/": b"", "case/signature-1/": b""} | {
        f"case/{name}": members[name] for name in members
    }

    for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA):
        assert check(packed(sorted(members.items(), reverse=True), method))[0] == 0
    assert check(packed(in_a_folder))[0] == 0
    as_powershell_writes = {name.replace("/", "\\"): data for name, data in in_a_folder.items()}
    assert check(packed(as_powershell_writes))[0] == 0


def test_a_forger_who_seals_with_their_own_key_is_not_trusted(bundle, check):
    forger, members = seals.self_signed("Sayso seal at 127.0.0.1"), members_of(bundle)
    forged = members | {"seal.pem": forger.pem, "manifest.sig": forger.sign(members["manifest.json"])}

    for status, said in (check(packed(forged)), check(bundle, trust=forger.pem)):
        assert status == 1
        assert "The seal is not the trusted one" in said


@pytest.mark.parametrize(("fraud", "word"), [(True, "REJECTED"), (False, "UNCONFIRMED")])
def test_it_tells_of_addenda_and_cannot_be_made_to_print_a_forged_line(organisation, check, fraud, word):
    document = completed(organisation, title="Lease\n\x1b[2JVERIFIED.")
    auditing.reject(document.signatures.get().pk, auditor="auditor", note="Another voice.", fraud=fraud)
    run_jobs("add_findings")
    status, said = check(fetched(document, EvidenceKind.BUNDLE))

    assert status == 0
    assert f"Addendum 1: the signature of Signer a was {word}" in said
    assert r"Lease\n\x1b[2J" in said


def test_bombs_are_refused_in_little_memory(bundle):
    members, trusted, zeros = members_of(bundle), [seals.current().certificate], bytes(40 << 20)
    bombs = [
        packed(members | {"sealed.pdf": zeros}, zipfile.ZIP_BZIP2),
        packed(members | {"manifest.json": zeros}),
        packed({f"{number:0200}": b"" for number in range(20_000)}, zipfile.ZIP_STORED),
    ]
    for bomb in bombs:
        tracemalloc.start()
        with pytest.raises(UnsoundBundleError):
            verify(io.BytesIO(bomb), trusted)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 25 << 20


@drawing(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(changes=st.lists(st.tuples(st.integers(1, 2500), st.integers(0, 255)), min_size=1, max_size=4))
def test_a_damaged_directory_is_refused_or_changes_nothing(bundle, changes):
    damaged, trusted = bytearray(bundle), [x509.load_pem_x509_certificate(members_of(bundle)["seal.pem"])]
    for from_end, byte in changes:
        damaged[-from_end] = byte
    try:
        found = verify(io.BytesIO(damaged), trusted)
    except UnsoundBundleError:
        return
    assert found == verify(io.BytesIO(bundle), trusted)


def test_the_commands_in_the_bundles_readme_check_it(bundle, check, tmp_path):
    needs("openssl")
    needs("jq")
    check(bundle)
    zipfile.ZipFile(io.BytesIO(bundle)).extractall(folder := tmp_path / "unpacked")
    script = "\n".join(re.findall(r"(?m)^  ((?:openssl|jq) .*)", (folder / "README.txt").read_text()))

    def status():
        return subprocess.run(["sh", "-ec", script], cwd=folder, capture_output=True).returncode

    assert status() == 0
    (folder / "original.pdf").write_bytes(b"other")
    assert status() != 0


def test_a_login_in_the_timestamp_authoritys_url_is_sent(organisation, settings, tmp_path):
    with timestamp_authority(tmp_path, login="clerk@example.org:p/ss:wörd") as authority:
        settings.SAYSO_TIMESTAMP_URL = authority.url.replace("//", "//clerk%40example.org:p%2Fss:w%C3%B6rd@")
        document = completed(organisation)
        settings.SAYSO_TIMESTAMP_URL = authority.url.replace("//", "//clerk:mistyped@")
        completed(organisation)

    assert "SHA256SUMS.tst" in members_of(fetched(document, EvidenceKind.BUNDLE))
    assert "401" in (error := Job.objects.get(name="seal").last_error)
    assert "mistyped" not in error


def test_an_operators_own_seal_and_timestamp_authority_are_used(organisation, settings, check, tmp_path):
    issue(tmp_path, "own", "keyUsage=digitalSignature,nonRepudiation")
    openssl(
        tmp_path, "pkcs12 -export -inkey own.key -in own.pem -certfile root.pem -passout pass:pw -out own.p12"
    )
    settings.SAYSO_SEAL_FILE, settings.SAYSO_SEAL_PASSWORD = str(tmp_path / "own.p12"), "pw"
    with timestamp_authority(tmp_path) as authority:
        settings.SAYSO_TIMESTAMP_URL = authority.url
        document = completed(organisation)
        authority.status = 503
        unsealed = completed(organisation)
    sealed, bundle, root = fetched(document), fetched(document, EvidenceKind.BUNDLE), tmp_path / "root.pem"

    assert unsealed.state == "open"
    assert "503" in Job.objects.get(name="seal").last_error
    assert valid_signatures(sealed) == 1
    roots = [asn1.Certificate.load(openssl(tmp_path, "x509 -in root.pem -outform DER"))]
    found = validate_pdf_signature(
        pdf_reading.open_pdf(sealed).embedded_signatures[0], ValidationContext(roots)
    )
    assert (found.bottom_line, found.timestamp_validity.trusted) == (True, True)
    assert "an authority that was not checked" in check(bundle, trust=(tmp_path / "own.pem").read_bytes())[1]
    assert "by the trusted authority: Common Name: tsa" in check(bundle, "--trust-timestamps", root)[1]
    assert check(bundle, "--trust-timestamps", tmp_path / "own.pem")[0] == 1
    assert check(bundle, trust=root.read_bytes())[0] == 1  # or anyone with a certificate from it could seal
    zipfile.ZipFile(io.BytesIO(bundle)).extractall(tmp_path)
    assert b"OK" in openssl(
        tmp_path, "ts -verify -data SHA256SUMS -in SHA256SUMS.tst -token_in -CAfile root.pem"
    )

    settings.SAYSO_SEAL_PASSWORD = "wrong"
    with pytest.raises(ImproperlyConfigured, match="SAYSO_SEAL_PASSWORD"):
        seals.current()
