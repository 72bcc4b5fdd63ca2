"""What a signer saw of the document before signing, as the audit trail has it."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction

from signatures.models import EventKind, Signature
from signatures.models.signatures import UNSIGNED
from signatures.services.calls import lock_with_code
from signatures.trail import audit

_KINDS = (EventKind.SIGNATURE_SHOWN, EventKind.SIGNATURE_DOWNLOADED, EventKind.SIGNATURE_CODE_REPLACED)


@dataclass
class Seen:
    shown_at: datetime | None = None
    pages: frozenset[int] = frozenset()
    page_count: int = 0
    downloaded_at: datetime | None = None


def seen_by(signature: Signature) -> Seen:
    seen = Seen()
    for event in signature.events.filter(kind__in=_KINDS):
        if event.kind == EventKind.SIGNATURE_CODE_REPLACED:
            seen = Seen()  # the old link may have gone to someone else
        elif event.kind == EventKind.SIGNATURE_DOWNLOADED:
            seen.downloaded_at = event.at
        elif event.payload:
            seen.shown_at = seen.shown_at or event.at
            seen.pages, seen.page_count = seen.pages | set(event.payload["pages"]), event.payload["of"]
    return seen


@transaction.atomic
def note_shown(signature: Signature, pages: Collection[int], *, of: int) -> None:
    """Each page is recorded once, so that whoever holds a link cannot fill the trail."""
    signature = lock_with_code(signature.pk, signature.code_digest)
    if signature.state in UNSIGNED and (new := sorted(set(pages) - seen_by(signature).pages)):
        audit.record(EventKind.SIGNATURE_SHOWN, signature, pages=new, of=of, sha256=signature.document.sha256)


@transaction.atomic
def note_downloaded(signature: Signature) -> None:
    signature = lock_with_code(signature.pk, signature.code_digest)
    if signature.state in UNSIGNED and not seen_by(signature).downloaded_at:
        audit.record(EventKind.SIGNATURE_DOWNLOADED, signature, sha256=signature.document.sha256)
