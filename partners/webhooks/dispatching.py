"""Deciding which endpoints are sent an event, and when each has its turn."""

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from partners.models import Delivery, Endpoint, Event
from signatures.background import jobs, turns

DELIVER = "deliver_webhooks"


def fan_out(event: Event) -> None:
    for endpoint in Endpoint.objects.of(event.organisation_id).filter(is_test=event.is_test):
        if not endpoint.types or event.type in endpoint.types:
            Delivery.objects.create(
                organisation_id=event.organisation_id,
                endpoint=endpoint,
                event=event,
                is_test=event.is_test,
                due_at=timezone.now(),
            )
            if not (endpoint.failing_since or endpoint.disabled_at):
                jobs.enqueue_once(DELIVER, endpoint.pk)


def wake_endpoints() -> None:
    """Start a job for each endpoint with something due. Those that are failing share half of the threads."""
    busy = turns.waiting_jobs(DELIVER).values("subject")
    due = Delivery.objects.filter(endpoint=OuterRef("pk"), due_at__lte=timezone.now())
    waiting = listening().filter(Exists(due)).exclude(pk__in=busy).order_by("resting_until")
    if not (found := list(waiting.values_list("pk", "failing_since"))):
        return
    failing = Endpoint.objects.filter(pk__in=busy).exclude(failing_since=None).count()
    for endpoint_id, failing_since in found:
        failing += bool(failing_since)
        if not failing_since or failing <= max(settings.SAYSO_HTTP_THREADS // 2, 1):
            jobs.enqueue_once(DELIVER, endpoint_id)


def listening() -> QuerySet[Endpoint]:
    return Endpoint.objects.filter(
        Q(resting_until=None) | Q(resting_until__lte=timezone.now()), disabled_at=None
    )
