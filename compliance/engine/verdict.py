"""What the word check concludes about one turn of speech."""

from dataclasses import dataclass
from enum import StrEnum

from languages.answers import Answer
from speech.transcript import Transcript


class Reason(StrEnum):
    ACCEPTED = "accepted"
    NO_SPEECH = "no_speech"
    TOO_QUIET = "too_quiet"
    TOO_NOISY = "too_noisy"
    STOPPED_EARLY = "stopped_early"
    TOO_FEW_WORDS = "too_few_words"
    TERM_MISSED = "term_missed"  # everything else was right, so asking for those terms alone is enough
    NEGATION = "negation"  # a "not" was added or dropped
    REFUSAL = "refusal"
    WRONG_DIGITS = "wrong_digits"


@dataclass(frozen=True)
class TermResult:
    text: str  # its spoken form
    heard: bool


@dataclass(frozen=True)
class Verdict:
    reason: Reason
    transcript: Transcript
    content_heard: int = 0
    content_total: int = 0
    terms: tuple[TermResult, ...] = ()  # in the statement's order
    may_have_objected: bool = False  # too unclear to turn the caller back, so a person must listen
    answer: Answer | None = None  # to a question of yes or no

    @property
    def accepted(self) -> bool:
        return self.reason is Reason.ACCEPTED
