"""How the voice check hangs on the record's events."""

from uuid import UUID

from django.utils import timezone

from signatures import audit, jobs
from signatures.models import AuditEvent, EventKind, ReviewState, Signature
from signatures.privacy import voice_consent
from signatures.privacy.holdings import declare
from signatures.services import reviews
from verification import holdings
from verification.engines import REBUILD, prepare_engine
from verification.models import VoiceSample
from verification.phrases import handlers  # noqa: F401

CHECK_VOICE, RECHECK_DEPENDANT = "check_voice", "recheck_dependant"
RESTED_ON_REJECTED = "This voice was compared with an earlier signature that an auditor has since rejected."

declare(*holdings.HOLDINGS)
jobs.handles_lazily(CHECK_VOICE, "verification.checking.check_voice", give_up="verification.checking.give_up")
jobs.handles_lazily(
    REBUILD, "verification.rebuilding.rebuild_one", give_up="verification.rebuilding.queue_next"
)


@jobs.on_worker_start
def prepare_worker() -> None:
    from verification import checking, rebuilding  # noqa: F401 (loaded now, so that no signature waits for it)

    prepare_engine()
    rebuilding.start()


@audit.on(EventKind.SIGNATURE_SIGNED, EventKind.SIGNATURE_REOPENED)
def queue_voice_check(event: AuditEvent) -> None:
    assert event.signature
    _set_trust(event.signature, trusted=False)
    jobs.enqueue(CHECK_VOICE, event.signature.pk)


@audit.on(EventKind.SIGNATURE_CONFIRMED)
def learn_from_confirmed_signature(event: AuditEvent) -> None:
    assert event.signature
    _set_trust(event.signature, trusted=True)


@audit.on(EventKind.SIGNATURE_REJECTED)
def forget_rejected_signature(event: AuditEvent) -> None:
    """Whatever matched a rejected voice is no better than it, and leaves the voiceprint with it."""
    assert event.signature
    _set_trust(event.signature, trusted=False)
    if event.payload and event.payload["fraud"]:
        VoiceSample.objects.filter(signature=event.signature).update(
            watchlisted=True, changed_at=timezone.now()
        )
    if dependants := _dependants(event.signature):
        VoiceSample.objects.filter(signature__in=dependants).update(trusted=False)
        # Each is in another document, whose lock must not be taken while this one's is held.
        for signature_id in dependants:
            jobs.enqueue(RECHECK_DEPENDANT, signature_id)


@jobs.handles(RECHECK_DEPENDANT)
def recheck_dependant(lease: jobs.Lease) -> None:
    with lease.finishing():
        reviews.reopen_voice_check(lease.subject, reason=RESTED_ON_REJECTED)


def _set_trust(signature: Signature, *, trusted: bool) -> None:
    voice_consent.lock_signer(signature.signer_id)
    VoiceSample.objects.filter(signature=signature, usable=True).update(
        trusted=trusted, changed_at=timezone.now()
    )


def _dependants(rejected: Signature) -> list[UUID]:
    """The signatures that were compared with this one, or with one that was, and so on.

    An auditor who confirmed one of them heard it beside the wrong voice, unless they found that out.
    """
    signed = Signature.objects.filter(signer=rejected.signer_id).exclude(signed_at=None)
    in_doubt = signed.exclude(review=ReviewState.REJECTED).exclude(reviews__overruled=rejected)
    tainted, dependants = {str(rejected.pk)}, []
    for signature_id, details in in_doubt.order_by("signed_at").values_list("pk", "voice_details"):
        if tainted.intersection(details.get("compared_with", ())):
            tainted.add(str(signature_id))
            dependants.append(signature_id)
    return dependants
