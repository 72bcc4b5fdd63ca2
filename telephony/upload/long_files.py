"""An upload that is too long to check while its sender waits. It is stored, and a worker finishes it."""

import gc
from concurrent.futures import ThreadPoolExecutor, wait
from uuid import UUID

from django.conf import settings
from django.db import transaction

from signatures.background import jobs
from signatures.errors import ConflictError, InvalidError, RefusedError
from signatures.models import EventKind, Signature
from signatures.services import calls
from signatures.services.progress import lock_signature
from signatures.storage import files
from signatures.trail import audit
from speech import audio
from speech.codecs.decoding import Decoded
from telephony.models import LongUpload, UploadState
from telephony.models.uploads import CHECK_UPLOAD
from telephony.upload import signing
from telephony.upload.results import Result, failure
from telephony.upload.signing import Upload
from telephony.upload.word_check import MAX_SECONDS, Expected, HeardUpload, excerpt, hear_sound

GAVE_UP = "Checking the recording kept failing for a technical reason. Send it again, or tell the operator."
_LEASES = 30  # for which a worker may hold the job. After those it has hung, and another takes over
_ESTIMATE = 1.05  # some formats' stated length is only worked out from their size


def queue(signature: Signature, data: bytes, upload: Upload) -> LongUpload:
    """What the file's header already rules out is refused now."""
    signing.expected_for(signature)
    with signing.naming_the_field():
        if audio.stated_seconds(data) > _ESTIMATE * MAX_SECONDS:
            raise InvalidError("file", f"The recording is longer than {MAX_SECONDS // 60} minutes.")
    with files.storing(data, folder="uploads") as stored, transaction.atomic():
        calls.lock_with_code(signature.pk, signature.code_digest)
        if signature.long_uploads.filter(state=UploadState.QUEUED).exists():
            raise ConflictError("Another recording for this signature is still being checked.")
        row = LongUpload.objects.create(
            organisation_id=signature.organisation_id,
            signature=signature,
            code_digest=signature.code_digest,
            details=upload.model_dump(mode="json"),
            file=stored.file,
            sha256=stored.sha256,
        )
        audit.record(EventKind.UPLOAD_QUEUED, signature, upload=row.pk, file_sha256=row.sha256, by=upload.by)
        jobs.enqueue(CHECK_UPLOAD, row.pk)
    return row


def check(lease: jobs.Lease) -> None:
    """The signature is committed with the job's end, so a killed worker leaves only an unsigned call."""
    row = LongUpload.objects.filter(pk=lease.subject, state=UploadState.QUEUED).first()
    if row is None:
        return
    signature, upload = row.signature, Upload.model_validate(row.details)
    try:
        if signature.code_digest != row.code_digest:
            raise calls.CodeReplacedError
        heard = _hear_holding(lease, row, upload, signing.expected_for(signature))
        _make_room()
        with (
            signing.as_call(signature, upload, heard, row.sha256, row.created_at) as call_id,
            lease.finishing(),
        ):
            _finish(row.pk, UploadState.CHECKED, signing.conclude(call_id, signature, upload, heard))
    except (RefusedError, files.DamagedFileError) as error:
        with lease.finishing():
            _finish(row.pk, UploadState.FAILED, failure(str(error)))


def give_up(upload_id: UUID) -> None:
    _finish(upload_id, UploadState.FAILED, failure(GAVE_UP))


def _hear_holding(lease: jobs.Lease, row: LongUpload, upload: Upload, expected: Expected) -> HeardUpload:
    with signing.naming_the_field(), ThreadPoolExecutor(1) as thread:
        heard = thread.submit(lambda: hear_sound(_sound_of(row, upload), expected, upload.channel))
        for _ in range(3 * _LEASES):
            if wait([heard], settings.SAYSO_JOB_LEASE.total_seconds() / 3).done:
                break
            lease.renew()
        return heard.result()


def _make_room() -> None:
    """Storing hours of sound takes about as much memory as Whisper does, which loads again in a second."""
    from speech.neural.open_recogniser import open_recogniser  # the API, which imports this module, must not

    open_recogniser.cache_clear()
    gc.collect()


def _sound_of(row: LongUpload, upload: Upload) -> Decoded:
    return excerpt(audio.decode_channels(files.read(row), MAX_SECONDS), upload.start, upload.end)


def _finish(upload_id: UUID, state: UploadState, result: Result) -> None:
    queued = LongUpload.objects.filter(pk=upload_id, state=UploadState.QUEUED)
    if row := queued.first():  # or else it has been erased
        signature = lock_signature(row.signature_id)
        if queued.update(state=state, result=result, file=""):
            files.discard([row.file])
            told = {name: result.get(name) for name in ("signed", "reason", "detail")}
            audit.record(EventKind.UPLOAD_FINISHED, signature, upload=upload_id, state=state, **told)
