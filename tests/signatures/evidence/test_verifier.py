"""The HTML file that checks a bundle, in real Chromium."""

import json
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from playwright.sync_api import expect

from signatures.evidence import seals
from signatures.evidence.manifest import fingerprint
from signatures.models import EventKind, EvidenceKind
from signatures.trail import audit
from tests import auditing
from tests.browser import axe_findings, browser, open_page  # noqa: F401
from tests.records import run_jobs
from tests.signatures.evidence.tools import completed, completed_script, fetched, members_of, packed

pytestmark = pytest.mark.slow

RELEASED = Path(__file__).parents[2] / "stored" / "0.1.0"
TITLE = "<img src=x onerror=alert(1)> 租约"
AWKWARD = {"10": 1e-07, "9": [2.5, -3, 10**20, None, True], "\U0001f600": 'é\x7f"\\\n', "\uffff": {}}
INTACT = "The bundle is intact. Now compare"
DROP = """([name, base64]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
PLAY = "async (audio) => { audio.muted = true; await audio.play(); return audio.duration; }"


@pytest.fixture
def bundle(organisation):
    """With an addendum, and with details that JavaScript would not write as Python does."""
    document = completed(organisation, title=TITLE, external_id="policy-88")
    audit.record(EventKind.FILE_FETCHED, document, awkward=AWKWARD)
    auditing.reject(document.signatures.get().pk, auditor="auditor", note="Another voice.", fraud=True)
    run_jobs("add_findings")
    return fetched(document, EvidenceKind.BUNDLE)


@pytest.fixture
def scripted(organisation):
    return fetched(completed_script(organisation), EvidenceKind.BUNDLE)


@pytest.fixture
def page(bundle, tmp_path, browser):  # noqa: F811
    """The bundle's own copy, opened from the disk with no network."""
    (tmp_path / "verify.html").write_bytes(members_of(bundle)["verify.html"])
    page = open_page(browser, width=360, offline=True)
    page.goto((tmp_path / "verify.html").as_uri())
    yield page
    assert page.problems == []


def drop(page, data, name="evidence.zip"):
    page.evaluate(DROP, [name, b64encode(data).decode()])
    expect(verdict := page.locator("#verdict")).not_to_contain_text("Checking", timeout=30_000)
    return verdict


def resealed(members, seal, changes=()):
    """As a forger would, who has a seal and makes the manifest agree with their changes."""
    members, manifest = members | {"seal.pem": seal.pem} | dict(changes), json.loads(members["manifest.json"])
    for name in manifest["members"]:
        manifest["members"][name] = {"sha256": sha256(members[name]).hexdigest(), "bytes": len(members[name])}
    written = json.dumps(manifest).encode()
    return packed(members | {"manifest.json": written, "manifest.sig": seal.sign(written)})


def test_a_bundle_is_verified_only_once_its_seal_has_been_compared(scripted, bundle, page):
    verdict, own = (
        drop(page, bundle),
        fingerprint(x509.load_pem_x509_certificate(members_of(bundle)["seal.pem"])),
    )
    expect(verdict).to_contain_text(INTACT)
    expect(verdict).to_contain_text("Addendum 1: the signature of Signer a was REJECTED")
    for fact in ("proves nothing until it is compared", own, TITLE, "policy-88"):
        expect(page.locator("main")).to_contain_text(fact)

    page.get_by_label("Paste").fill(own[:-1])
    expect(verdict).to_contain_text("NOT VERIFIED")
    page.get_by_label("Paste").fill(f"sha256 Fingerprint={bytes.fromhex(own).hex(':').upper()}")
    expect(verdict).to_contain_text("Verified.")

    drop(page, scripted)
    notice = page.locator(".sound", has_text="Played to its end.")
    assert notice.locator("audio").evaluate(PLAY) == 6
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert axe_findings(page) == []


def test_every_change_is_named_and_nothing_of_a_changed_bundle_is_shown(bundle, page):
    members = members_of(bundle)
    expect(drop(page, packed({f"case\\{name}": data for name, data in members.items()}))).to_contain_text(
        INTACT
    )
    for name, data in members.items():
        without = {other: members[other] for other in members if other != name}
        for altered in (without, without | {name: data[:-1] + bytes([data[-1] ^ 1])}):
            assert name in drop(page, packed(altered)).inner_text().partition("NOT VERIFIED")[2]
    with pytest.warns(UserWarning, match="Duplicate"):
        twice = packed([("sealed.pdf", b"other"), *members.items()])
    for altered, fault in (
        (packed(members | {"constructor": b"more"}), "constructor was added"),
        (packed(members | {"sealed.pdf": bytes(20 << 20)}), "sealed.pdf has been changed"),
        (twice, "more than once"),
        (bundle[:-30], "cannot be read as a ZIP"),
        (b"", "cannot be read as a ZIP"),
    ):
        expect(drop(page, altered)).to_contain_text(fault)
    expect(page.locator("#contents")).to_be_empty()


def test_a_seal_does_not_excuse_a_broken_chain_or_another_document(bundle, page):
    members, seal = members_of(bundle), seals.self_signed("Test utility")
    for changes, fault in (
        ({"audit.json": members["audit.json"].replace(b"Signer a", b"Signer b")}, "details of event 2"),
        ({"audit.json": members["audit.json"].replace(b"call.ended", b"call.other")}, "was altered"),
        ({"sealed.pdf": b" " + members["sealed.pdf"]}, "does not begin with"),
        ({"original.pdf": b"%PDF"}, "not the file that the audit trail says"),
    ):
        expect(drop(page, resealed(members, seal, changes))).to_contain_text(fault)

    for key in (rsa.generate_private_key(65537, 2048), ec.generate_private_key(ec.SECP521R1())):
        forger = seals._held(key, seals._certify(key, seals._name("Test utility")))
        expect(drop(page, resealed(members, forger))).to_contain_text(INTACT)
    expect(drop(page, members["seal.pem"], "seal.pem")).to_contain_text("not the one that you gave")
    expect(page.locator("#contents")).to_be_hidden()


def test_the_servers_copy_is_the_same_and_checks_a_released_bundle(live_server, bundle, page):
    page.context.set_offline(False)
    assert page.goto(f"{live_server.url}/verify.html").body() == members_of(bundle)["verify.html"]
    page.get_by_label("Drop the bundle").set_input_files(RELEASED / "evidence.zip")
    page.get_by_label("certificates").set_input_files(RELEASED / "seal.pem")

    expect(page.locator("#verdict")).to_contain_text("Verified.")
    reading = page.locator(".sound", has_text="i confirm that the answers")
    expect(reading).to_contain_text("No open recogniser transcribed this")
    assert reading.locator("audio").evaluate(PLAY) == pytest.approx(12.08, abs=0.01)
