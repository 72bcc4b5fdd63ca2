"""Time the check at upload, filling a form, the whole sealing job, and the check of its bundle.

See docs/measurements.md.
"""

import argparse
import io
import random
import resource
import tempfile
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any
from uuid import UUID, uuid4

import django
import numpy as np
from reportlab.pdfgen.canvas import Canvas

from sayso.demo.cast import TENANCY
from sayso.running.sandbox import enter_sandbox
from signatures.places import FieldValues, Places
from signatures.scripts import of_statement

CALL_SECONDS = 60


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=100_000, help="stored beforehand")
    parser.add_argument(
        "--runs", type=int, default=40, help="of the usual case; a tenth as many of the others"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="sayso-sealing-") as folder:
        enter_sandbox(Path(folder), SAYSO_LOG_LEVEL="WARNING")
        django.setup()
        measure(options.documents, options.runs)


def measure(stored: int, runs: int) -> None:
    from sayso.running.startup_checks import prepare_database
    from signatures.background import jobs
    from signatures.evidence import downloads, making, seals
    from signatures.evidence.bundles import verifying
    from signatures.evidence.pdf import pdfs
    from signatures.models import Document, EvidenceKind, Job, Organisation
    from tests.harness.seeding import seed

    prepare_database()
    seed(organisation := Organisation.objects.create(name="Benchmark"), stored)
    making.warm_up()  # as a worker does when it starts
    trusted = [seals.current().certificate]
    print("| | Check at upload | Seal | Seal, CPU | Verify | Bundle, MB |\n|---|--:|--:|--:|--:|--:|")
    for pages, signers, count in (
        (20, 1, runs),
        (20, 10, runs // 10),
        (200, 1, runs // 10),
        (1000, 1, runs // 10),
    ):
        timings = []
        for run in range(max(count, 1)):
            pdf = (
                text_pdf(pages) + b"%%%d\n" % run
            )  # a worker remembers the first page of a PDF that it has seen
            document_id = ready_to_seal(organisation.pk, pdf, signers)
            sealing = timed(partial(jobs.run_job, str(Job.objects.get(name="seal", subject=document_id).pk)))
            bundle = downloads.fetch(
                Document.objects.get(pk=document_id), EvidenceKind.BUNDLE, by="benchmark"
            ).data
            checking = timed(partial(verifying.verify, io.BytesIO(bundle), trusted))
            timings.append((timed(partial(pdfs.prepare, pdf))[0], *sealing, checking[0]))
        figures = " | ".join(f"{each * 1000:,.0f}" for each in np.percentile(timings, 95, axis=0))
        print(f"| {pages:,} pages, signed by {signers} | {figures} | {len(bundle) / 1e6:.1f} |", flush=True)
    measure_forms(organisation.pk, runs)


def measure_forms(organisation_id: UUID, runs: int) -> None:
    from signatures.background import jobs
    from signatures.models import Job

    print(
        "\n| 20 pages | Create | Create, filled | Filling adds, CPU | Seal | Seal, CPU |\n|---|" + "--:|" * 5
    )
    places = Places({"field": "signature"}, {"field": "date"})
    for fields, filled in ((20, 20), (200, 50)):
        pdf, timings = form_pdf(20, fields // 20), []
        for _ in range(runs):
            values = {f"field {number}": f"Value {uuid4().hex[:12]}" for number in range(filled)}
            blank = timed(partial(created, organisation_id, pdf, 1))
            full = timed(partial(created, organisation_id, pdf, 1, places, values))
            document_id = ready_to_seal(organisation_id, pdf, 1, places, values)
            sealing = timed(partial(jobs.run_job, str(Job.objects.get(name="seal", subject=document_id).pk)))
            timings.append((blank[0], full[0], full[1] - blank[1], *sealing))
        figures = " | ".join(f"{each * 1000:,.0f}" for each in np.percentile(timings[1:], 95, axis=0))
        print(f"| {filled} of {fields} fields filled | {figures} |", flush=True)


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds by the clock, and of CPU, with that of any child process."""
    clock, cpu = time.perf_counter(), _cpu_seconds()
    work()
    return time.perf_counter() - clock, _cpu_seconds() - cpu


def _cpu_seconds() -> float:
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


@cache
def text_pdf(pages: int) -> bytes:
    """Pages of text, about 5 kB each."""
    canvas, chance = Canvas(io.BytesIO(), pageCompression=0), random.Random(0)
    for _ in range(pages):
        text = canvas.beginText(40, 780)
        text.textLines([chance.randbytes(40).hex() for _ in range(50)])
        canvas.drawText(text)
        canvas.showPage()
    return canvas.getpdfdata()


def form_pdf(pages: int, fields_a_page: int) -> bytes:
    canvas = Canvas(io.BytesIO())
    for page in range(pages):
        for row in range(fields_a_page):
            canvas.acroForm.textfield(
                name=f"field {page * fields_a_page + row}", x=60, y=700 - 40 * row, width=250, height=18
            )
        if page == pages - 1:
            canvas.acroForm.textfield(name="signature", x=60, y=100, width=250, height=36)
            canvas.acroForm.textfield(name="date", x=360, y=100, width=120, height=18)
        canvas.showPage()
    return canvas.getpdfdata()


def created(
    organisation_id: UUID,
    pdf: bytes,
    signers: int,
    places: Places | None = None,
    values: FieldValues | None = None,
) -> Any:
    from signatures.models import Organisation
    from signatures.services import documents

    script = of_statement(TENANCY.text, TENANCY.text)
    requests = [
        documents.SignerRequest(uuid4().hex, "Sample Signer", script, places=places or Places())
        for _ in range(signers)
    ]
    organisation = Organisation.objects.get(pk=organisation_id)
    return documents.create(
        organisation, title="Agreement", pdf=pdf, values=values, signers=requests, by="benchmark"
    )


def ready_to_seal(organisation_id: UUID, pdf: bytes, signers: int, *form: Any) -> UUID:
    """A document whose signatures all stand, each with a reading, digits and a whole call of speech."""
    from signatures.models import Step, VoiceCheck
    from signatures.reviews import flagging
    from signatures.services import calls, hearings, signing
    from speech import audio

    reading, text = TENANCY.samples(), TENANCY.text
    whole = np.resize(reading, (2, CALL_SECONDS * audio.RATE)).T.copy()
    document = created(organisation_id, pdf, signers, *form)
    for signature in document.signatures.all():
        call_id = calls.ring(route="twilio", carrier_id=uuid4().hex).pk
        calls.attach(call_id, signature.pk)
        calls.note_consent(call_id, consents={"recording": True, "signing": True})
        for step, samples in ((Step.STATEMENT, reading), (Step.DIGITS, reading[: 3 * audio.RATE])):
            words = [{"text": word} for word in text.split()]
            signing.keep_attempt(
                call_id, signing.AttemptReport(step, text, True, "accepted", words, [], 0, 0), samples
            )
        signing.sign(call_id)
        calls.keep_recording(call_id, whole, [])
        heard = hearings.HearingReport("a stand-in", text.split(), words, [], is_plain=True)
        hearings.record_hearing(signature.pk, {signature.attempts.get(step=Step.STATEMENT).pk: heard})
        flagging.record_voice_check(signature.pk, VoiceCheck.REFERENCE, reasons=[], details={})
    return document.pk


if __name__ == "__main__":
    main()
