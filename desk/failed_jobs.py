"""Jobs that were given up. A job has no organisation of its own: it belongs to whoever owns its subject."""

from uuid import UUID

from django.apps import apps
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from signatures import audit, jobs
from signatures.errors import ConflictError
from signatures.models import Call, EventKind, Job, JobState, Organisation
from signatures.models.base import Owned


def of(organisation_id: UUID) -> QuerySet[Job]:
    owned = [
        Call.objects.filter(signature__organisation=organisation_id),
        *(
            model.objects.of(organisation_id)
            for model in apps.get_models()
            if issubclass(model, Owned) and not model._meta.proxy
        ),
    ]
    theirs = Q(subject=organisation_id)
    for rows in owned:
        theirs |= Q(Exists(rows.filter(pk=OuterRef("subject"))))
    return Job.objects.filter(theirs, state=JobState.FAILED)


@transaction.atomic
def retry(job: Job, organisation: Organisation, *, by: str) -> None:
    if not Job.objects.filter(pk=job.pk, state=JobState.FAILED).delete()[0]:
        raise ConflictError("This job is already being tried again.")
    audit.record(EventKind.JOB_RETRIED, organisation, job=job.name, subject=job.subject, by=by)
    jobs.enqueue(job.name, job.subject)
