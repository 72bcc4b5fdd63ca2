"""What sealing writes on the document's own pages: each signer's mark, date and answers."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from django.utils import timezone, translation
from django.utils.dateformat import format as format_date
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

import languages
from signatures import scripts
from signatures.evidence.pdf.forms.marking import Answer, Date, Entry, Mark
from signatures.models import Document, Manner, Signature, SignatureState, Speaker
from signatures.translating import written_language

MOST_NAMED = 3  # in the one mark of signers who have no place


def entries_for(document: Document) -> list[Entry]:
    """Each signer's are in their own language."""
    signed = document.signatures.filter(state=SignatureState.SIGNED).select_related("signer", "signed_in")
    entries: list[Entry] = []
    for signature in signed:
        with translation.override(written_language(signature.signer)):
            entries += _answers(signature)
            if signature.date_field:
                entries.append(_date(document, signature))
            if signature.signature_field:
                entries.append(_mark(document, [signature]))
    if without_a_place := [each for each in signed if not each.signature_field]:
        with translation.override(written_language(without_a_place[0].signer)):
            entries.append(_mark(document, without_a_place))
    return entries


def _mark(document: Document, signatures: Sequence[Signature]) -> Mark:
    names = ", ".join(each.signer_name for each in signatures[:MOST_NAMED])
    if more := len(signatures[MOST_NAMED:]):
        names = ngettext("%(names)s and one other", "%(names)s and %(count)s others", more) % {
            "names": names,
            "count": more,
        }
    how, *other_ways = set(map(_how, signatures))
    if document.is_test:
        how = _("TEST: NOT A REAL SIGNATURE")
    elif other_ways:
        how = _("Signed as the certificate describes")
    # Translators: a short date and time with its zone, in the letters of Django's `date` filter.
    when = format_date(max(map(_signed_at, signatures)), _("j M Y, H:i T"))
    reference = _("Certificate %(id)s") % {"id": document.pk.hex[:8]}
    return Mark(names, (how, when, reference), signatures[0].signature_field)


def _how(signature: Signature) -> str:
    assert signature.signed_in
    if signature.manner == Manner.KEYPAD:
        return _("Signed by telephone keypad")
    if signature.signed_in.speaker != Speaker.SIGNER:
        return _("Signed by voice, through another person")
    return _("Signed by voice")


def _date(document: Document, signature: Signature) -> Date:
    """In figures, in the order of the sender's country, whose form it is."""
    assert signature.date_field
    is_day_first = languages.locales()[document.organisation.locale].date_order == "day-first"
    first, second = ("%d", "%m") if is_day_first else ("%m", "%d")
    forms = (f"{first}/{second}/%Y", f"{first}{second}%Y", f"{first}{second}%y")
    return Date(
        [_signed_at(signature).strftime(each) for each in forms], _("Date signed"), signature.date_field
    )


def _signed_at(signature: Signature) -> datetime:
    return timezone.localtime(signature.signed_at, timezone.get_default_timezone())


def _answers(signature: Signature) -> Iterator[Answer]:
    closed = {step.id for step in signature.steps if step.kind in scripts.CLOSED_QUESTIONS}
    for field, source in signature.answer_fields.items():
        question, _equals, only_if = source.partition("=")
        answer = signature.answers.get(question, "")
        if question not in closed:
            yield Answer(field, [*filter(None, [" ".join(answer.split())]), _("See the certificate"), "…"])
        elif answer and only_if:
            yield Answer(field, [answer == only_if, "X" if answer == only_if else ""])
        elif answer:
            word = _("Yes") if answer == scripts.YES else _("No")
            yield Answer(field, [answer == scripts.YES, word, word[0]])
