"""The jobs and chores of calls, and what they hold about a signer."""

from signatures import jobs
from signatures.privacy.holdings import Holding, declare
from signatures.queues import HTTP_QUEUE
from signatures.schedule import now_and_then
from telephony.call_me import dialling, requests
from telephony.models import CallRequest

jobs.handles(requests.DIAL, queue=HTTP_QUEUE)(dialling.dial)
now_and_then(requests.settle_stale_requests)
declare(
    Holding(
        "requests to ring",
        CallRequest,
        document="signature__document",
        signer="signature__signer",
        exported=("created_at", "number", "state"),
    )
)
