"""Letters to print, for signers who have neither email nor SMS."""

from collections.abc import Iterable
from pathlib import Path

from django.conf import settings

from partners.messages import wording
from signatures import audit
from signatures.errors import ConflictError
from signatures.models import EventKind, Signature
from signatures.models.signatures import UNSIGNED

MAX_LETTERS = 200
LAYOUT = Path(__file__).with_name("letter.typ")


def render(signatures: Iterable[Signature], *, by: str) -> bytes:
    """One PDF with a letter for each. A letter shows the code, so printing one is an audit event."""
    from signatures.evidence.typesetting import typeset  # slow to import, and few processes need it

    if not settings.SAYSO_PHONE_NUMBER:
        raise ConflictError(
            "A letter needs a number to ring, and the operator has not set SAYSO_PHONE_NUMBER."
        )
    rows = Signature.objects.select_related("document", "organisation").filter(state__in=UNSIGNED)
    if not (
        unsigned := list(rows.filter(pk__in=[each.pk for each in signatures]).order_by("created_at", "id"))
    ):
        raise ConflictError("There is nothing left to sign, so there is no letter.")
    letters = [
        wording.facts(each) | {"again": bool(each.supersedes_id), "state": each.state} for each in unsigned
    ]
    paper = "us-letter" if unsigned[0].organisation.country in ("US", "CA") else "a4"
    pdf = typeset(LAYOUT, {"paper": paper, "letters": letters})
    for signature in unsigned:
        audit.record(EventKind.FILE_FETCHED, signature, file="letter.pdf", by=by)
    return pdf
