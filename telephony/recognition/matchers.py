"""A matcher says what a turn expects and how to judge it. The ones here judge words, with the recogniser."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial
from typing import Any, ClassVar, Generic, TypeVar
from uuid import UUID

from compliance.engine import listening
from compliance.engine.answers import AnswerListener
from compliance.engine.requests import ReadingOrRequest, RequestToHear
from compliance.engine.rereading import Rereading, TermOrRereading
from compliance.engine.statement import Statement
from compliance.engine.verdict import Verdict
from languages.en.vocabulary import VOCABULARY as ENGLISH
from languages.vocabulary import Vocabulary
from signatures.models import Step
from speech.audio import Samples
from speech.word_model import WordModel
from telephony.recognition.recogniser_process import MakeListener
from telephony.recognition.replies import Reply, VoiceReply
from telephony.recognition.sound_listener import SpeechListener

HEAR_KEY = "8"
LONGEST_ANSWER = 45  # seconds, with the wait for it

AnyReply = TypeVar("AnyReply", Reply, VoiceReply)


class BargeIn(Enum):
    """What counts of a caller's speech while the prompt still plays."""

    ANSWER = auto()
    REFUSAL = auto()  # the prompt holds the very words wanted, so its echo must not pass for the answer
    NOTHING = auto()


class Matcher(ABC, Generic[AnyReply]):
    barge_in: ClassVar[BargeIn]
    keys: ClassVar[str] = ""  # any of these answers instead of speech

    @property
    @abstractmethod
    def longest(self) -> float:
        """The seconds after which the turn is cut off."""

    @abstractmethod
    def listener(self, word_model: WordModel | None) -> MakeListener: ...

    def refusal_listener(self, word_model: WordModel | None) -> MakeListener:
        return self.listener(word_model)

    @abstractmethod
    def judge(self, result: Any, samples: Samples, call_id: UUID) -> AnyReply:
        """The reply, from the listener's result. It may use the database if that is never provisional."""


class WordMatcher(Matcher[Reply]):
    barge_in = BargeIn.REFUSAL
    step: ClassVar[Step]

    @property
    @abstractmethod
    def asked(self) -> str: ...

    @property
    def longest(self) -> float:
        return 30 + 1.5 * len(self.asked.split())

    def judge(self, result: Verdict, samples: Samples, call_id: UUID) -> Reply:
        return Reply(self.step, self.asked, result, samples)


@dataclass(frozen=True)
class StatementMatcher(WordMatcher):
    barge_in, step = BargeIn.ANSWER, Step.STATEMENT

    statement: Statement
    min_share: float = listening.DEFAULT_MIN_SHARE  # of the content words

    @property
    def asked(self) -> str:
        return " ".join(self.statement.words)

    def listener(self, word_model: WordModel | None) -> MakeListener:
        return partial(listening.listen_for_statement, self.statement, self.min_share, word_model=word_model)


@dataclass(frozen=True)
class ReadingOrRequestMatcher(StatementMatcher):
    """A statement that Sayso could speak. The caller may ask for that, by key or in words."""

    keys = HEAR_KEY

    def listener(self, word_model: WordModel | None) -> MakeListener:
        return partial(ReadingOrRequest, self.statement, self.min_share, word_model=word_model)

    def judge(self, result: Verdict, samples: Samples, call_id: UUID) -> Reply:
        reply = super().judge(result, samples, call_id)
        return replace(reply, asks_to_hear=isinstance(result, RequestToHear))


@dataclass(frozen=True, kw_only=True)
class PhraseMatcher(StatementMatcher):
    """A part of the statement that has just been played."""

    barge_in, step = BargeIn.REFUSAL, Step.PHRASE

    text: str  # as the partner wrote it

    @property
    def asked(self) -> str:
        return self.text


@dataclass(frozen=True)
class TermMatcher(WordMatcher):
    """A term that was missed. The whole statement will do instead, and is then kept as a reading."""

    step = Step.TERM

    term: Statement
    whole: StatementMatcher

    @property
    def asked(self) -> str:
        return " ".join(self.term.words)

    @property
    def longest(self) -> float:
        return self.whole.longest

    def listener(self, word_model: WordModel | None) -> MakeListener:
        whole = self.whole
        return partial(TermOrRereading, self.term, whole.statement, whole.min_share, word_model=word_model)

    def refusal_listener(self, word_model: WordModel | None) -> MakeListener:
        return partial(listening.listen_for_term, self.term, word_model=word_model)

    def judge(self, result: Verdict, samples: Samples, call_id: UUID) -> Reply:
        if isinstance(result, Rereading):
            return self.whole.judge(result, samples, call_id)
        return super().judge(result, samples, call_id)


@dataclass(frozen=True)
class DigitsMatcher(WordMatcher):
    step = Step.DIGITS

    digits: str
    vocabulary: Vocabulary = ENGLISH

    @property
    def asked(self) -> str:
        return " ".join(self.digits)

    def listener(self, word_model: WordModel | None) -> MakeListener:
        return partial(listening.listen_for_digits, self.digits, self.vocabulary, word_model=word_model)


@dataclass(frozen=True)
class AnswerMatcher(WordMatcher):
    """A yes or a no. It counts only once the question has ended, as does a key."""

    barge_in, step, keys = BargeIn.NOTHING, Step.ANSWER, "12"

    question: str
    vocabulary: Vocabulary
    accepts_no: bool

    @property
    def asked(self) -> str:
        return self.question

    @property
    def longest(self) -> float:
        return LONGEST_ANSWER

    def listener(self, word_model: WordModel | None) -> MakeListener:
        return partial(AnswerListener, self.vocabulary, accepts_no=self.accepts_no, word_model=word_model)


@dataclass(frozen=True)
class OpenAnswerMatcher(WordMatcher):
    """An answer in the signer's own words, which are left to the second hearing."""

    barge_in, step = BargeIn.NOTHING, Step.OPEN_ANSWER

    question: str
    expected_seconds: float  # of speech

    @property
    def asked(self) -> str:
        return self.question

    @property
    def longest(self) -> float:
        return LONGEST_ANSWER

    def listener(self, word_model: WordModel | None) -> MakeListener:
        return partial(SpeechListener, self.expected_seconds)
