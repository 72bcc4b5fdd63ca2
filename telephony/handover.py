"""An agent puts a signer through to Sayso, and may have the call back afterwards."""

import re
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from phonenumbers import PhoneNumberType

from signatures import access_codes
from signatures.errors import ConflictError, InvalidError
from signatures.models import EventKind
from signatures.services import origin, preconditions
from signatures.services.progress import lock_signature
from signatures.services.signers import read_phone
from signatures.trail import audit
from telephony import numbers
from telephony.call_me import limits

PAUSES = ",,"  # about four seconds, in which the call is answered
OFFICE_LINES = (*limits.ORDINARY_LINES, PhoneNumberType.TOLL_FREE)
_CODE_IN_EXTENSION = re.compile(rf"\*([0-9]{{{access_codes.LENGTH}}})")


@dataclass(frozen=True)
class Handover:
    dial_string: str | None  # None where the server has no number
    sip_extension: str
    expires_at: datetime


@transaction.atomic
def hand_over(signature_id: UUID, *, agent_id: str, hand_back_to: str, by: str) -> Handover:
    """A call that comes with the signer's code within a quarter of an hour is this agent's."""
    signature = lock_signature(signature_id)
    limits.check_open(signature)
    if signature.needs_callback:
        raise ConflictError(preconditions.NEEDS_CALLBACK)
    if hand_back_to := read_phone(hand_back_to, signature.organisation, "hand_back_to"):
        try:
            limits.check_number(hand_back_to, signature.organisation.country, OFFICE_LINES)
        except limits.CannotRingError as error:
            raise InvalidError("hand_back_to", str(error)) from error
    audit.record(EventKind.CALL_HANDED_OVER, signature, agent_id=agent_id, hand_back_to=hand_back_to, by=by)
    code, number = (
        (access_codes.reveal(signature) or "").replace(" ", ""),
        numbers.number_for(signature.signer),
    )
    dial_string = f"{number}{PAUSES}{code}" if number else None
    return Handover(dial_string, f"*{code}", timezone.now() + origin.HANDOVER_LASTS)


def code_in(extension: str) -> str | None:
    return found[1] if (found := _CODE_IN_EXTENSION.fullmatch(extension)) else None
