"""Sending an event to an endpoint, and deciding what follows from its answer."""

import random
from datetime import datetime, timedelta
from http import HTTPStatus
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, QuerySet
from django.dispatch import Signal
from django.utils import timezone
from django.utils.http import parse_http_date_safe
from standardwebhooks import Webhook

from partners.events import payloads
from partners.models import Delivery, DeliveryState, Endpoint, Event
from partners.webhooks import endpoints
from partners.webhooks.dispatching import DELIVER, listening
from signatures import safe_http
from signatures.background import jobs, turns

TIMEOUT_SECONDS = 15
RETRY_WAITS = tuple(timedelta(minutes=m) for m in (1 / 12, 0.5, 2, 10, 30, 120, 300, 600, 840, 1200, 1440))
DISABLE_AFTER = timedelta(days=3)
SHORTEST_REST, LONGEST_REST = timedelta(seconds=2), timedelta(minutes=5)
LONGEST_ASKED_REST = timedelta(hours=1)
OVERLOADED = (429, 502, 503, 504)
LOG_LENGTH = 20

tried = Signal()  # after each try has been stored, with `delivery` and `failed`


def deliver(lease: jobs.Lease) -> None:
    turns.work_through(lease, DELIVER, _due, _attempt)


def _due(endpoint_id: UUID) -> QuerySet[Delivery]:
    due = Delivery.objects.filter(endpoint=endpoint_id, due_at__lte=timezone.now()).order_by("due_at")
    related = ("endpoint", *(f"event__{subject}" for subject in Event.SUBJECTS))
    return due.filter(Exists(listening().filter(pk=endpoint_id))).select_related(*related)


def _attempt(delivery: Delivery) -> None:
    now, body = timezone.now(), payloads.describe(delivery.event).model_dump_json().encode()
    event_id = str(delivery.event_id)
    signatures = [Webhook(each).sign(event_id, now, body) for each in endpoints.secrets_of(delivery.endpoint)]
    headers = {
        "Content-Type": "application/json",
        "webhook-id": event_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": " ".join(signatures),
    }
    try:
        answer = safe_http.post(delivery.endpoint.url, body, headers, TIMEOUT_SECONDS)
        status, asked_rest = answer.status, _asked_rest(answer.headers.get("Retry-After", ""))
        problem = None if 200 <= answer.status < 300 else f"The endpoint answered {status}, not 2xx."
    except safe_http.UnreachableError as error:
        status, asked_rest, problem = None, timedelta(), str(error)
    with transaction.atomic():
        if problem:
            _note_failure(delivery.endpoint, status, asked_rest)
        elif delivery.endpoint.failing_since:
            Endpoint.objects.filter(pk=delivery.endpoint_id).update(failing_since=None, resting_until=None)
        _log(delivery, now, status, problem)
    tried.send_robust(Delivery, delivery=delivery, failed=bool(problem))


def _note_failure(endpoint: Endpoint, status: int | None, asked_rest: timedelta) -> None:
    now = timezone.now()
    failing_for = now - (endpoint.failing_since or now)
    # Any other status may be about this one event, which must not hold up the rest.
    is_down = status is None or status in OVERLOADED
    rest = max(min(failing_for / 2, LONGEST_REST), SHORTEST_REST, asked_rest) if is_down else timedelta()
    unchanged = Endpoint.objects.filter(
        pk=endpoint.pk, url=endpoint.url, failing_since=endpoint.failing_since
    )
    if not unchanged.update(failing_since=now - failing_for, resting_until=now + rest):
        return
    if status == HTTPStatus.GONE:
        endpoints.disable(endpoint, by="Sayso", reason="It answered 410 Gone.")
    elif failing_for > DISABLE_AFTER:
        endpoints.disable(endpoint, by="Sayso", reason="Nothing could be delivered for three days.")


def _log(delivery: Delivery, at: datetime, status: int | None, problem: str | None) -> None:
    state, due_at = DeliveryState.FAILED if problem else DeliveryState.DELIVERED, None
    if problem and delivery.failures < len(RETRY_WAITS):
        wait = RETRY_WAITS[delivery.failures] * random.uniform(1, 1.1)
        state, due_at = DeliveryState.PENDING, timezone.now() + wait
    log = [*delivery.log, {"at": at.isoformat(), "status": status, "problem": problem}][-LOG_LENGTH:]
    Delivery.objects.filter(pk=delivery.pk).update(
        state=state, due_at=due_at, failures=delivery.failures + bool(problem), log=log
    )


def _asked_rest(retry_after: str) -> timedelta:
    if retry_after.isdecimal():
        seconds = float(retry_after)
    else:
        seconds = (parse_http_date_safe(retry_after) or 0) - timezone.now().timestamp()
    return timedelta(seconds=min(max(seconds, 0), LONGEST_ASKED_REST.total_seconds()))
