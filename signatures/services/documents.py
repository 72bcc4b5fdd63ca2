"""Creating documents, moving their deadlines, and ending them early."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from signatures import scripts
from signatures.background import schedule
from signatures.errors import ConflictError, InvalidError
from signatures.evidence.pdf import pdfs
from signatures.models import (
    AuditEvent,
    Document,
    DocumentState,
    EventKind,
    Organisation,
    Signature,
    SignatureState,
    Signer,
)
from signatures.models.documents import UNFINISHED
from signatures.places import FieldValues, Places
from signatures.services import preconditions
from signatures.services.progress import finish, lock_document, request_signature
from signatures.services.signers import Contact, read_phone, remember
from signatures.storage import files
from signatures.trail import audit

DEFAULT_LIFE = timedelta(days=30)


@dataclass(frozen=True)
class SignerRequest:
    external_id: str
    name: str
    script: scripts.Script
    locale: str = ""  # of the script, where it is not the organisation's
    phone: str = ""
    email: str = ""
    language: str = ""
    require_passphrase: bool = False
    require_callback: bool = False
    repeat_after_me: bool = False
    places: Places = field(default_factory=Places)

    @property
    def contact(self) -> Contact:
        return Contact(self.external_id, self.name, self.phone, self.email, self.language)


def create(
    organisation: Organisation,
    *,
    pdf: bytes | files.HasFile,
    signers: Sequence[SignerRequest],
    by: str,
    expires_at: datetime | None = None,
    values: FieldValues | None = None,
    **fields: Any,
) -> Document:
    """`values` fill the PDF's form, and `fields` are the document's other columns, such as title.

    A PDF that is already stored is shared, unless it is filled.
    """
    check_deadline(expires_at)
    check_signers(organisation, signers)
    for position, request in enumerate(signers):
        if request.require_passphrase and organisation.keep_no_voiceprints:
            reason = "A passphrase is checked by voice, and this organisation keeps no voiceprints."
            raise InvalidError(f"signers.{position}.require_passphrase", reason)
    document = Document(
        organisation=organisation, expires_at=expires_at or timezone.now() + DEFAULT_LIFE, **fields
    )
    places, filling = [each.places for each in signers], {}
    if isinstance(pdf, bytes) or values or any(places):
        blank = pdf if isinstance(pdf, bytes) else files.read(pdf)
        wanted = {f"signers.{index}": (each.places, each.script) for index, each in enumerate(signers)}
        prepared = pdfs.prepare(blank, values, wanted)
        places = prepared.places
        if values:
            pdf, filling = prepared.pdf, {"filled": list(values), "blank_sha256": sha256(blank).hexdigest()}
    storing = files.storing(pdf, folder="documents") if isinstance(pdf, bytes) else nullcontext(pdf)
    with storing as stored, transaction.atomic():
        people = remember(organisation, [each.contact for each in signers], by=by, is_test=document.is_test)
        document.file, document.sha256 = stored.file, stored.sha256
        document.save(force_insert=True)
        details = {"title": document.title, "sha256": document.sha256, "expires_at": document.expires_at}
        audit.record(EventKind.DOCUMENT_CREATED, document, by=by, **details, **filling)
        for position, request in enumerate(signers):
            request_signature(
                _signature(document, people[position], replace(request, places=places[position]), position)
            )
    return document


def _signature(document: Document, signer: Signer, request: SignerRequest, position: int) -> Signature:
    signature = Signature(
        organisation=document.organisation,
        document=document,
        signer=signer,
        signer_name=request.name,
        position=position,
        state=SignatureState.WAITING if document.in_order and position else SignatureState.PENDING,
        locale=request.locale or document.organisation.locale,
        needs_passphrase=request.require_passphrase,
        needs_callback=request.require_callback,
        by_repetition=request.repeat_after_me,
        **asdict(request.places),
    )
    signature.steps = request.script
    return signature


def check_deadline(expires_at: datetime | None) -> None:
    if expires_at and expires_at <= timezone.now():
        raise InvalidError("expires_at", "The deadline has already passed.")


def check_signers(organisation: Organisation, requests: Sequence[SignerRequest]) -> None:
    for index, request in enumerate(requests):
        if any(earlier.external_id == request.external_id for earlier in requests[:index]):
            raise InvalidError(f"signers.{index}.external_id", "This signer is listed twice.")
        read_phone(request.phone, organisation, f"signers.{index}.phone")
        if request.require_callback and not (request.phone or _has_phone(organisation, request.external_id)):
            raise InvalidError(f"signers.{index}.phone", "A signer who must be rung needs a phone number.")


def _has_phone(organisation: Organisation, external_id: str) -> bool:
    return Signer.objects.of(organisation.pk).filter(external_id=external_id).exclude(phone="").exists()


def require_unfinished(document: Document, consequence: str) -> None:
    if not document.is_unfinished:
        raise ConflictError(f"The document is {document.state}, so {consequence}.")


@transaction.atomic
def extend(document_id: UUID, expires_at: datetime, *, by: str) -> None:
    check_deadline(expires_at)
    document = lock_document(document_id)
    require_unfinished(document, "its deadline cannot be moved")
    if document.expires_at != expires_at:
        was, document.expires_at = document.expires_at, expires_at
        document.save(update_fields=["expires_at"])
        audit.record(EventKind.DOCUMENT_CHANGED, document, expires_at=expires_at, was=was, by=by)


def reword(signature: Signature, *, title: str, script: scripts.Script) -> None:
    """New words for a locked, unsigned signature. What is already recorded, or signed, keeps its words."""
    document, changes = signature.document, {}
    if scripts.text_of(script) != signature.statement and not preconditions.phrases_of(signature).exists():
        signature.steps = script
        signature.save(update_fields=["statement", "spoken_form", "script"])
        changes["statement"] = signature.statement
    if title != document.title and not document.signatures.filter(state=SignatureState.SIGNED).exists():
        document.title = changes["title"] = title
        document.save(update_fields=["title"])
    if changes:
        audit.record(EventKind.SIGNATURE_REWORDED, signature, **changes)


@transaction.atomic
def void(document_id: UUID, *, reason: str, by: str) -> None:
    document = lock_document(document_id)
    if document.state != DocumentState.VOIDED:
        require_unfinished(document, "it cannot be voided")
        finish(document, DocumentState.VOIDED, reason=reason, by=by)


def reasons_for_ending(documents: Iterable[Document]) -> dict[UUID, str]:
    """What the signer gave for declining, or the sender for voiding, unless it has been erased."""
    ended = [each.pk for each in documents if each.state in (DocumentState.DECLINED, DocumentState.VOIDED)]
    if not ended:
        return {}
    kinds = (EventKind.SIGNATURE_DECLINED, EventKind.DOCUMENT_VOIDED)
    events = AuditEvent.objects.filter(chain__in=ended, kind__in=kinds).values_list("chain", "payload")
    return {chain: payload["reason"] for chain, payload in events if payload and payload.get("reason")}


def expire_overdue() -> bool:
    return schedule.process_batch(_overdue(), _expire)


@transaction.atomic
def _expire(document_id: UUID) -> None:
    document = lock_document(document_id)
    if _overdue().filter(pk=document_id).exists():
        finish(document, DocumentState.EXPIRED)


def _overdue() -> QuerySet[Document]:
    """A document whose signatures were all given in time never expires, however long their review takes."""
    late = Document.objects.filter(state__in=UNFINISHED, expires_at__lte=timezone.now())
    return late.filter(signatures__state=SignatureState.PENDING).distinct()
