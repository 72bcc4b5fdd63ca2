"""Inconclusive checks in the review queue. `signatures.services.cases` does the same for signatures."""

import logging
from collections.abc import Collection
from dataclasses import asdict
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Case, F, QuerySet, When
from django.utils import timezone

from signatures import files, schedule
from signatures.errors import ConflictError
from signatures.models import EventKind, ReviewState
from signatures.models.base import OwnedQuerySet
from signatures.services.calls import caller_of
from signatures.services.cases import CLAIM_LASTS, Urgency, require_free
from speech import audio
from verification.phrases import requests
from verification.phrases.models import VoiceCase, VoiceRequest

logger = logging.getLogger(__name__)

NOT_WAITING = "This check is not waiting for a decision."


def flag(request: VoiceRequest, call_id: UUID, heard: audio.Samples | None, **facts: Any) -> None:
    """Put a locked request before an auditor. The caller saves the request."""
    allowed = timedelta(hours=request.organisation.review_within_hours)
    facts |= {"organisation_id": request.organisation_id, "review_due_at": timezone.now() + allowed}
    facts |= {"call_id": call_id, "caller": caller_of(call_id)}
    if heard is None:
        VoiceCase.objects.create(request=request, **facts)
    else:
        with files.storing(audio.to_wav(heard), folder="checks") as stored:
            VoiceCase.objects.create(request=request, **facts, **asdict(stored))
    request.review = ReviewState.FLAGGED


def undecided() -> OwnedQuerySet[VoiceCase]:
    return VoiceCase.objects.filter(request__review=ReviewState.FLAGGED)


def waiting(organisation_id: UUID) -> QuerySet[VoiceCase]:
    urgency = Case(
        When(review_due_at__lte=timezone.now(), then=Urgency.OVERDUE), default=Urgency.NEEDS_A_PERSON
    )
    own = undecided().of(organisation_id).annotate(urgency=urgency, flagged_at=F("created_at"))
    return own.order_by("urgency", "created_at", "pk")


def free_for(organisation_id: UUID, one_person: Collection[str]) -> QuerySet[VoiceCase]:
    unclaimed = waiting(organisation_id).exclude(claimed_until__gt=timezone.now())
    return unclaimed.exclude(proposals__auditor__in=one_person)


def lock(**which: object) -> VoiceCase:
    VoiceCase.objects.filter(**which).update(claimed_by=F("claimed_by"))
    if (case := undecided().filter(**which).first()) is None:
        raise ConflictError(NOT_WAITING)
    return case


@transaction.atomic
def take(case_id: UUID, *, auditor: str) -> None:
    require_free(case := lock(pk=case_id), auditor)
    case.claimed_by, case.claimed_until = auditor, timezone.now() + CLAIM_LASTS
    case.save()


def let_go(organisation_id: UUID, *, auditor: str, but: Collection[UUID] = ()) -> None:
    held = VoiceCase.objects.of(organisation_id).filter(claimed_by=auditor)
    held.exclude(pk__in=but).update(claimed_by="", claimed_until=None)


def report_overdue() -> bool:
    return schedule.work_off(_late().order_by("review_due_at"), _report)


@transaction.atomic
def _report(case_id: UUID) -> None:
    if VoiceCase.objects.filter(pk=case_id, overdue_reported=False).update(overdue_reported=True):
        case = VoiceCase.objects.get(pk=case_id)
        logger.warning("The review of voice request %s is overdue.", case.request_id)
        requests.record(EventKind.REVIEW_OVERDUE, case.request, flagged_at=case.created_at)


def _late() -> QuerySet[VoiceCase]:
    return undecided().filter(overdue_reported=False, review_due_at__lte=timezone.now())
