"""Everything that Sayso says in a call, and the recordings of it."""

from collections.abc import Iterable
from enum import Enum
from functools import cache
from pathlib import Path

import numpy as np

from speech import audio

ENGLISH = Path(__file__).parent / "packs" / "en"
DIGIT_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


class Prompt(Enum):
    GREETING = "Hello. This is the voice signing line."
    ASK_CODE = "Please key in your twelve digit access code."
    CODE_SLIP = "That code has a mistake in it."
    CODE_UNKNOWN = "We do not know that code."
    NO_CODE = "Please check your code, and call again."
    NOTICE = (
        "This call is recorded, and kept as evidence of your signature. "
        "With your consent, we also keep a voiceprint, and analyse your voice to check that it is you."
    )
    ASK_CONSENT = (
        "To agree to the recording, the voiceprint, and signing electronically, press one. "
        "To agree to the recording and sign without a voiceprint, press two. "
        "If you do not agree, press three. "
        "If you cannot speak, or someone is speaking for you, press four. "
        "To hear anything again, press star."
    )
    OFFER_HELP = "To talk to a person at any time, press zero."
    ASK_SPEAKER = (
        "For an interpreter, press one. For a relay operator, press two. For a representative, press three."
    )
    OFFER_KEYPAD = "To sign with the keypad, without speaking, press four."
    ASK_PLAIN_CONSENT = (
        "No voiceprint will be made. To agree to the recording, and to signing electronically, press one. "
        "If you do not agree, press three."
    )
    ASK_ASSENT = "If you have read the document and your statement, and you sign it, press five. Otherwise, press three."
    OFFER_AUDITOR = (
        "We could not check your words. To sign anyway, and have a person listen to your recording, press seven. "
        "To try again later, press three."
    )
    ASK_STATEMENT = "Please read your statement aloud now."
    ASK_STATEMENT_AGAIN = "Please read the whole statement again."
    ASK_TERM = "We missed one part. If your statement says so, please repeat these words."
    ASK_DIGITS = "Now please repeat these four digits."
    NOTHING_PRESSED = "We did not get your answer."
    NO_SPEECH = "We heard no speech."
    TOO_QUIET = "That was too quiet. Please speak up, close to the phone."
    TOO_NOISY = "There is too much noise. Please move somewhere quieter."
    STOPPED_EARLY = "We heard only the beginning."
    NOT_THE_STATEMENT = "That did not match your statement."
    TERM_MISSED = "We did not hear an important word or number."
    WRONG_DIGITS = "Those were not the digits that we asked for."
    OUR_FAULT = "Sorry, we had a fault on our side."
    CALL_AGAIN = "Please call again."
    OFFER_DECLINE = "It sounded as if you do not want to sign. To try again, press one. To decline this document, press nine."
    SIGNED = "Thank you. Your signature has been recorded."
    UNDER_REVIEW = "A person will review it before it takes effect."
    TRANSFERRING = "Putting you through now."
    DECLINED = "You have declined this document."
    NOT_SIGNED = "Nothing has been signed in this call."
    CALL_BACK = "There have been three tries. Please call back in fifteen minutes."
    ALREADY_SIGNED = "You have already signed this document."
    NOT_OPEN = "This document is not open for your signature. Please contact the sender."
    TOO_LONG = "This call has reached its time limit. Please call again."
    BUSY = "All our lines are busy. Please call back in a few minutes."
    GOODBYE = "Goodbye."


Clip = Prompt | str  # a prompt, or a single word


def path_of(clip: Clip) -> Path:
    if isinstance(clip, Prompt):
        return ENGLISH / "prompts" / f"{clip.name.lower()}.wav"
    return ENGLISH / "words" / f"{clip}.wav"


@cache
def recorded_words() -> frozenset[str]:
    return frozenset(path.stem for path in (ENGLISH / "words").glob("*.wav"))


@cache
def sound_of(clip: Clip) -> audio.Samples:
    return audio.load(path_of(clip))


def render(clips: Iterable[Clip]) -> audio.Samples:
    return np.concatenate([sound_of(clip) for clip in clips])


def text_of(clips: Iterable[Clip]) -> str:
    return " ".join(clip.value if isinstance(clip, Prompt) else clip for clip in clips)


def digit_words(digits: str) -> tuple[str, ...]:
    return tuple(DIGIT_WORDS[int(digit)] for digit in digits)
