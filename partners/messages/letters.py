"""Letters to print, for signers who have neither email nor SMS."""

import io
from collections.abc import Iterable
from typing import Any

import segno
from django.conf import settings
from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from partners.messages import wording
from signatures.errors import ConflictError
from signatures.models import EventKind, Signature
from signatures.models.signatures import UNSIGNED
from signatures.trail import audit
from signatures.translating import written_language

MAX_LETTERS = 200
LAYOUT = "pdf/letter.typ"


def render(signatures: Iterable[Signature], *, by: str) -> bytes:
    """One PDF with a letter for each. A letter shows the code, so printing one is an audit event."""
    from signatures.evidence.typesetting import typeset  # slow to import, and few processes need it

    if not settings.SAYSO_PHONE_NUMBER:
        raise ConflictError(
            "A letter needs a number to ring, and the operator has not set SAYSO_PHONE_NUMBER."
        )
    rows = Signature.objects.select_related("document", "organisation", "signer__organisation").filter(
        state__in=UNSIGNED
    )
    unsigned = list(rows.filter(pk__in=[each.pk for each in signatures]).order_by("created_at", "id"))
    if not unsigned:
        raise ConflictError("There is nothing left to sign, so there is no letter.")
    pdf = typeset(LAYOUT, {"paper": unsigned[0].organisation.paper, "letters": list(map(_letter, unsigned))})
    with transaction.atomic():
        for signature in sorted(unsigned, key=lambda each: each.document_id):  # the order of their locks
            audit.record(EventKind.FILE_FETCHED, signature, file="letter.pdf", by=by)
    return pdf


def _letter(signature: Signature) -> dict[str, Any]:
    with translation.override(written_language(signature.signer)):
        facts = wording.facts(signature)
        words = _words(signature, facts)
    qr_code = io.BytesIO()
    # Choosing the best mask would take far longer than all the rest.
    segno.make(facts["link"], mask=2).save(qr_code, "svg", border=0)
    state = {"again": bool(signature.supersedes_id), "state": signature.state}
    return facts | state | {"words": words, "qr_code": qr_code.getvalue().decode()}


def _words(signature: Signature, facts: dict[str, Any]) -> dict[str, Any]:
    """A list is a sentence in two pieces, between which the layout puts the title or the sheet's number."""
    if signature.supersedes_id:
        opening = _(
            "We could not accept the signature that was given in your name for %(title)s. "
            "Please sign again by %(deadline)s. If you have not tried to sign it, please tell us."
        )
    else:
        opening = _("Please read %(title)s. If you agree to it, sign it by telephone by %(deadline)s.")
    if not facts["statement"]:
        speak = _("Listen to the terms, and answer when you are asked.")
    else:
        speak = _("Follow the instructions, and say these words aloud:")
    return {
        "sheet": [piece % facts for piece in _("Sheet %(sheet)s for %(name)s").split("%(sheet)s")],
        "greeting": _("Dear %(name)s,") % facts,
        "opening": [piece % facts for piece in opening.split("%(title)s")],
        "waiting": _("Others sign before you, and your code works once they have."),
        "call": _("From a quiet place, call"),
        "key": _("When you are asked, key your code"),
        "speak": speak,
        "notice": _("The call is recorded. The code is for you alone, so do not give it to anyone else."),
        "help": _("For help, call us on %(help_line)s.") % facts,
        "online": _(
            "To read the document, and to sign or decline it online, point a phone's camera at this, or go to"
        ),
        "qr_code": _("A QR code of the link"),
    }
