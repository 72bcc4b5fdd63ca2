"""The jobs and periodic tasks of calls, and what they hold about a signer."""

from signatures.background import jobs
from signatures.background.queues import HTTP_QUEUE
from signatures.background.schedule import periodically
from signatures.privacy.personal_data import PersonalData, declare
from telephony.call_me import dialling, requests
from telephony.models import CallRequest, LongUpload
from telephony.models.uploads import CHECK_UPLOAD
from telephony.voice import handlers  # noqa: F401

jobs.handles(requests.DIAL, queue=HTTP_QUEUE)(dialling.dial)
jobs.handles_lazily(
    CHECK_UPLOAD, "telephony.upload.long_files.check", give_up="telephony.upload.long_files.give_up"
)
periodically(requests.settle_stale_requests)
declare(
    PersonalData(
        "requests to ring",
        CallRequest,
        document="signature__document",
        signer="signature__signer",
        exported=("created_at", "number", "state"),
    ),
    PersonalData(
        "long uploads",
        LongUpload,
        document="signature__document",
        signer="signature__signer",
        exported=("created_at", "sha256", "details", "state", "result"),
    ),
)
