"""What the signing page shows besides the signature's progress."""

from typing import Any

import phonenumbers
from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy
from phonenumbers import PhoneNumberFormat

import languages
from compliance.statements.brackets import without_brackets
from signatures import access_codes
from signatures.models import Signature
from signatures.scripts import RECITALS, StepKind
from telephony import numbers
from telephony.call_me import limits
from telephony.models.packs import PromptPack, nearest

_TASKS = {
    StepKind.SAY: gettext_lazy("You hear"),
    StepKind.YES: gettext_lazy("You answer yes, if you agree"),
    StepKind.YES_OR_NO: gettext_lazy("You answer yes or no"),
    StepKind.NAME: gettext_lazy("You say your name"),
    StepKind.TODAY: gettext_lazy("You say today’s date"),
    StepKind.FREE: gettext_lazy("You answer in your own words"),
    StepKind.KEY: gettext_lazy("You use the keypad"),
    StepKind.REPEAT: gettext_lazy("You hear and repeat"),
    StepKind.READ: gettext_lazy("You read aloud"),
}


def with_terms_marked(statement: str) -> SafeString:
    """The statement as HTML, with bold type in place of the partner's brackets."""
    pieces = statement.replace("][", "] [").replace("]", "[").split("[")
    pairs = zip(pieces[::2], [*pieces[1::2], ""], strict=False)
    return format_html_join("", "{}<b>{}</b>", pairs)


def spoken_aid(signature: Signature) -> str:
    """The statement in words, if it has figures that the signer might wonder how to say."""
    return without_brackets(signature.spoken_form)[0] if any(map(str.isdigit, signature.statement)) else ""


def script_of(signature: Signature) -> list[dict[str, Any]]:
    """Empty for a statement."""
    return [
        {
            "task": _TASKS[
                StepKind.REPEAT if signature.by_repetition and step.kind in RECITALS else step.kind
            ],
            "text": with_terms_marked(step.text),
            "is_recited": step.kind in RECITALS,
        }
        for step in signature.steps
        if signature.has_script
    ]


def caption_language(signature: Signature) -> str:
    tag = signature.signer.language
    if pack := nearest(PromptPack.objects.of(signature.organisation_id), tag):
        return pack.language if pack.captions > pack.captions_in_english else "en"
    return languages.primary(tag) if languages.find(tag) else "en"


def allows_keypad(signature: Signature) -> bool:
    return signature.organisation.allow_keypad_assent and not signature.needs_passphrase


def ways_to_sign(signature: Signature) -> dict[str, Any]:
    code = access_codes.reveal(signature) or ""
    ways: dict[str, Any] = {"code": code, "by_keypad": allows_keypad(signature)}
    if number := numbers.number_for(signature.signer):
        ways["number"] = phonenumbers.format_number(
            phonenumbers.parse(number), PhoneNumberFormat.INTERNATIONAL
        )
        ways["dial"] = f"tel:{number},,{code.replace(' ', '')}"  # each comma is a pause
    try:
        limits.check_signer(signature)
    except limits.CannotRingError:
        return ways
    return ways | {"own_number_ends": signature.signer.phone[-4:]}
