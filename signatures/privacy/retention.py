"""The two clocks: a voiceprint's runs from its last use, and a document's from the day that it ended."""

import math
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Window
from django.utils import timezone

from signatures.errors import ConflictError, InvalidError
from signatures.models import Document, EventKind, Hold, Organisation, Retention, Signature, Signer
from signatures.privacy import erasure, holds, personal_data, voice_consent
from signatures.privacy.personal_data import PersonalData
from signatures.privacy.report import Report
from signatures.services.progress import lock_document
from signatures.trail import audit

MAX_DAYS = 100 * 365
BATCH = 100
EXAMPLES = 10


@dataclass(frozen=True)
class Periods:
    voiceprint_days: int = 3 * 365
    evidence_days: int | None = None  # for ever

    def __post_init__(self) -> None:
        for field, days in asdict(self).items():
            if days is not None and not 1 <= days <= MAX_DAYS:
                raise InvalidError(field, f"A period must be from 1 to {MAX_DAYS:,} days.")


@dataclass(frozen=True)
class Preview:
    """What would go now: how many, and the first few."""

    document_count: int
    documents: list[Document]
    signer_count: int  # of those whose voiceprints would go
    signers: list[Signer]
    held: int  # documents and voiceprints that would go too, but for a legal hold


class UnconfirmedError(ConflictError):
    def __init__(self, going: Preview) -> None:
        super().__init__(
            f"These periods would at once delete the evidence of {going.document_count:,} documents and the "
            f"voiceprints of {going.signer_count:,} signers. Confirm that this is meant."
        )
        self.going = going


def periods_of(organisation: Organisation) -> Periods:
    chosen = Retention.objects.filter(organisation=organisation).values("voiceprint_days", "evidence_days")
    return Periods(**row) if (row := chosen.first()) else Periods()


def preview(organisation: Organisation, periods: Periods) -> Preview:
    held_documents, held_signers = holds.on_documents(organisation.pk), holds.on_signers(organisation.pk)
    documents, unused, measured = _old_documents(organisation.pk, periods), Q(pk=None), Q(pk=None)
    going = documents.exclude(held_documents)
    document_count, first_documents = _counted(going.order_by("finished_at"))
    for table in personal_data.voiceprints():
        unused |= _unused(table, _ago(periods.voiceprint_days), organisation=organisation)
        if table.document:  # a voice sample goes with the recording that it was measured from
            measured |= Q(Exists(_own_rows(table).filter(Exists(going.filter(pk=OuterRef(table.document))))))
    signers = Signer.objects.of(organisation.pk)
    if document_count < signers.count():  # or else this sieve would cost more than it saves
        measured = Q(pk__in=Signature.objects.filter(document__in=going).values("signer")) & measured
    signers = signers.filter(unused | measured)
    held = 0
    if Hold.objects.of(organisation.pk).exists():
        held = documents.filter(held_documents).count() + signers.filter(held_signers).count()
    return Preview(
        document_count, first_documents, *_counted(signers.exclude(held_signers).order_by("name")), held
    )


def _counted(rows: QuerySet[Any]) -> tuple[int, list[Any]]:
    """In one pass, because the filter is dear."""
    first = list(rows.annotate(total=Window(Count("pk"))).values_list("pk", "total")[:EXAMPLES])
    found = rows.model.objects.in_bulk([pk for pk, _ in first])
    return first[0][1] if first else 0, [found[pk] for pk, _ in first]


def set_periods(organisation: Organisation, periods: Periods, *, by: str, confirmed: bool = False) -> None:
    before = periods_of(organisation)
    keeps_less_evidence = (periods.evidence_days or math.inf) < (before.evidence_days or math.inf)
    if (keeps_less_evidence or periods.voiceprint_days < before.voiceprint_days) and not confirmed:
        going = preview(organisation, periods)
        if going.document_count or going.signer_count:
            raise UnconfirmedError(going)
    with transaction.atomic():  # only now: on SQLite, calls could not write while the counting went on
        Retention.objects.update_or_create(organisation=organisation, defaults=asdict(periods))
        audit.record(
            EventKind.SETTINGS_CHANGED, organisation, before=asdict(before), after=asdict(periods), by=by
        )


def enforce(organisation: Organisation) -> bool:
    """Delete a batch of what is due. True if there may be more."""
    periods = periods_of(organisation)
    due = _old_documents(organisation.pk, periods).exclude(holds.on_documents(organisation.pk))
    batches = [len(documents := list(due.values_list("pk", flat=True)[:BATCH]))]
    for document_id in documents:
        _purge_if_due(document_id, organisation)

    free = Signer.objects.of(organisation.pk).exclude(holds.on_signers(organisation.pk))
    for table in personal_data.voiceprints():
        since = _ago(periods.voiceprint_days)
        signers = list(free.filter(_unused(table, since, organisation=organisation))[:BATCH])
        batches.append(len(signers))
        for signer in signers:
            _delete_if_unused(table, signer, since)
        # What a hold kept when consent was withdrawn.
        outlived = _own_rows(table).filter(**{f"{table.voice_last_used}__lte": OuterRef("withdrawn_at")})
        for signer in free.annotate(withdrawn_at=F("withdrawal__at")).filter(Exists(outlived))[:BATCH]:
            voice_consent.delete_last_used_by(table, signer, signer.withdrawn_at, cause="withdrawn earlier")
    return BATCH in batches


def _purge_if_due(document_id: UUID, organisation: Organisation) -> None:
    with transaction.atomic():
        document = lock_document(document_id)
        still_due = _old_documents(organisation.pk, periods_of(organisation)).filter(pk=document_id)
        if erasure.obstacle(document) or not still_due.exists():
            return
        erasure.purge(document, Report(), by="retention")
    erasure.forget_unneeded(Signer.objects.filter(signatures__document=document_id))


@transaction.atomic
def _delete_if_unused(table: PersonalData, signer: Signer, since: datetime) -> None:
    voice_consent.lock_signer(signer.pk)
    if Signer.objects.filter(_unused(table, since, **{table.signer: signer})).exists():
        voice_consent.delete_last_used_by(table, signer, since, cause="unused")
        erasure.forget_unneeded(Signer.objects.filter(pk=signer.pk))


def _old_documents(organisation_id: UUID, periods: Periods) -> QuerySet[Document]:
    documents = Document.objects.of(organisation_id)
    if periods.evidence_days is None:
        return documents.none()
    old = documents.filter(finished_at__lte=_ago(periods.evidence_days)).exclude(file="")
    return old.exclude(
        pk__in=Signature.objects.of(organisation_id).filter(erasure.UNDER_REVIEW).values("document")
    )


def _unused(table: PersonalData, since: datetime, **scope: object) -> Q:
    """A filter for the signers who have such rows, none of them used since then."""
    uses = Count("pk", filter=Q(**{f"{table.voice_last_used}__gt": since}))
    by_signer = _rows(table).filter(**scope).values(table.signer).annotate(uses=uses)
    return Q(pk__in=by_signer.filter(uses=0).values(table.signer))


def _own_rows(table: PersonalData) -> QuerySet:
    return _rows(table).filter(**{table.signer: OuterRef("pk")})


def _rows(table: PersonalData) -> QuerySet:
    return table.not_blanked(table.model._base_manager.all())


def _ago(days: int) -> datetime:
    return timezone.now() - timedelta(days=days)
