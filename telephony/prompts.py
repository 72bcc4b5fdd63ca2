"""Everything that Sayso says in a call, and the recordings of it."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from functools import cache
from pathlib import Path

import numpy as np

import languages
from speech import audio

ENGLISH = Path(__file__).parent / "packs" / "en"
VOCABULARY = (
    *("apple", "yellow", "river", "window", "garden", "pencil"),
    *("tiger", "morning", "elephant", "tomato", "umbrella", "chocolate"),
)


class Prompt(Enum):
    GREETING = "Voice signing line."
    ASK_CODE = "Key in your twelve digit code."
    OFFER_LANGUAGE = "For English, press the pound key."  # each language says it of itself
    CODE_SLIP = "That code has a mistake in it."
    CODE_UNKNOWN = "We do not know that code."
    NO_CODE = "Please check your code, and call again."
    NOTICE = "This call is recorded as evidence. If you agree, we keep a voiceprint to verify you."
    ASK_CONSENT = (
        "Press one to agree to recording, a voiceprint and signing electronically. "
        "Press two to agree with no voiceprint. Press three to refuse. Press four for other ways to sign."
    )
    RECORDING_NOTICE = "This call is recorded as evidence."
    ASK_RECORDING_CONSENT = (
        "Press one to agree to recording and signing electronically. "
        "Press three to refuse. Press four for other ways to sign."
    )
    OFFER_HELP = "To talk to a person at any time, press zero."
    ASK_SPEAKER = (
        "For an interpreter, press one. For a relay operator, press two. For a representative, press three."
    )
    OFFER_KEYPAD = "To sign with the keypad, without speaking, press four."
    OFFER_NO_VOICE = "If you cannot speak, and nobody can speak for you, press four."
    ASK_PLAIN_CONSENT = (
        "No voiceprint will be made. To agree to the recording, and to signing electronically, press one. "
        "If you do not agree, press three."
    )
    ASK_ASSENT = (
        "If you have read the document and your statement, and you sign it, press five. "
        "Otherwise, press three."
    )
    OFFER_AUDITOR = (
        "We could not check your words. "
        "To sign anyway, and have a person listen to your recording, press seven. "
        "To try again later, press three."
    )
    ASK_STATEMENT = "Please read your statement."
    OFFER_READING = "Or press eight to hear it."
    ASK_STATEMENT_AGAIN = "Please read the whole statement again."
    ASK_TERM = "We missed one part. If your statement says so, please repeat these words."
    ASK_DIGITS = "Repeat these digits."
    ASK_WORDS = "Please repeat these three words."
    EXPLAIN_PHRASES = "You will hear your statement in parts. Please repeat each part after you hear it."
    CONFIRM_PHRASES = "To sign what you have just repeated, press five. Otherwise, press three."
    EXPLAIN_ANSWERS = (
        "Please answer each question once it has ended. For yes you can also press one, and for no, two."
    )
    NEED_YES_OR_NO = "Please say just yes or no, or press one for yes, or two for no."
    ANSWER_BY_KEY = "Press one for yes, or two for no."
    OFFER_AGAIN = "You answered no. To hear it again, press one. To decline this document, press nine."
    WRONG_SECRET = "Those digits do not match our records."
    ENROLMENT_NOTICE = (
        "With your consent, we will keep what you say in this call, and make a voiceprint from it, "
        "to recognise you when you call again."
    )
    CHECK_NOTICE = (
        "With your consent, we will analyse your voice, and compare it with the voiceprints that we hold. "
        "If the result is unclear, a person may listen, but never to a passphrase. "
        "Otherwise, what you say is not kept."
    )
    ASK_VOICE_CONSENT = "To agree, press one. If you do not agree, press three."
    EXPLAIN_WORDS = "You will be asked five times to repeat three words."
    CHOOSE_PASSPHRASE = (
        "Choose a secret passphrase of four words or more, in any language. You will say it four times. "
        "Make sure that nobody can hear you, and say it now."
    )
    ASK_PASSPHRASE = "Please say your passphrase."
    ASK_PASSPHRASE_AGAIN = "Please say your passphrase again."
    PASSPHRASE_TOO_SHORT = "That was too short. A passphrase needs four words or more."
    PASSPHRASE_TOO_LONG = "That was too long. A passphrase should take only a few seconds."
    PASSPHRASE_DIFFERED = "That sounded different from before."
    PASSPHRASE_ACCEPTED = "Thank you. Your passphrase is accepted."
    ONCE_MORE = "We need to hear you once more."
    NOT_THE_PHRASE = "That did not sound the same. Please listen, and repeat."
    WRONG_WORDS = "Those did not sound like the words that we asked for."
    NOTHING_PRESSED = "We did not get your answer."
    NO_SPEECH = "We heard no speech."
    CHECK_MICROPHONE = "Please check that your microphone is not muted."
    TOO_QUIET = "That was too quiet. Please speak up, close to the phone."
    TOO_NOISY = "There is too much noise. Please move somewhere quieter."
    STOPPED_EARLY = "We heard only the beginning."
    NOT_THE_STATEMENT = "That did not match your statement."
    TERM_MISSED = "We did not hear an important word or number."
    WRONG_DIGITS = "Those were not the digits that we asked for."
    ONE_MOMENT = "One moment, please."
    OUR_FAULT = "Sorry, we had a fault on our side."
    CALL_AGAIN = "Please call again."
    OFFER_DECLINE = (
        "It sounded as if you do not want to sign. To try again, press one. "
        "To decline this document, press nine."
    )
    THANK_YOU = "Thank you."
    SIGNED = "Your signature is recorded."
    UNDER_REVIEW = "A person will review it before it takes effect."
    TRANSFERRING = "Putting you through now."
    RING_HELP_LINE = "To talk to a person, ring the number on your screen."
    NEEDS_VOICE = "This line needs a voice for this document. Please ask the sender for another way to sign."
    DECLINED = "You have declined this document."
    NOT_SIGNED = "Nothing has been signed in this call."
    NEEDS_PASSPHRASE = (
        "This document needs your passphrase, and we could not check it. Please contact the sender."
    )
    OFFER_CALLBACK = (
        "This document must be signed on a call to your number on file. "
        "To have us ring you now, press one. Otherwise, press three."
    )
    CALLBACK_COMING = "Please hang up. We will ring you in a moment."
    NEEDS_CALLBACK = "To sign, you need a call from us. Please ask the sender for one."
    ENROLLED = "Thank you. Your voice is enrolled."
    NOT_ENROLLED = "Your voice has not been enrolled. Please call again from a quiet place."
    VERIFIED = "Thank you. We have recognised your voice."
    NOT_VERIFIED = "We could not recognise your voice. Please contact whoever gave you the code."
    CODE_USED = "This code has been used, or has run out. Please ask for a new one."
    CALL_BACK = "There have been too many tries. Please call back in fifteen minutes."
    ALREADY_SIGNED = "You have already signed this document."
    NOT_OPEN = "This document is not open for your signature. Please contact the sender."
    TOO_LONG = "This call has reached its time limit. Please call again."
    BUSY = "All our lines are busy. Please call back in a few minutes."
    GOODBYE = "Goodbye."


_FOR_RECOGNISED_WORDS = (Prompt.ASK_TERM, Prompt.ASK_DIGITS, Prompt.WRONG_DIGITS)
_FOR_OWN_VOICE = (
    *(Prompt.OFFER_READING, Prompt.ONE_MOMENT, Prompt.EXPLAIN_ANSWERS, Prompt.NEED_YES_OR_NO),
    *(Prompt.ANSWER_BY_KEY, Prompt.OFFER_AGAIN, Prompt.WRONG_SECRET, Prompt.OFFER_LANGUAGE),
)
TRANSLATED = tuple(prompt for prompt in Prompt if prompt not in _FOR_RECOGNISED_WORDS + _FOR_OWN_VOICE)
# A pack may lack these. They are then played in English beside a prompt that it has, or another stands in.
OPTIONAL = (
    *(Prompt.OFFER_NO_VOICE, Prompt.CHECK_MICROPHONE, Prompt.RING_HELP_LINE, Prompt.NEEDS_VOICE),
    *(Prompt.OFFER_CALLBACK, Prompt.CALLBACK_COMING, Prompt.NEEDS_CALLBACK),
    *(Prompt.THANK_YOU, Prompt.RECORDING_NOTICE, Prompt.ASK_RECORDING_CONSENT),
)
# The record names a pack's prompt by the English that was translated, so no line of this script changes.
SCRIPT = {prompt: prompt.value for prompt in TRANSLATED} | {
    Prompt.GREETING: "Hello. This is the voice signing line.",
    Prompt.ASK_CODE: "Please key in your twelve digit access code.",
    Prompt.NOTICE: (
        "This call is recorded, and kept as evidence of your signature. "
        "With your consent, we also keep a voiceprint, and analyse your voice to check that it is you."
    ),
    Prompt.ASK_CONSENT: (
        "To agree to the recording, the voiceprint, and signing electronically, press one. "
        "To agree to the recording and sign without a voiceprint, press two. "
        "If you do not agree, press three. "
        "If you cannot speak, or someone is speaking for you, press four. "
        "To hear anything again, press star."
    ),
    Prompt.ASK_STATEMENT: "Please read your statement aloud now.",
    Prompt.SIGNED: "Thank you. Your signature has been recorded.",
}


@dataclass(frozen=True, eq=False)
class Recorded:
    """Any audio but the fixed English: from a pack, from a partner, or in another of Sayso's languages."""

    caption: str
    samples: audio.Samples
    translation: str = ""  # of the caption, for the signer's screen


@dataclass(frozen=True)
class Spoken:
    """Any text, in Sayso's own voice. It becomes `Recorded` just before it is played."""

    text: str  # as it is written
    otherwise: "tuple[Clip, ...] | None" = None  # stands in if it cannot be spoken. None ends the call.
    words: tuple[str, ...] = ()  # its spoken form, if that is not to be read from the text


Clip = Prompt | str | Recorded | Spoken  # a string is a single word, in the language of the call's pack


def file_of(clip: Prompt | str) -> str:
    """Its place in a pack."""
    return f"prompts/{clip.name.lower()}.wav" if isinstance(clip, Prompt) else f"words/{clip}.wav"


def path_of(clip: Prompt | str) -> Path:
    return ENGLISH / file_of(clip)


@cache
def sound_of(clip: Prompt | str) -> audio.Samples:
    return audio.load(path_of(clip))


def render(clips: Iterable[Clip]) -> audio.Samples:
    return np.concatenate([clip.samples if isinstance(clip, Recorded) else sound_of(clip) for clip in clips])


def text_of(clips: Iterable[Clip]) -> str:
    return " ".join(map(_caption, clips))


def captions_of(clips: Iterable[Clip]) -> str:
    """As `text_of`, which is for the record, but in the signer's language as far as that is written."""
    return " ".join((isinstance(clip, Recorded) and clip.translation) or _caption(clip) for clip in clips)


def _caption(clip: Clip) -> str:
    if isinstance(clip, Spoken):
        return clip.text
    return clip.value if isinstance(clip, Prompt) else clip.caption if isinstance(clip, Recorded) else clip


def digit_words(digits: str, language: str = "en") -> tuple[str, ...]:
    return tuple(languages.of(language).vocabulary.digits[int(digit)] for digit in digits)


def script() -> str:
    """What a pack's speaker must record: a line for each file."""
    return "".join(f"{file_of(prompt)}\t{text}\n" for prompt, text in SCRIPT.items())
