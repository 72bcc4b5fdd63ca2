"""A language's own phone number, which tells Sayso how to greet a caller who has keyed no code yet."""

import re
from collections.abc import Callable
from uuid import UUID

import phonenumbers
from django.conf import settings

from signatures.models import Signer
from telephony.models import PromptPack
from telephony.models.packs import nearest


def numbers_of(organisation_id: UUID) -> Callable[[str], str]:
    """Gives the number that a speaker of each language should ring, or "" if none is set up."""
    packs = list(PromptPack.objects.of(organisation_id))

    def number_in(language: str) -> str:
        return ((pack := nearest(packs, language)) and pack.number) or settings.SAYSO_PHONE_NUMBER

    return number_in


def number_for(signer: Signer) -> str:
    return numbers_of(signer.organisation_id)(signer.language)


def pack_answering(dialled: str) -> PromptPack | None:
    """A trunk may give the number in its national form, or without the +."""
    for pack in PromptPack.objects.exclude(number=""):
        national = phonenumbers.national_significant_number(phonenumbers.parse(pack.number))
        if re.sub(r"\D", "", dialled).lstrip("0") in (pack.number[1:], national.lstrip("0")):
            return pack
    return None
