"""The people who sign: remembering them, correcting their details, and giving them a new code."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from signatures import access_codes, phones
from signatures.errors import ConflictError, InvalidError
from signatures.evidence.pdf import pdfs
from signatures.models import Document, EventKind, Organisation, Signature, Signer
from signatures.models.signatures import UNSIGNED
from signatures.services.progress import lock_signature
from signatures.text import fold, is_blank, same_name
from signatures.trail import audit


@dataclass(frozen=True)
class Contact:
    """A detail that is left empty stays as it is on file."""

    external_id: str
    name: str
    phone: str = ""
    email: str = ""
    language: str = ""


def on_file(organisation: Organisation, ids: Iterable[str], *, is_test: bool) -> QuerySet[Signer]:
    """A test signer is never the same person as a real one."""
    return Signer.objects.of(organisation.pk).filter(external_id__in=list(ids), is_test=is_test)


@transaction.atomic
def remember(
    organisation: Organisation, contacts: Sequence[Contact], *, by: str, is_test: bool = False
) -> list[Signer]:
    """The signer for each contact. This never renames one, and a new email or phone is a correction.

    Someone who was erased, and is asked to sign again, has evidence to protect again.
    """
    by_id = {contact.external_id: contact for contact in contacts}
    known = on_file(organisation, by_id, is_test=is_test)
    # Documents are locked before signers, and each in one order, so that two senders cannot deadlock.
    _lock_unsigned([each.pk for each in known if new_addresses(each, by_id[each.external_id], organisation)])
    people = {
        external_id: _lock_or_add(organisation, by_id[external_id], is_test) for external_id in sorted(by_id)
    }
    for index, contact in enumerate(contacts):
        signer = people[contact.external_id]
        check_name(signer, contact.name, f"signers.{index}.name")
        if signer.erased_at or contact.language not in ("", signer.language):
            signer.erased_at, signer.language = None, contact.language or signer.language
            signer.save(update_fields=["erased_at", "language"])
        if addresses := new_addresses(signer, contact, organisation):
            correct(signer.pk, by=by, **addresses)
            signer.refresh_from_db()
    return [people[contact.external_id] for contact in contacts]


def _lock_or_add(organisation: Organisation, contact: Contact, is_test: bool) -> Signer:
    details = vars(contact) | {
        "phone": read_phone(contact.phone, organisation),
        "language": contact.language or organisation.language,
    }
    return Signer.objects.select_for_update().get_or_create(
        organisation=organisation,
        is_test=is_test,
        external_id=contact.external_id,
        defaults={name: value for name, value in details.items() if value},
    )[0]


def check_name(signer: Signer, name: str, field: str) -> None:
    """A mistyped id would give one person's documents, address and voiceprint to another."""
    if same_name(signer.name, name):
        return
    if signer.erased_at:
        raise InvalidError(field, "This is the id of an erased signer with another name. Use a new id.")
    raise InvalidError(
        field, f"This is the id of {signer}. Use another id, or that name, or correct their name first."
    )


def new_addresses(signer: Signer, contact: Contact, organisation: Organisation) -> dict[str, str]:
    given = {"phone": read_phone(contact.phone, organisation), "email": contact.email}
    return {name: value for name, value in given.items() if value and _is_elsewhere(signer, name, value)}


def _is_elsewhere(signer: Signer, detail: str, value: str) -> bool:
    return detail in ("phone", "email") and value.lower() != getattr(signer, detail).lower()


def read_phone(typed: str, organisation: Organisation, field: str = "phone") -> str:
    try:
        return typed and phones.normalise(typed, organisation.country)
    except ValueError as error:
        raise InvalidError(field, str(error)) from error


@transaction.atomic
def correct(signer_id: UUID, *, by: str, **details: str | None) -> list[Document]:
    """Change any of name, phone, email and language. None leaves a detail alone, and "" removes it.

    Returns the documents still to be signed whose wording or filled form keeps the old name.
    """
    is_still_to_sign = bool(_lock_unsigned([signer_id]))
    signer = Signer.objects.select_for_update().get(pk=signer_id)
    if signer.erased_at and not is_still_to_sign:
        raise ConflictError("This signer has been erased.")
    if (name := details.get("name")) is not None and is_blank(name):
        raise InvalidError("name", "This cannot be blank.")
    if phone := details.get("phone"):
        details["phone"] = read_phone(phone, signer.organisation)
    changes = {name: value for name, value in details.items() if value not in (None, getattr(signer, name))}
    if not changes:
        return []
    has_moved = any(_is_elsewhere(signer, name, value or "") for name, value in changes.items())
    corrected_at = timezone.now() if has_moved else signer.corrected_at
    Signer.objects.filter(pk=signer_id).update(**changes, corrected_at=corrected_at)

    correction = {"signer": signer.pk, "changed": sorted(changes), "by": by}
    signatures = _lock_unsigned([signer_id])  # again: one may have been sent before the signer was locked
    if not signatures:
        audit.record(EventKind.SIGNER_CORRECTED, signer.organisation, is_test=signer.is_test, **correction)
    outdated = []
    for signature in signatures:
        old_name, old_wording = signature.signer_name, (signature.document.title, signature.statement)
        signature.signer_name = changes.get("name") or old_name
        signature.save(update_fields=["signer_name"])
        # Whoever filled the name into the wording follows this event, and fills it in again.
        audit.record(EventKind.SIGNER_CORRECTED, signature, name=signature.signer_name, **correction)
        # The old code may be in the wrong hands, or in a call that is reading the old statement.
        if has_moved or signature.statement != old_wording[1]:
            replace_code(signature.pk, by=by)
        unchanged = {signature.document.title, signature.statement}.intersection(old_wording)
        if signature.signer_name != old_name:
            unchanged.update(_filled_into(signature.document))
        if any(_names(text, old_name, instead_of=signature.signer_name) for text in unchanged):
            outdated.append(signature.document)
    return outdated


def _filled_into(document: Document) -> list[str]:
    created = document.events.get(kind=EventKind.DOCUMENT_CREATED).payload or {}
    return pdfs.values_in(document, created["filled"]) if "filled" in created else []


def _lock_unsigned(signer_ids: Sequence[UUID]) -> list[Signature]:
    unsigned = Signature.objects.filter(signer__in=signer_ids, state__in=UNSIGNED).order_by("document")
    locked = [lock_signature(pk) for pk in list(unsigned.values_list("pk", flat=True))]
    return [signature for signature in locked if signature.state in UNSIGNED]


def _names(text: str, name: str, *, instead_of: str) -> bool:
    """The longer name is looked for first, because one may be part of the other."""
    old, new = fold(name), fold(instead_of)
    either = "|".join(map(re.escape, sorted((old, new), key=len, reverse=True)))
    return old != new and old in re.findall(rf"(?<!\w)(?:{either})(?!\w)", fold(text))


@transaction.atomic
def replace_code(signature_id: UUID, *, by: str) -> None:
    """Make the old code and link useless. Failed readings and any cool-off stand, and a lock does not."""
    signature = lock_signature(signature_id)
    if signature.state not in UNSIGNED:
        raise ConflictError(f"The signature is {signature.state}, so it has no code to replace.")
    access_codes.issue(signature)
    signature.wrong_secrets = 0
    signature.save(update_fields=["code_digest", "encrypted_code", "wrong_secrets"])
    audit.record(EventKind.SIGNATURE_CODE_REPLACED, signature, by=by)
