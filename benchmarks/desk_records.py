"""The records and pages that benchmarks/desk.py times. Import it once Django is set up."""

from datetime import timedelta
from uuid import uuid4

from django.contrib.auth.models import User
from django.db import connection
from django.db.models import F
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from desk.accounts import staff
from desk.accounts.roles import Role
from desk.models import Tally
from sayso.running.startup_checks import prepare_database
from signatures.models import AuditEvent, Organisation, Signature
from tests.desk.scenes import flagged_case
from tests.harness.seeding import SECOND_SIGNER_SHARE, seed
from verification.models import StoredFingerprint, VoiceSample

MEASURES = ("signed", "first_try", "checked", "flagged", *(f"score:{score}" for score in range(-20, 30)))


def prepare(signatures: int) -> Client:
    """An administrator's session in an organisation that has this many signatures."""
    prepare_database()
    if not Organisation.objects.exists():
        organisation = Organisation.objects.create(name="Benchmark")
        staff.add_member(organisation, username="admin", role=Role.ADMINISTRATOR)
        staff.mark_as_demo("admin")
        flagged_case(organisation, "heard")
        _add_history(organisation, events=signatures)
        seed(organisation, round(signatures / (1 + SECOND_SIGNER_SHARE)))
        _add_voiceprints()
    client = Client(HTTP_HOST="localhost")
    client.force_login(User.objects.get(), "django.contrib.auth.backends.ModelBackend")
    return client


def _add_history(organisation: Organisation, events: int) -> None:
    now, chain = timezone.now(), uuid4()
    Tally.objects.bulk_create(
        Tally(organisation=organisation, day=now.date() - timedelta(days=back), measure=measure, count=5)
        for back in range(1, 365)
        for measure in MEASURES
    )
    event = {"organisation": organisation, "chain": chain, "at": now, "kind": "data.exported"}
    AuditEvent.objects.bulk_create(
        (AuditEvent(sequence=number, payload={"by": "admin"}, **event) for number in range(events)), 5000
    )
    if connection.vendor == "postgresql":
        connection.cursor().execute("ANALYZE")


def _add_voiceprints() -> None:
    signed = Signature.objects.filter(state="signed", signed_in=None)
    rows = list(signed.values("organisation_id", "signer_id", "created_at", signature_id=F("pk")))
    VoiceSample.objects.bulk_create((VoiceSample(usable=True, **row) for row in rows), 5000)
    StoredFingerprint.objects.bulk_create((StoredFingerprint(**row) for row in rows), 5000)


def pages() -> dict[str, tuple[str, dict[str, int] | None]]:
    """Each page's address, and the form to post to it, if any."""
    case = Signature.objects.get(signer__external_id="heard", review="flagged")
    assert case.reading
    recording = f"signatures/{case.pk}/recordings/{case.reading.recording_id}"
    addresses = {
        "Dashboard, 90 days": "?days=90",
        "Queue": "queue/",
        "Queue, searched": "queue/?q=signer+17",
        "Case": f"signatures/{case.pk}/",
        "Waveform": f"{recording}.svg",
        "Recording": f"{recording}.wav",
        "Signatures": "signatures/",
        "Signatures, page 2,000": "signatures/?p=2000",
        "Signatures, a filter that matches none": "signatures/?state__exact=waiting",
        "Signatures, a search that matches none": "signatures/?q=nobody",
        "Signatures, a search that matches all": "signatures/?q=agreement",
        "Documents": "documents/",
        "Documents, a search that matches none": "documents/?q=nothing",
        "Documents, a search that matches all": "documents/?q=signer",
        "Document": f"documents/{case.document_id}/",
        "Signers": "signers/",
        "Signers, a search that matches none": "signers/?q=nobody",
        "Signer": f"signers/{case.signer_id}/",
        "Audit trail": "trail/",
        "Audit trail, a rare kind": "trail/?kind=signature.flagged",
        "Audit trail, searched": "trail/?q=heard",
        "Failed jobs": "jobs/",
    }
    return {name: (f"/admin/{address}", None) for name, address in addresses.items()} | {
        "Take the next case": ("/admin/queue/next/", {}),
        "Preview shorter retention": (
            reverse("admin:retention"),
            {"voiceprint_days": 90, "evidence_days": 180},
        ),
    }
