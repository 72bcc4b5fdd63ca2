"""Putting an upload on record as a call: consent, the steps that were found, and the signature."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from typing import Any
from uuid import UUID, uuid4

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from pydantic import BaseModel

from compliance.interview.findings import FoundStep, StepOutcome
from compliance.statements.parsing import read_text
from signatures.errors import ConflictError, InvalidError
from signatures.models import Call, Manner, Signature, Speaker, Step
from signatures.scripts import CLOSED_QUESTIONS, RECITALS, StepKind
from signatures.services import calls, origin, preconditions, signing
from signatures.signing_status import SigningStatus
from speech.audio import AudioError, TooLongError
from telephony.outcomes import CallOutcome
from telephony.recognition.attempts import report_of
from telephony.upload.channels import Channel, ChannelError
from telephony.upload.process import run_apart
from telephony.upload.results import Result, result_of
from telephony.upload.word_check import ExcerptError, Expected, HeardUpload, hear_upload

ROUTE = "upload"
REFUSALS = {
    SigningStatus.ALREADY_SIGNED: "The signature has already been given.",
    SigningStatus.CLOSED: "The signature is not open: it is waiting for its turn, or the document has ended.",
    SigningStatus.COOLING_OFF: "Three tries have failed. Wait for the cool-off to end.",
}


class Upload(BaseModel, frozen=True):
    """What the sender says of a recording."""

    consent: str  # their own account of how the signer consented
    voiceprint_consent: bool
    by: str
    channel: Channel | None = None
    speaker: Speaker = Speaker.SIGNER
    start: float = 0
    end: float | None = None
    recorded_at: datetime | None = None
    agent_id: str = ""


def sign_by_upload(signature: Signature, data: bytes, upload: Upload) -> Result:
    """An unusable file leaves nothing on record, and costs no try. A long one raises TooLongError."""
    expected = expected_for(signature)
    with naming_the_field(but=TooLongError):
        heard = run_apart(hear_upload, data, expected, upload.channel, upload.start, upload.end)
    with as_call(signature, upload, heard, hashlib.sha256(data).hexdigest(), timezone.now()) as call_id:
        return conclude(call_id, signature, upload, heard)


def expected_for(signature: Signature) -> Expected:
    """Raises ConflictError unless an upload could sign."""
    _raise_if_refused(signing.status_of(signature))
    if signature.needs_passphrase or signature.by_repetition:
        raise ConflictError("A signature with a passphrase, or by repetition, can be given only in a call.")
    if not origin.may_sign_on(ROUTE, signature):
        raise ConflictError(f"{preconditions.NEEDS_CALLBACK} Ask for one with POST /signatures/{{id}}/calls.")
    if keyed := [step.number for step in signature.steps if step.kind == StepKind.KEY]:
        raise ConflictError(
            f"Step {keyed[0]} asks for a secret, which no recording may hold. It needs a call to Sayso."
        )
    return Expected(
        signature.steps,
        signature.locale,
        signature.signer_name,
        signature.organisation.min_share_of_words,
        settings.SAYSO_WORD_MODEL,
        settings.SAYSO_OPEN_MODEL,
    )


@contextmanager
def naming_the_field(but: type[Exception] | tuple[()] = ()) -> Iterator[None]:
    try:
        yield
    except but:
        raise
    except AudioError as error:
        raise InvalidError("file", str(error)) from error
    except ChannelError as error:
        raise InvalidError("channel", str(error)) from error
    except ExcerptError as error:
        raise InvalidError("start", str(error)) from error


@contextmanager
def as_call(
    signature: Signature, upload: Upload, heard: HeardUpload, file_sha256: str, sent_at: datetime
) -> Iterator[UUID]:
    """A call that holds the consent and the whole recording, and that ends whatever the block does."""
    call_id = _open_call(signature, upload, file_sha256, sent_at)
    try:
        calls.keep_recording(call_id, heard.kept.sound, list(_timeline(upload, heard)))
        yield call_id
    finally:
        calls.end(call_id, CallOutcome.NOT_OPEN)


def conclude(call_id: UUID, signature: Signature, upload: Upload, heard: HeardUpload) -> Result:
    for found in heard.findings.steps:
        _keep(call_id, found, signature.locale)
    if is_whole := heard.findings.shortfall is None:
        _raise_if_refused(signing.sign(call_id, Manner.UPLOADED))
    calls.end(call_id, CallOutcome.SIGNED if is_whole else CallOutcome.UNDECIDED)
    return result_of(heard, upload.start)


@transaction.atomic
def _open_call(signature: Signature, upload: Upload, file_sha256: str, sent_at: datetime) -> UUID:
    call = calls.ring(route=ROUTE, carrier_id=uuid4().hex)
    calls.answer(call.pk)
    said = upload.model_dump(include={"agent_id", "recorded_at"})
    Call.objects.filter(pk=call.pk).update(created_at=sent_at, **said)
    calls.attach(call.pk, signature.pk, signature.code_digest)  # a correction may have changed the statement
    calls.note_consent(
        call.pk,
        consents={
            "recording": True,
            "signing": True,
            "voiceprint": upload.voiceprint_consent and upload.speaker == Speaker.SIGNER,
        },
        speaker=upload.speaker,
        attested=upload.consent,
        by=upload.by,
        file_sha256=file_sha256,
        channel=upload.channel,
        recorded_at=upload.recorded_at,
    )
    return call.pk


def _timeline(upload: Upload, heard: HeardUpload) -> Iterator[dict[str, Any]]:
    if upload.start or upload.end is not None:
        yield {"at": 0, "excerpt_from": upload.start}
    yield from ({"at": loss.at, "lost": loss.seconds} for loss in heard.kept.losses)
    for found in heard.findings.steps:
        if said := found.agent:
            times = {"at": said.span.start, "until": said.span.end}
            yield times | {"step": found.step.number, "heard": said.heard, "heard_by": said.heard_by}
    yield from ({"at": 0, "doubt": doubt} for doubt in heard.findings.doubts)


def _keep(call_id: UUID, found: FoundStep, locale: str) -> None:
    step, said = found.step, found.signer
    if said:
        if step.kind in RECITALS:
            kind, asked = Step.STATEMENT, " ".join(read_text(step.text, locale).words)
        else:
            kind, asked = Step.ANSWER if step.kind in CLOSED_QUESTIONS else Step.OPEN_ANSWER, step.text
        report = replace(report_of(kind, asked, said.verdict), script_step=step.number)
        signing.keep_attempt(call_id, report, said.samples)
    if found.outcome is StepOutcome.DONE and step.kind not in RECITALS:
        answer, doubt = (said and said.verdict.answer) or "", " ".join(found.doubts)
        signing.complete_step(call_id, signing.StepReport(step.number, *found.span, answer, doubt=doubt))


def _raise_if_refused(status: SigningStatus) -> None:
    if status in REFUSALS:
        raise ConflictError(REFUSALS[status])
