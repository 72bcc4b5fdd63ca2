"""Where a caller is put through to: back to their agent, or to the help line. The carrier dials."""

import re

from signatures.models import Call
from telephony.outcomes import CallOutcome


def transfer_number(**which_call: object) -> str:
    """The number to dial now that the call has ended, or "" to hang up."""
    call = Call.objects.filter(**which_call).exclude(outcome__in=("", CallOutcome.HUNG_UP)).first()
    if call is None:
        return ""
    wants_help = call.outcome in (CallOutcome.TRANSFERRED, CallOutcome.VOICE_TRANSFERRED)
    return diallable(call.hand_back_to or (call.help_line if wants_help else ""))


def diallable(number: str) -> str:
    """Nothing else may reach a dialplan, where `&` or `,` would add a destination or an option."""
    return re.sub(r"[^+0-9]", "", number)
