"""The people who sign: remembering them, correcting their details, and giving them a new code."""

from dataclasses import dataclass
from uuid import UUID

from django.db import transaction

from signatures import access_codes, audit, phones
from signatures.errors import ConflictError, InvalidError
from signatures.models import EventKind, Organisation, Signature, Signer
from signatures.models.signatures import UNSIGNED
from signatures.services.progress import lock_signature


@dataclass(frozen=True)
class Contact:
    """A detail that is left empty stays as it is on file."""

    external_id: str
    name: str
    phone: str = ""
    email: str = ""
    language: str = ""


def remember(organisation: Organisation, contact: Contact, *, is_test: bool = False) -> Signer:
    """The signer with this id. A test signer is never the same person as a real one.

    Someone who was erased, and is asked to sign again, has evidence to protect again.
    """
    details = {
        "name": contact.name,
        "phone": read_phone(contact.phone, organisation),
        "email": contact.email,
        "language": contact.language,
    }
    return Signer.objects.update_or_create(
        organisation=organisation,
        is_test=is_test,
        external_id=contact.external_id,
        defaults={name: value for name, value in details.items() if value} | {"erased_at": None},
    )[0]


def read_phone(typed: str, organisation: Organisation, field: str = "phone") -> str:
    try:
        return typed and phones.normalise(typed, organisation.country)
    except ValueError as error:
        raise InvalidError(field, str(error)) from error


@transaction.atomic
def correct(signer_id: UUID, *, by: str, **details: str | None) -> None:
    """Change any of name, phone, email and language. None leaves a detail alone, and "" removes it.

    A code that went to a wrong address must stop working, so a new address also brings new codes.
    """
    unsigned = Signature.objects.filter(signer=signer_id, state__in=UNSIGNED).order_by("document")
    locked = [lock_signature(pk) for pk in list(unsigned.values_list("pk", flat=True))]
    signer = Signer.objects.select_for_update().get(pk=signer_id)
    if signer.erased_at:
        raise ConflictError("This signer has been erased.")
    if phone := details.get("phone"):
        details["phone"] = read_phone(phone, signer.organisation)
    changes = {name: value for name, value in details.items() if value not in (None, getattr(signer, name))}
    if not changes:
        return
    Signer.objects.filter(pk=signer_id).update(**changes)
    correction = {"signer": signer.pk, "changed": sorted(changes), "by": by}
    signatures = [signature for signature in locked if signature.state in UNSIGNED]
    for signature in signatures:
        signature.signer_name = changes.get("name") or signature.signer_name
        signature.save(update_fields=["signer_name"])
        audit.record(EventKind.SIGNER_CORRECTED, signature, name=signature.signer_name, **correction)
        if changes.keys() & {"phone", "email"}:
            replace_code(signature.pk, by=by)
    if not signatures:
        audit.record(EventKind.SIGNER_CORRECTED, signer.organisation, is_test=signer.is_test, **correction)


@transaction.atomic
def replace_code(signature_id: UUID, *, by: str) -> None:
    """Make the old code and link useless. Failed tries and any cool-off stand."""
    signature = lock_signature(signature_id)
    if signature.state not in UNSIGNED:
        raise ConflictError(f"The signature is {signature.state}, so it has no code to replace.")
    access_codes.issue(signature)
    signature.save(update_fields=["code_digest", "encrypted_code"])
    audit.record(EventKind.SIGNATURE_CODE_REPLACED, signature, by=by)
