"""API keys. Only a key's hash is stored, so it is shown once, when it is made."""

import hashlib
import secrets

from django.db import transaction
from django.utils import timezone

from partners.models import ApiKey
from signatures import audit
from signatures.models import EventKind, Organisation


@transaction.atomic
def create(organisation: Organisation, *, name: str, by: str) -> tuple[ApiKey, str]:
    secret = f"sayso_{secrets.token_urlsafe(32)}"
    key = ApiKey.objects.create(
        organisation=organisation, name=name, hint=secret[:12], digest=_digest(secret)
    )
    audit.record(EventKind.KEY_CREATED, organisation, key=str(key), by=by)
    return key, secret


@transaction.atomic
def revoke(key: ApiKey, *, by: str) -> None:
    if ApiKey.objects.filter(pk=key.pk, revoked_at=None).update(revoked_at=timezone.now()):
        audit.record(EventKind.KEY_REVOKED, key.organisation, key=str(key), by=by)


def find(secret: str) -> ApiKey | None:
    return (
        ApiKey.objects.select_related("organisation").filter(digest=_digest(secret), revoked_at=None).first()
    )


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
