"""Looking at evidence with other people's tools."""

import io
import subprocess
import tempfile
import zipfile
from pathlib import Path

import numpy as np

from signatures.evidence import downloads
from signatures.models import EvidenceKind, Manner, Step, VoiceCheck
from signatures.reviews import flagging
from signatures.reviews.later_findings import later_findings
from signatures.services import calls, signing
from tests.programs import needs
from tests.records import (
    SCRIPT,
    attempt,
    heard_as_written,
    make_document,
    make_signature,
    open_call,
    reloaded,
    run_jobs,
    signed_and_checked,
    take_steps,
)


def poppler(program, pdf, *options, after=()):
    needs(program)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "file.pdf")).write_bytes(pdf)
        return subprocess.run([program, *options, path, *after], capture_output=True).stdout


def text_of(pdf, *options):
    return " ".join(poppler("pdftotext", pdf, "-raw", *options, after=["-"]).decode().split())


def valid_signatures(pdf):
    return poppler("pdfsig", pdf, "-nocert").decode().count("Signature is Valid")


def completed(organisation, *signers, **options):
    document = make_document(organisation, *signers, **options)
    for signature in document.signatures.all():
        signed_and_checked(signature)
    return reloaded(document)


def fetched(document, kind=EvidenceKind.SEALED_PDF, **options):
    return downloads.fetch(document, kind, by="test", **options).data


def members_of(packed):
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packed(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        for name, data in members.items() if isinstance(members, dict) else members:
            archive.writestr(name, data)
    return file.getvalue()


def completed_script(organisation):
    signature = make_signature(organisation, script=SCRIPT)
    take_steps(call := open_call(signature))
    attempt(call, Step.DIGITS)
    signing.sign(call.pk, Manner.SCRIPTED)
    calls.keep_recording(call.pk, np.zeros((48_000, 2), np.int16), [])
    heard_as_written(signature)
    flagging.record_voice_check(signature.pk, VoiceCheck.REFERENCE, reasons=[], details={})
    run_jobs("seal")
    return reloaded(signature.document)


def later_finding_of(document):
    return later_findings([document.pk])[document.pk] or None
