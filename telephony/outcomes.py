"""The ways in which a call ends, and what the caller hears then."""

from enum import StrEnum

from telephony.prompts import Prompt


class CallOutcome(StrEnum):
    SIGNED = "signed"
    SIGNED_FOR_REVIEW = "signed_for_review"
    TRANSFERRED = "transferred"  # the transport puts the caller through once the line is released
    REFERRED = "referred"  # given the help line's number, on a line that cannot be put through
    DECLINED = "declined"
    NO_CODE = "no_code"
    NO_CONSENT = "no_consent"
    NO_SPEECH = "no_speech"
    CANNOT_SPEAK = "cannot_speak"  # and the organisation does not allow assent by keypad
    CODE_REPLACED = "code_replaced"
    UNDECIDED = "undecided"
    CALL_BACK = "call_back"
    ALREADY_SIGNED = "already_signed"
    NOT_OPEN = "not_open"
    NO_LANGUAGE = "no_language"  # the signer's cannot be spoken, so no consent was asked
    NEEDS_PASSPHRASE = "needs_passphrase"
    NEEDS_CALLBACK = "needs_callback"
    CALLBACK_REQUESTED = "callback_requested"
    ENROLLED = "enrolled"
    NOT_ENROLLED = "not_enrolled"
    VERIFIED = "verified"
    NOT_VERIFIED = "not_verified"
    NO_VOICE_CONSENT = "no_voice_consent"
    VOICE_TRANSFERRED = "voice_transferred"  # put through, from a call with nothing to sign
    CODE_USED = "code_used"
    TOO_LONG = "too_long"
    BUSY = "busy"
    FAULT = "fault"
    HUNG_UP = "hung_up"


FAREWELLS = {
    CallOutcome.SIGNED: (Prompt.SIGNED,),
    CallOutcome.SIGNED_FOR_REVIEW: (Prompt.SIGNED, Prompt.UNDER_REVIEW),
    CallOutcome.TRANSFERRED: (Prompt.NOT_SIGNED, Prompt.TRANSFERRING),
    CallOutcome.REFERRED: (Prompt.NOT_SIGNED, Prompt.RING_HELP_LINE),
    CallOutcome.DECLINED: (Prompt.DECLINED,),
    CallOutcome.NO_CODE: (Prompt.NO_CODE,),
    CallOutcome.NO_CONSENT: (Prompt.NOT_SIGNED,),
    CallOutcome.NO_SPEECH: (Prompt.NO_SPEECH, Prompt.CHECK_MICROPHONE, Prompt.CALL_AGAIN),
    CallOutcome.CANNOT_SPEAK: (Prompt.NOT_SIGNED, Prompt.NEEDS_VOICE),
    CallOutcome.CODE_REPLACED: (Prompt.NOT_SIGNED, Prompt.NOT_OPEN),
    CallOutcome.UNDECIDED: (Prompt.NOT_SIGNED,),
    CallOutcome.CALL_BACK: (Prompt.NOT_SIGNED, Prompt.CALL_BACK),
    CallOutcome.ALREADY_SIGNED: (Prompt.ALREADY_SIGNED,),
    CallOutcome.NOT_OPEN: (Prompt.NOT_OPEN,),
    CallOutcome.NO_LANGUAGE: (Prompt.NOT_SIGNED, Prompt.NOT_OPEN),
    CallOutcome.NEEDS_PASSPHRASE: (Prompt.NOT_SIGNED, Prompt.NEEDS_PASSPHRASE),
    CallOutcome.NEEDS_CALLBACK: (Prompt.NOT_SIGNED, Prompt.NEEDS_CALLBACK),
    CallOutcome.CALLBACK_REQUESTED: (Prompt.CALLBACK_COMING,),
    CallOutcome.ENROLLED: (Prompt.ENROLLED,),
    CallOutcome.NOT_ENROLLED: (Prompt.NOT_ENROLLED,),
    CallOutcome.VERIFIED: (Prompt.VERIFIED,),
    CallOutcome.NOT_VERIFIED: (Prompt.NOT_VERIFIED,),
    CallOutcome.NO_VOICE_CONSENT: (),
    CallOutcome.VOICE_TRANSFERRED: (Prompt.TRANSFERRING,),
    CallOutcome.CODE_USED: (Prompt.CODE_USED,),
    CallOutcome.TOO_LONG: (Prompt.TOO_LONG,),
    CallOutcome.BUSY: (Prompt.BUSY,),
    CallOutcome.FAULT: (Prompt.OUR_FAULT, Prompt.CALL_AGAIN),
}


class CallOver(Exception):
    def __init__(self, outcome: CallOutcome) -> None:
        self.outcome = outcome
