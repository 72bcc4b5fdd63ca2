"""Knowing a row that an earlier sheet has already sent."""

import json
import re

from partners.documents.drafts import FilledTemplate
from partners.models import BatchRow, Template
from signatures.models import DocumentState
from signatures.models.documents import UNFINISHED
from signatures.services.signers import read_phone
from signatures.storage import vault
from signatures.text import fold

# What saving a sheet again adds or drops: leading zeros, thousands' commas, and cents of nothing.
_PADDING = re.compile(r"(?<![\w.,])0+(?=\d)|(?<=\d),(?=\d{3}\b)|(?<=\d)\.00\b")


def mark(row: BatchRow, request: FilledTemplate, template: Template) -> None:
    """Names and addresses are not in the fingerprint: correcting one makes no other document.

    Nor are secrets, whose hashes differ each time.
    """
    shown = request.variables.keys() - template.secret_variables
    values = {name: _PADDING.sub("", fold(request.variables[name])) for name in shown}
    ids = [each.external_id for each in request.signers]
    row.fingerprint = _digest(str(template.pk), ids, values, request.external_id, request.metadata)
    addresses = [
        (each.email, read_phone(each.phone or "", template.organisation)) for each in request.signers
    ]
    row.addresses = _digest(row.fingerprint, addresses)


def earlier(row: BatchRow) -> BatchRow | None:
    """A document that was voided, declined or has expired can be sent again."""
    sent = BatchRow.objects.filter(fingerprint=row.fingerprint, document__isnull=False)
    standing = sent.filter(document__state__in=(*UNFINISHED, DocumentState.COMPLETED))
    return None if row.batch.send_again else standing.order_by("pk").last()


def _digest(*parts: object) -> str:
    return vault.keyed_digest(f"row {json.dumps(parts, sort_keys=True)}")[:32]
