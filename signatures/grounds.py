"""What a call must hold for each manner of signing, whatever the code that asks to sign believes."""

from signatures.errors import ConflictError
from signatures.models import Attempt, Call, Manner, Speaker, Step

UNWILLING = ("refusal", "negation")

_REASONS = {
    Manner.SENT_TO_AUDITOR: "The word check did not pass, and the signer asked for a person to listen.",
    Manner.KEYPAD: "The signer assented by keypad, so there is no voice to check.",
}


def require(call: Call, manner: Manner) -> list[Attempt]:
    """The attempts that the signature rests on, its reading first. Raises ConflictError if they fall short."""
    if not (call.consents.get("recording") and call.consents.get("signing")):
        raise ConflictError("The caller has not consented.")
    if manner == Manner.KEYPAD:
        if not (call.signature and call.signature.organisation.allow_keypad_assent):
            raise ConflictError("This organisation does not allow assent by keypad.")
        return []

    reading, *later = _since_last_reading(call)
    if any(attempt.reason in UNWILLING for attempt in (reading, *later)):
        raise ConflictError("The caller seemed to refuse.")
    if manner == Manner.SENT_TO_AUDITOR:
        return [reading, *later]

    passed = [attempt for attempt in later if attempt.accepted]
    missed = {term["text"] for term in reading.terms if not term["heard"]}
    repeated = {attempt.asked for attempt in passed if attempt.step == Step.TERM}
    if not (reading.accepted or (reading.reason == "term_missed" and missed <= repeated)):
        raise ConflictError("The reading has not been accepted.")
    if manner != Manner.UPLOADED and not any(attempt.step == Step.DIGITS for attempt in passed):
        raise ConflictError("The fresh digits have not been repeated.")
    return [reading, *passed]


def reasons_for_review(call: Call, manner: Manner) -> list[str]:
    reasons = [_REASONS[manner]] if manner in _REASONS else []
    if call.speaker != Speaker.SIGNER:
        reasons.append(f"The voice is that of the signer's {call.get_speaker_display().lower()}.")
    return reasons


def _since_last_reading(call: Call) -> list[Attempt]:
    attempts = list(call.attempts.exclude(reason="no_speech").select_related("recording"))
    readings = [index for index, attempt in enumerate(attempts) if attempt.step == Step.STATEMENT]
    if not readings:
        raise ConflictError("The statement has not been read.")
    return attempts[readings[-1] :]
