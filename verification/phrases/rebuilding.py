"""Bringing enrolments up to a new engine version in the background, so that identification finds them."""

from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from signatures import jobs
from signatures.models import Job, JobState
from verification.phrases import prints
from verification.phrases.models import Enrolment, Kind

REBUILD = "rebuild_enrolment"


@transaction.atomic
def start() -> None:
    if not Job.objects.filter(name=REBUILD, state=JobState.WAITING).exists():
        queue_next(UUID(int=0))


def queue_next(after: UUID) -> None:
    if enrolment_id := _outdated().filter(pk__gt=after).values_list("pk", flat=True).first():
        jobs.enqueue(REBUILD, enrolment_id)


def rebuild_one(lease: jobs.Lease) -> None:
    if enrolment := _outdated().filter(pk=lease.subject).first():
        prints.print_of(enrolment)
    with lease.finishing():
        queue_next(lease.subject)


def _outdated() -> QuerySet[Enrolment]:
    current = [prints.engine_for(kind).version for kind in Kind]
    return Enrolment.objects.filter(in_use=True).exclude(engine_version__in=current).order_by("pk")
