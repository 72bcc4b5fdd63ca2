"""A signer who must be rung has called in. Anyone can give a number, but few can answer another's."""

from telephony.dialogue.actions import Flow, RequestCallback
from telephony.dialogue.turns import menu
from telephony.outcomes import CallOutcome
from telephony.prompts import Prompt


def offer_callback() -> Flow[CallOutcome]:
    if (yield from menu(Prompt.OFFER_CALLBACK, keys="13")) == "1" and (yield from RequestCallback()):
        return CallOutcome.CALLBACK_REQUESTED
    return CallOutcome.NEEDS_CALLBACK
