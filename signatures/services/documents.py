"""Creating documents, and ending them early."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from signatures import audit, files, pdfs, phones
from signatures.errors import ConflictError, InvalidError
from signatures.models import (
    Document,
    DocumentState,
    EventKind,
    Organisation,
    Signature,
    SignatureState,
    Signer,
)
from signatures.models.documents import UNFINISHED
from signatures.services.progress import finish, lock_document, request_signature

DEFAULT_LIFE = timedelta(days=30)


@dataclass(frozen=True)
class SignerRequest:
    external_id: str
    name: str
    statement: str
    spoken_form: str
    phone: str = ""


def create(
    organisation: Organisation,
    *,
    title: str,
    pdf: bytes,
    signers: Sequence[SignerRequest],
    by: str,
    expires_at: datetime | None = None,
    in_order: bool = False,
) -> Document:
    expires_at = expires_at or timezone.now() + DEFAULT_LIFE
    if expires_at <= timezone.now():
        raise InvalidError("expires_at", "The deadline has already passed.")
    pdfs.check(pdf)
    with files.storing(pdf, folder="documents") as stored, transaction.atomic():
        people = _remember_signers(organisation, signers)
        document = Document.objects.create(
            organisation=organisation,
            in_order=in_order,
            title=title,
            file=stored.file,
            sha256=stored.sha256,
            expires_at=expires_at,
        )
        audit.record(
            EventKind.DOCUMENT_CREATED,
            document,
            title=title,
            sha256=stored.sha256,
            expires_at=expires_at,
            by=by,
        )
        for position, request in enumerate(signers):
            request_signature(
                Signature(
                    organisation=organisation,
                    document=document,
                    signer=people[request.external_id],
                    signer_name=request.name,
                    position=position,
                    state=SignatureState.WAITING if in_order and position else SignatureState.PENDING,
                    statement=request.statement,
                    spoken_form=request.spoken_form,
                    locale=organisation.locale,
                )
            )
    return document


def _remember_signers(organisation: Organisation, requests: Sequence[SignerRequest]) -> dict[str, Signer]:
    people: dict[str, Signer] = {}
    # Rows are locked in one order, so that two documents for the same people cannot deadlock.
    for index, request in sorted(enumerate(requests), key=lambda each: each[1].external_id):
        if request.external_id in people:
            raise InvalidError(f"signers.{index}.external_id", "This signer is listed twice.")
        details = {"name": request.name}
        if request.phone:
            try:
                details["phone"] = phones.normalise(request.phone, organisation.country)
            except ValueError as error:
                raise InvalidError(f"signers.{index}.phone", str(error)) from error
        people[request.external_id], _ = Signer.objects.update_or_create(
            organisation=organisation, external_id=request.external_id, defaults=details
        )
    return people


@transaction.atomic
def void(document_id: UUID, *, reason: str, by: str) -> None:
    document = lock_document(document_id)
    if document.is_unfinished:
        finish(document, DocumentState.VOIDED, reason=reason, by=by)
    elif document.state != DocumentState.VOIDED:
        raise ConflictError(f"The document is {document.state}, so it cannot be voided.")


def expire_overdue() -> None:
    for document_id in list(_overdue().values_list("pk", flat=True)[:100]):
        with transaction.atomic():
            document = lock_document(document_id)
            if _overdue().filter(pk=document_id).exists():
                finish(document, DocumentState.EXPIRED)


def _overdue() -> QuerySet[Document]:
    """A document whose signatures were all given in time never expires, however long their review takes."""
    late = Document.objects.filter(state__in=UNFINISHED, expires_at__lte=timezone.now())
    return late.filter(signatures__state=SignatureState.PENDING).distinct()
