"""The queue of flagged signatures: its order, who has each case, and which have waited too long."""

import logging
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Protocol
from uuid import UUID

from django.db import transaction
from django.db.models import Case, IntegerChoices, Q, QuerySet, When
from django.utils import timezone

from signatures import audit, schedule
from signatures.errors import ConflictError
from signatures.models import DocumentState, EventKind, ReviewState, Signature, VoiceCheck
from signatures.models.base import OwnedQuerySet
from signatures.services import reviews
from signatures.services.progress import lock_signature

logger = logging.getLogger(__name__)

CLAIM_LASTS = timedelta(minutes=15)
_ABANDONED = (DocumentState.DECLINED, DocumentState.EXPIRED, DocumentState.VOIDED)


class Urgency(IntegerChoices):
    OVERDUE = 0
    OTHER_VOICE = 1, "Other voice?"
    NEEDS_A_PERSON = 2, "Unsettled"
    SAMPLE = 3, "Random sample"
    ENDED = 4, "Document ended"


class Claimable(Protocol):
    @property
    def claimed_by(self) -> str: ...
    @property
    def claimed_until(self) -> datetime | None: ...


def waiting(organisation_id: UUID) -> QuerySet[Signature]:
    """The organisation's cases, the most urgent first and then the oldest."""
    urgency = Case(
        When(document__state__in=_ABANDONED, then=Urgency.ENDED),
        When(review_due_at__lte=timezone.now(), then=Urgency.OVERDUE),
        When(sampled=True, then=Urgency.SAMPLE),
        When(voice_check=VoiceCheck.MISMATCH, then=Urgency.OTHER_VOICE),
        default=Urgency.NEEDS_A_PERSON,
    )
    own = _flagged().of(organisation_id)
    return own.annotate(urgency=urgency).order_by("urgency", "flagged_at", "pk")


def in_need_of_a_decision() -> QuerySet[Signature]:
    """Every organisation's cases, less those whose documents were abandoned."""
    return _flagged().exclude(document__state__in=_ABANDONED)


def _flagged() -> OwnedQuerySet[Signature]:
    erased = Q(statement="")
    return Signature.objects.filter(review=ReviewState.FLAGGED, document__is_test=False).exclude(erased)


def free_for(organisation_id: UUID, one_person: Collection[str]) -> QuerySet[Signature]:
    """The cases that could be decided now by the person who is behind these accounts."""
    unclaimed = waiting(organisation_id).exclude(claimed_until__gt=timezone.now())
    return unclaimed.exclude(voice_check=VoiceCheck.QUEUED).exclude(proposals__auditor__in=one_person)


def holder(case: Claimable) -> str:
    """The auditor who has the case now, if any. A claim lapses, so that a closed tab holds nothing."""
    return case.claimed_by if case.claimed_until and case.claimed_until > timezone.now() else ""


def require_free(case: Claimable, auditor: str) -> None:
    if holder(case) not in ("", auditor):
        raise ConflictError(f"{case.claimed_by} has this case.")


@transaction.atomic
def take(signature_id: UUID, *, auditor: str) -> None:
    """Keep other auditors off this case."""
    signature = lock_signature(signature_id)
    if not reviews.can_confirm(signature):
        raise ConflictError(reviews.NOT_WAITING)
    require_free(signature, auditor)
    signature.claimed_by, signature.claimed_until = auditor, timezone.now() + CLAIM_LASTS
    signature.save(update_fields=["claimed_by", "claimed_until"])


def let_go(organisation_id: UUID, *, auditor: str, but: Collection[UUID] = ()) -> None:
    held = Signature.objects.of(organisation_id).filter(review=ReviewState.FLAGGED, claimed_by=auditor)
    held.exclude(pk__in=but).update(claimed_by="", claimed_until=None)


def report_overdue() -> bool:
    return schedule.work_off(_late().order_by("review_due_at"), _report)


@transaction.atomic
def _report(signature_id: UUID) -> None:
    signature = lock_signature(signature_id)
    first_to_notice = _late().filter(pk=signature_id).update(overdue_reported=True)
    if first_to_notice and not signature.document.is_test and signature.document.state not in _ABANDONED:
        logger.warning("The review of signature %s is overdue.", signature_id)
        audit.record(EventKind.REVIEW_OVERDUE, signature, flagged_at=signature.flagged_at)


def _late() -> QuerySet[Signature]:
    return Signature.objects.filter(
        review=ReviewState.FLAGGED, overdue_reported=False, review_due_at__lte=timezone.now()
    )
