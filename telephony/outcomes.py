"""The ways in which a call ends, and what the caller hears then."""

from enum import StrEnum

from telephony.prompts import Prompt


class Outcome(StrEnum):
    SIGNED = "signed"
    SIGNED_FOR_REVIEW = "signed_for_review"
    TRANSFERRED = "transferred"  # the transport puts the caller through once the line is released
    DECLINED = "declined"
    NO_CODE = "no_code"
    NO_CONSENT = "no_consent"
    UNDECIDED = "undecided"
    CALL_BACK = "call_back"
    ALREADY_SIGNED = "already_signed"
    NOT_OPEN = "not_open"
    TOO_LONG = "too_long"
    BUSY = "busy"
    FAULT = "fault"
    HUNG_UP = "hung_up"


FAREWELLS = {
    Outcome.SIGNED: (Prompt.SIGNED,),
    Outcome.SIGNED_FOR_REVIEW: (Prompt.SIGNED, Prompt.UNDER_REVIEW),
    Outcome.TRANSFERRED: (Prompt.NOT_SIGNED, Prompt.TRANSFERRING),
    Outcome.DECLINED: (Prompt.DECLINED,),
    Outcome.NO_CODE: (Prompt.NO_CODE,),
    Outcome.NO_CONSENT: (Prompt.NOT_SIGNED,),
    Outcome.UNDECIDED: (Prompt.NOT_SIGNED,),
    Outcome.CALL_BACK: (Prompt.NOT_SIGNED, Prompt.CALL_BACK),
    Outcome.ALREADY_SIGNED: (Prompt.ALREADY_SIGNED,),
    Outcome.NOT_OPEN: (Prompt.NOT_OPEN,),
    Outcome.TOO_LONG: (Prompt.TOO_LONG,),
    Outcome.BUSY: (Prompt.BUSY,),
    Outcome.FAULT: (Prompt.OUR_FAULT, Prompt.CALL_AGAIN),
}


class CallOver(Exception):
    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome
