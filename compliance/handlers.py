"""How the second hearing hangs on the record's events."""

from django.conf import settings

from signatures.background import jobs
from signatures.models import AuditEvent, EventKind, HearingOutcome
from signatures.trail import audit

HEAR_AGAIN = "hear_again"

jobs.handles_lazily(HEAR_AGAIN, "compliance.checking.check_words", give_up="compliance.checking.give_up")


@jobs.on_worker_start
def prepare_to_hear() -> None:
    if settings.SAYSO_OPEN_MODEL:
        from compliance.second_hearing.hearing import warm_up  # slow to import

        warm_up(settings.SAYSO_OPEN_MODEL, settings.SAYSO_WORD_MODEL)


@audit.on(EventKind.SIGNATURE_SIGNED)
def queue_second_hearing(event: AuditEvent) -> None:
    assert event.signature
    if event.signature.second_hearing == HearingOutcome.QUEUED:
        jobs.enqueue(HEAR_AGAIN, event.signature.pk)


@audit.on(EventKind.CALL_RECORDED)
def resume_second_hearing(event: AuditEvent) -> None:
    """One that has sounds between turns to hear has been waiting for this."""
    assert event.signature
    if (call := event.signature.signed_in) and call.between_turns:
        queue_second_hearing(event)
