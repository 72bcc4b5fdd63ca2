"""Time the check at upload, the whole sealing job, and the check of its bundle. See docs/measurements.md."""

import argparse
import io
import random
import tempfile
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from uuid import UUID, uuid4

import django
import numpy as np
from reportlab.pdfgen.canvas import Canvas

from sayso.demo.cast import TENANCY
from sayso.running.sandbox import enter_sandbox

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
        pdf, timings = text_pdf(pages), []
        for _ in range(max(count, 1)):
            document_id = ready_to_seal(organisation.pk, pdf, signers)
            sealing = timed(partial(jobs.run_job, str(Job.objects.get(name="seal", subject=document_id).pk)))
            bundle = downloads.fetch(
                Document.objects.get(pk=document_id), EvidenceKind.BUNDLE, by="benchmark"
            ).data
            checking = timed(partial(verifying.verify, io.BytesIO(bundle), trusted))
            timings.append((timed(partial(pdfs.prepare, pdf))[0], *sealing, checking[0]))
        figures = " | ".join(f"{each * 1000:,.0f}" for each in np.percentile(timings, 95, axis=0))
        print(f"| {pages:,} pages, signed by {signers} | {figures} | {len(bundle) / 1e6:.1f} |", flush=True)


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds by the clock, and of CPU."""
    clock, cpu = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - clock, time.process_time() - cpu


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


def ready_to_seal(organisation_id: UUID, pdf: bytes, signers: int) -> UUID:
    """A document whose signatures all stand, each with a reading, digits and a whole call of speech."""
    from signatures.models import Organisation, Step, VoiceCheck
    from signatures.reviews import flagging
    from signatures.scripts import of_statement
    from signatures.services import calls, documents, hearings, signing
    from speech import audio

    reading, text = TENANCY.samples(), TENANCY.text
    whole = np.resize(reading, (2, CALL_SECONDS * audio.RATE)).T.copy()
    requests = [
        documents.SignerRequest(uuid4().hex, "Sample Signer", of_statement(text, text))
        for _ in range(signers)
    ]
    organisation = Organisation.objects.get(pk=organisation_id)
    document = documents.create(organisation, title="Agreement", pdf=pdf, signers=requests, by="benchmark")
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
