"""Bringing stored voice samples up to a new engine version, from their recordings."""

from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from signatures import jobs
from signatures.models import Job, JobState
from verification import voiceprints
from verification.engines import current_engine
from verification.models import VoiceSample

REBUILD = "rebuild_voice_sample"


def outdated() -> QuerySet[VoiceSample]:
    return VoiceSample.objects.exclude(engine_version=current_engine().version).order_by("pk")


@transaction.atomic
def start() -> None:
    """Work through the outdated samples in the background, unless that is already under way."""
    if not Job.objects.filter(name=REBUILD, state=JobState.WAITING).exists():
        _queue_next(UUID(int=0))


def _queue_next(after: UUID) -> None:
    # One job at a time, so that today's signatures never wait behind the whole store.
    if sample_id := outdated().filter(pk__gt=after).values_list("pk", flat=True).first():
        jobs.enqueue(REBUILD, sample_id)


@jobs.handles(REBUILD, give_up=_queue_next)
def rebuild_one(lease: jobs.Lease) -> None:
    if sample := outdated().filter(pk=lease.subject).first():
        voiceprints.rebuild(sample)
    with lease.finishing():
        _queue_next(lease.subject)
