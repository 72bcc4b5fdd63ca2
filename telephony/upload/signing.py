"""Putting an upload on record as a call: consent, one attempt and, if its words pass, the signature."""

import hashlib
from dataclasses import dataclass
from uuid import UUID, uuid4

from django.conf import settings
from django.db import transaction

from compliance.statements import parse_statement
from signatures.errors import ConflictError, InvalidError
from signatures.models import Manner, Signature, Speaker, Step
from signatures.services import calls, signing
from signatures.signing_status import SigningStatus
from speech.audio import AudioError
from telephony.outcomes import CallOutcome
from telephony.recognition.attempts import report_of
from telephony.upload.channels import Channel, ChannelError
from telephony.upload.process import run_apart
from telephony.upload.word_check import HeardUpload, hear_upload

ROUTE = "upload"
REFUSALS = {
    SigningStatus.ALREADY_SIGNED: "The signature has already been given.",
    SigningStatus.CLOSED: "The signature is not open: it is waiting for its turn, or the document has ended.",
    SigningStatus.COOLING_OFF: "Three tries have failed. Wait for the cool-off to end.",
}


@dataclass(frozen=True)
class Upload:
    data: bytes
    attested: str  # the partner's own account of how the signer consented
    voiceprint: bool
    by: str
    channel: Channel | None = None
    speaker: Speaker = Speaker.SIGNER


def sign_by_upload(signature: Signature, upload: Upload) -> HeardUpload:
    """Signs if the verdict accepts. A file that cannot be used leaves nothing on record, and costs no try."""
    _raise_if_refused(signing.status_of(signature))
    if signature.needs_passphrase or signature.by_repetition:
        raise ConflictError("A signature with a passphrase, or by repetition, can be given only in a call.")
    if signature.has_script:
        raise ConflictError(
            "This signature has a script, which one reading cannot satisfy. Sign it in a call."
        )
    statement = parse_statement(signature.statement, signature.locale)
    min_share = signature.organisation.min_share_of_words
    try:
        heard = run_apart(
            hear_upload, upload.data, upload.channel, statement, min_share, settings.SAYSO_WORD_MODEL
        )
    except AudioError as error:
        raise InvalidError("file", str(error)) from error
    except ChannelError as error:
        raise InvalidError("channel", str(error)) from error

    call_id, outcome = _open_call(signature, upload), CallOutcome.NOT_OPEN
    try:
        outcome = _keep(call_id, " ".join(statement.words), heard)
    finally:
        calls.end(call_id, outcome)
    return heard


@transaction.atomic
def _open_call(signature: Signature, upload: Upload) -> UUID:
    call = calls.ring(route=ROUTE, carrier_id=uuid4().hex)
    calls.answer(call.pk)
    calls.attach(call.pk, signature.pk, signature.code_digest)  # a correction may have changed the statement
    calls.note_consent(
        call.pk,
        consents={
            "recording": True,
            "signing": True,
            "voiceprint": upload.voiceprint and upload.speaker == Speaker.SIGNER,
        },
        speaker=upload.speaker,
        attested=upload.attested,
        by=upload.by,
        file_sha256=hashlib.sha256(upload.data).hexdigest(),
        channel=upload.channel,
    )
    return call.pk


def _keep(call_id: UUID, asked: str, heard: HeardUpload) -> CallOutcome:
    timeline = [{"at": loss.at, "lost": loss.seconds} for loss in heard.whole.losses]
    calls.keep_recording(call_id, heard.whole.sound, timeline)
    signing.keep_attempt(call_id, report_of(Step.STATEMENT, asked, heard.verdict), heard.reading)
    if not heard.verdict.accepted:
        return CallOutcome.UNDECIDED
    _raise_if_refused(signing.sign(call_id, Manner.UPLOADED))
    return CallOutcome.SIGNED


def _raise_if_refused(status: SigningStatus) -> None:
    if status in REFUSALS:
        raise ConflictError(REFUSALS[status])
