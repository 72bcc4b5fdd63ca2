"""The outbox. A job is a row and Celery carries its id, so a lost message or worker only delays it."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from uuid import UUID, uuid4

from celery import shared_task
from celery.signals import worker_process_init
from django.conf import settings
from django.db import connections, transaction
from django.db.models import Exists, F, Min, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from signatures import log_context
from signatures.background.queues import HTTP_QUEUE, WORK_QUEUE
from signatures.models import Job, JobState

logger = logging.getLogger(__name__)

RETRY_WAITS = tuple(timedelta(seconds=seconds) for seconds in (2, 10, 30, 120, 600))
RESEND_AFTER = timedelta(seconds=15)
SWEEP_BATCH = 500
QUARANTINE = "quarantine"  # a job that never runs. While it waits, so does every outgoing request.


class LeaseLostError(Exception):
    """Another worker has taken the job over."""


class NotYetError(Exception):
    """The job must wait for something else. This does not count as a failure."""

    def __init__(self, wait: timedelta = timedelta(seconds=1)) -> None:
        self.wait = wait


@dataclass(frozen=True)
class Lease:
    job_id: UUID
    token: UUID
    subject: UUID
    attempt: int

    @property
    def row(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job_id, lease=self.token)

    def renew(self) -> None:
        self.row.update(due_at=timezone.now() + settings.SAYSO_JOB_LEASE)

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """Commit the block's writes and finish the job, together, and only if this worker still holds it."""
        with transaction.atomic():
            if not self.row.delete()[0]:
                raise LeaseLostError
            yield


@dataclass(frozen=True)
class Handler:
    run: Callable[[Lease], None]
    give_up: Callable[[UUID], None]
    queue: str
    retry_waits: tuple[timedelta, ...]
    is_long: bool  # it may go on for hours, in turns


_handlers: dict[str, Handler] = {}


def handles(
    name: str,
    *,
    give_up: Callable[[UUID], None] = lambda subject: None,
    queue: str = WORK_QUEUE,
    retry_waits: tuple[timedelta, ...] = RETRY_WAITS,
    is_long: bool = False,
) -> Callable[[Callable[[Lease], None]], Callable[[Lease], None]]:
    """Register a job's handler. It may run more than once; `give_up` runs once the retries are spent."""

    def register(run: Callable[[Lease], None]) -> Callable[[Lease], None]:
        _handlers[name] = Handler(run, give_up, queue, retry_waits, is_long)
        return run

    return register


def handles_lazily(name: str, run: str, *, give_up: str = "", **options: Any) -> None:
    """Register a handler by dotted paths, so that only workers pay for importing it."""
    if give_up:
        options["give_up"] = lambda subject: import_string(give_up)(subject)
    handles(name, **options)(lambda lease: import_string(run)(lease))


def on_worker_start(prepare: Callable[[], None]) -> Callable[[], None]:
    """Run a function in each process of the work queue, so that its first job waits for no model to load."""

    @worker_process_init.connect(weak=False)
    def run(**_: object) -> None:
        try:
            prepare()
        finally:
            # Celery would take an open connection for the parent's, and close its socket.
            connections.close_all()

    return prepare


def enqueue(name: str, subject: UUID, *, wait: timedelta = timedelta()) -> None:
    now = timezone.now()
    job = Job.objects.create(name=name, subject=subject, due_at=now + wait, sent_at=None if wait else now)
    if not wait:
        transaction.on_commit(lambda: _send(job), robust=True)


def enqueue_once(name: str, subject: UUID) -> None:
    """Unless such a job is already waiting or running."""
    if not Job.objects.filter(name=name, subject=subject, state=JobState.WAITING).exists():
        enqueue(name, subject)


def sweep() -> None:
    """Send each job that is due, or whose lease has run out, unless it has only just been sent."""
    now = timezone.now()
    # A job that is merely waiting in a long queue is sent again less and less often.
    waited_as_long_again = Q(sent_at__lt=now - RESEND_AFTER, due_at__gt=F("sent_at") - (now - F("sent_at")))
    unsent = Q(sent_at=None) | waited_as_long_again | Q(sent_at__lt=now - 20 * RESEND_AFTER)
    for job in _due().filter(unsent).order_by("due_at")[:SWEEP_BATCH]:
        _send(job)
        Job.objects.filter(pk=job.pk, due_at=job.due_at).update(sent_at=now)


@shared_task(name="sayso.run_job")
def run_job(job_id: str) -> None:
    job = _due().filter(pk=job_id).first()
    if job is None or (lease := _claim(job)) is None:
        return
    log_context.job.set(str(job))
    log_context.call_id.set(None)
    handler = _handlers[job.name]
    if lease.attempt > len(handler.retry_waits) + 1:
        _give_up(lease, handler)
        return
    try:
        handler.run(lease)
        lease.row.delete()
    except LeaseLostError:
        logger.warning("Job %s was taken over by another worker.", job)
    except NotYetError as not_yet:
        lease.row.update(lease=None, due_at=timezone.now() + not_yet.wait, attempts=job.attempts)
    except Exception as error:
        logger.exception("Job %s failed on attempt %d.", job, lease.attempt)
        wait = (*handler.retry_waits, timedelta())[lease.attempt - 1]
        lease.row.update(lease=None, due_at=timezone.now() + wait, last_error=repr(error))


def longest_wait() -> timedelta:
    """How long the oldest due job has been waiting for a worker."""
    now = timezone.now()
    return max(now - _due().aggregate(since=Min("due_at", default=now))["since"], timedelta())


def is_neglected(queue: str) -> bool:
    """Whether a job that was sent to the queue, or taken from it, has been due for longer than a lease."""
    theirs = _due().filter(name__in=_names_in(queue)).exclude(sent_at=None, lease=None)
    return theirs.filter(due_at__lt=timezone.now() - settings.SAYSO_JOB_LEASE).exists()


def is_short_work_waiting() -> bool:
    short = [name for name in _names_in(WORK_QUEUE) if not _handlers[name].is_long]
    return _due().filter(name__in=short).exists()


def quarantine_mark() -> QuerySet[Job]:
    return Job.objects.filter(subject=UUID(int=0), name=QUARANTINE)


def _due() -> QuerySet[Job]:
    due = Job.objects.filter(state=JobState.WAITING, due_at__lte=timezone.now())
    return due.exclude(Exists(quarantine_mark()), name__in=_names_in(HTTP_QUEUE))


def _names_in(queue: str) -> list[str]:
    return [name for name, handler in _handlers.items() if handler.queue == queue]


def _send(job: Job) -> None:
    run_job.apply_async([str(job.pk)], queue=_handlers[job.name].queue)


def _claim(job: Job) -> Lease | None:
    lease = Lease(job.pk, uuid4(), job.subject, job.attempts + 1)
    # Each lease is longer than the last, so that a slow job is not taken over for ever.
    runs_out = timezone.now() + settings.SAYSO_JOB_LEASE * lease.attempt
    unchanged = _due().filter(pk=job.pk, due_at=job.due_at)
    claimed = unchanged.update(lease=lease.token, due_at=runs_out, sent_at=None, attempts=lease.attempt)
    return lease if claimed else None


@transaction.atomic
def _give_up(lease: Lease, handler: Handler) -> None:
    if lease.row.update(state=JobState.FAILED, lease=None):
        logger.error("Job %s was given up.", lease.job_id)
        handler.give_up(lease.subject)
