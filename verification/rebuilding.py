"""Bringing stored voice samples up to a new engine version, from their recordings."""

from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from signatures import jobs
from signatures.models import Job, JobState
from verification import voiceprints
from verification.engines import REBUILD, current_engine
from verification.models import VoiceSample


def outdated() -> QuerySet[VoiceSample]:
    return voiceprints.consented().exclude(engine_version=current_engine().version).order_by("pk")


@transaction.atomic
def start() -> None:
    """Work through the outdated samples in the background, unless that is already under way."""
    if not Job.objects.filter(name=REBUILD, state=JobState.WAITING).exists():
        queue_next(UUID(int=0))


def queue_next(after: UUID) -> None:
    # One job at a time, so that today's signatures never wait behind the whole store.
    if sample_id := outdated().filter(pk__gt=after).values_list("pk", flat=True).first():
        jobs.enqueue(REBUILD, sample_id)


def rebuild_one(lease: jobs.Lease) -> None:
    if sample := outdated().filter(pk=lease.subject).first():
        voiceprints.rebuild(sample)
    with lease.finishing():
        queue_next(lease.subject)
