"""What a call must hold for each manner of signing, whatever the code that asks to sign believes."""

from django.db.models import QuerySet

import languages
from signatures.errors import ConflictError
from signatures.models import Attempt, Call, Manner, Phrase, Signature, Speaker, Step
from signatures.models.calls import ANSWERS, Doubt
from signatures.scripts import ALLOWED_ANSWERS, OPEN_QUESTIONS, QUESTIONS, RECITALS
from signatures.services import origin
from signatures.services.steps import TakenStep, Taking, taking_in
from speech.audio import SHORTEST_WORD

UNWILLING = ("refusal", "negation")

_REASONS = {
    Manner.SENT_TO_AUDITOR: "The word check did not pass, and the signer asked for a person to listen.",
    Manner.KEYPAD: "The signer assented by keypad, so there is no voice to check.",
}
_DOUBTS: dict[tuple[str, str], str] = {
    (Step.REPETITION, Doubt.SOUND): "A phrase did not clearly sound like the partner's recording of it.",
    (Step.WORDS, Doubt.SOUND): "The fresh words did not clearly sound like those asked for.",
    (Step.OWN_WORDS, Doubt.SOUND): "The fresh words did not clearly sound like those asked for.",
    (Step.OWN_WORDS, Doubt.VOICE): "The voice in the fresh words did not match the signer's enrolment.",
}
NEEDS_CALLBACK = "This signature can be given only on a call that Sayso places to the number on file."
OBJECTION = "The caller may have added a “no” or another remark, or added or dropped a “not”."
_PHRASE_STEPS = {Manner.REPEATED: Step.PHRASE, Manner.REPEATED_BY_SOUND: Step.PHRASE_BY_SOUND}


def phrases_of(signature: Signature) -> QuerySet[Phrase]:
    return Phrase.objects.filter(document=signature.document_id, signer=signature.signer_id)


def require(call: Call, manner: Manner) -> Taking:
    """What the signature would rest on. ConflictError if it falls short."""
    if not (call.consents.get("recording") and call.consents.get("signing")):
        raise ConflictError("The caller has not consented.")
    signature = call.signature
    assert signature
    if signature.needs_passphrase and not call.passphrase_matched:
        raise ConflictError("This signature needs the signer's passphrase, said in the same call.")
    if not origin.may_sign_on(call.route, signature):
        raise ConflictError(NEEDS_CALLBACK)
    if manner == Manner.KEYPAD and not signature.organisation.allow_keypad_assent:
        raise ConflictError("This organisation does not allow assent by keypad.")

    taking = taking_in(call, signature)
    for taken in taking.steps:
        if manner == Manner.KEYPAD and taken.step.kind in (*RECITALS, *OPEN_QUESTIONS):
            continue
        if shortfall := _shortfall(taken, taking.turns, manner):
            number = taken.step.number
            raise ConflictError(f"Step {number}: {shortfall}" if signature.has_script else shortfall)
    if manner in (Manner.KEYPAD, Manner.SENT_TO_AUDITOR, Manner.UPLOADED):
        return taking
    if not any(attempt.accepted for attempt in taking.fresh):
        raise ConflictError("The fresh digits have not been repeated.")
    if manner != _manner_of(taking, signature):
        raise ConflictError("The statement was not given in this manner.")
    return taking


def _shortfall(taken: TakenStep, turns: list[Attempt], manner: Manner) -> str | None:
    """A refusal takes back its own step, or the whole script if it comes outside every step."""
    if taken.done_at is None:
        return "The statement has not been read." if taken.step.kind in RECITALS else "It has not been done."
    since = [turn for turn in turns if turn.created_at >= taken.done_at]
    if any(turn.reason in UNWILLING and turn.script_step in (None, taken.step.number) for turn in since):
        return "The caller seemed to refuse."
    if taken.reading:
        return None if manner == Manner.SENT_TO_AUDITOR else _shortfall_of_reading(taken, taken.reading)
    assert taken.completed
    if taken.completed.doubt or taken.step.kind not in QUESTIONS:
        return None
    if taken.completed.answer not in ALLOWED_ANSWERS.get(taken.step.kind, ("",)):
        return "It has not been given the answer that it needs."
    is_keyed = taken.completed.by_key and taken.step.kind in ALLOWED_ANSWERS
    return None if is_keyed or any(turn.accepted for turn in taken.attempts) else "No answer was accepted."


def _shortfall_of_reading(taken: TakenStep, reading: Attempt) -> str | None:
    passed = [attempt for attempt in taken.attempts if attempt.accepted]
    missed = {term["text"] for term in reading.terms if not term["heard"]}
    repeated = {attempt.asked for attempt in passed if attempt.step == Step.TERM}
    if not (reading.accepted or (reading.reason == "term_missed" and missed <= repeated)):
        return "The reading has not been accepted."
    phrases = [attempt.asked for attempt in passed if attempt.step in _PHRASE_STEPS.values()]
    if reading.step == Step.REPETITION and not _is_made_of(taken.step.text, phrases):
        return "Not every phrase has been repeated."
    return None


def _is_made_of(text: str, phrases: list[str]) -> bool:
    whole, pieces = "".join(text.split()), {"".join(phrase.split()) for phrase in phrases}
    reached = {0}
    for place in range(len(whole)):
        if place in reached:
            reached.update(place + len(piece) for piece in pieces if whole.startswith(piece, place))
    return len(whole) in reached


def _manner_of(taking: Taking, signature: Signature) -> Manner:
    if signature.has_script:
        return Manner.SCRIPTED
    said = {attempt.step for attempt in taking.relied_on}
    return next((manner for manner, step in _PHRASE_STEPS.items() if step in said), Manner.READ)


def turns_relied_on(signature: Signature) -> list[Attempt]:
    """Those of each step in turn, and then the fresh digits."""
    if signature.reading_id is None or signature.signed_in is None:
        return []
    return taking_in(signature.signed_in, signature).relied_on


def turns_to_hear_again(signature: Signature) -> list[Attempt]:
    """The answers and whatever was recited, and digits only if they left a doubt to clear."""
    turns = turns_relied_on(signature)
    by_sound = [Step.PHRASE_BY_SOUND] if languages.vocabulary_of(signature.signer.language) else []
    readings = [turn for turn in turns if turn.step in (Step.STATEMENT, Step.PHRASE, *by_sound, *ANSWERS)]
    passed = [turn for turn in turns if turn.accepted]
    terms = [turn for turn in passed if turn.step == Step.TERM]
    digits = [turn for turn in passed if turn.step == Step.DIGITS and turn.may_have_objected]
    return [*readings, *terms, *digits] if readings or signature.has_script else []


def attempts_signed_on(taking: Taking, manner: Manner) -> list[Attempt]:
    """An auditor who is asked to judge the words gets the failed tries too."""
    if manner == Manner.SENT_TO_AUDITOR:
        return [turn for turn in taking.relied_on if turn.step not in _PHRASE_STEPS.values()]
    return [] if manner == Manner.KEYPAD else taking.speech


def reasons_for_review(call: Call, manner: Manner, taking: Taking, *, heard_again: bool) -> list[str]:
    """A doubt that a later try cleared up is no reason.

    A possible objection is left to the second hearing, if there is to be one.
    """
    attempts = attempts_signed_on(taking, manner)
    reasons = [_REASONS[manner]] if manner in _REASONS else []
    reasons += [each.completed.doubt for each in taking.steps if each.completed and each.completed.doubt]
    last_of_each = {(attempt.script_step, attempt.step): attempt.reason for attempt in attempts}
    doubts = dict.fromkeys((step, reason) for (_, step), reason in last_of_each.items())
    reasons += [_DOUBTS[each] for each in doubts if each in _DOUBTS]
    if not heard_again and any(attempt.may_have_objected for attempt in attempts):
        reasons.append(OBJECTION)
    if (lost := round(sum(each["lost"] for each in losses_in(call)), 2)) >= SHORTEST_WORD:
        reasons.append(
            f"About {lost:.1f} s of the uploaded file could not be read, and may have held a “no”."
        )
    reasons += [each["doubt"] for each in call.timeline if "doubt" in each]
    if origin.seems_forged(call):
        reasons.append(origin.FORGED_NUMBER)
    if call.speaker != Speaker.SIGNER:
        reasons.append(f"The voice is that of the signer's {call.get_speaker_display().lower()}.")
    return reasons


def losses_in(call: Call) -> list[dict[str, float]]:
    """Where an uploaded file could not be read (`at`), and for about how long (`lost`), in seconds."""
    return [each for each in call.timeline if "lost" in each]
