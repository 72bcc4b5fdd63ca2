"""What each message and letter says."""

from typing import Any

from django.template.loader import render_to_string
from django.utils import dateformat, timezone, translation
from django.utils.translation import gettext as _

from signatures import access_codes, links, phones
from signatures.models import Signature
from signatures.scripts import RECITALS
from signatures.translating import written_language
from telephony.numbers import number_for


def facts(signature: Signature) -> dict[str, Any]:
    """In the language that is active."""
    organisation, document = signature.organisation, signature.document
    to_say = "\n".join(step.text for step in signature.steps if step.kind in RECITALS)
    return {
        "language": translation.get_language(),
        "organisation": " ".join(organisation.name.split()),
        "title": " ".join(document.title.split()),
        "name": signature.signer_name,
        "statement": to_say.replace("[", "").replace("]", ""),
        "has_script": signature.has_script,
        "number": phones.for_dialling(number_for(signature.signer), organisation.country),
        "help_line": phones.for_dialling(organisation.help_line, organisation.country),
        "code": access_codes.reveal(signature),
        "link": links.url_for(signature),
        # Translators: a date and time with its zone, in the letters of Django's `date` filter.
        "deadline": dateformat.format(timezone.localtime(document.expires_at), _("j F Y, H:i T")),
    }


def email(signature: Signature, purpose: str, *, attached: bool) -> tuple[str, str]:
    """A subject and a body."""
    with translation.override(written_language(signature.signer)):
        known = facts(signature) | {"purpose": purpose, "attached": attached}
        return _one_line("messages/email_subject.txt", known), render_to_string("messages/email.txt", known)


def sms(signature: Signature, purpose: str) -> str:
    """A text shows on a locked screen, so it names neither the document nor the statement."""
    with translation.override(written_language(signature.signer)):
        return _one_line("messages/sms.txt", facts(signature) | {"purpose": purpose})


def _one_line(template: str, context: dict[str, Any]) -> str:
    return " ".join(render_to_string(template, context).split())
