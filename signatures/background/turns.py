"""Long queues of rows that take turns with all other work.

Each webhook endpoint, and each organisation's email, SMS and speech, has one job that works through what is
due. However much waits, even for a destination that has stopped answering, it holds one worker and no more.
If a job is given up, or misses new work as it ends, the schedule starts another.
"""

import time
from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from signatures.background import jobs
from signatures.models import Job, JobState

TURN_SECONDS = 2


class Turn:
    """All are equally long, or one long job would starve another."""

    def __init__(self) -> None:
        self._ends = time.monotonic() + TURN_SECONDS

    def is_over(self, *, in_bulk: bool = False) -> bool:
        """Nobody waits for a single step of bulk work, so that gives way at once to checks and seals."""
        return time.monotonic() >= self._ends or (in_bulk and jobs.is_short_work_waiting())


def waiting_jobs(name: str) -> QuerySet[Job]:
    return Job.objects.filter(name=name, state=JobState.WAITING)


def work_through(
    lease: jobs.Lease,
    name: str,
    due: Callable[[UUID], QuerySet],
    deal_with: Callable[..., None],
    in_bulk: Callable[[Any], bool] = lambda row: False,
) -> None:
    """Deal with what is due for a while, and then go to the back of the queue."""
    others = waiting_jobs(name).filter(subject=lease.subject).exclude(pk=lease.job_id)
    if others.filter(lease__isnull=False, due_at__gt=timezone.now()).exists():
        return  # two transactions each started a job, and both would do the same things

    turn = Turn()
    while row := due(lease.subject).first():
        deal_with(row)
        if turn.is_over(in_bulk=in_bulk(row)):
            break
    with lease.finishing():
        if due(lease.subject).exists():
            jobs.enqueue_once(name, lease.subject)
