"""Both checks of a reading's words, as a call and then a worker make them."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

import languages
from compliance.engine.answers import AnswerListener
from compliance.engine.listening import judge, listen_for_statement
from compliance.engine.statement import Statement
from compliance.engine.verdict import Reason, Verdict
from compliance.second_hearing.answers import hear_yes_or_no
from compliance.second_hearing.hearing import compare
from compliance.second_hearing.transcription import Transcription, transcribe
from languages.answers import Answer
from languages.vocabulary import Vocabulary
from signatures.doubts import doubt_remains
from speech.audio import Samples
from speech.transcript import Transcript
from speech.word_model import OpenModel, WordModel

UNCHECKED = Verdict(Reason.ACCEPTED, Transcript(()))  # in a language that has no check in the call


@dataclass(frozen=True)
class WordCheckResult:
    verdict: Verdict  # in the call
    stands: bool  # with no auditor, as far as its words go


class WordChecks:
    def __init__(self, word_model: WordModel | None, open_model: OpenModel | None) -> None:
        self.word_model, self.open_model = word_model, open_model
        self._transcribed = lru_cache(maxsize=2)(self._transcribe)  # one sound meets many statements

    def __call__(self, statement: Statement, samples: Samples) -> WordCheckResult:
        """The sound comes in the chunks of a call, and is cut off wherever a call would end the turn."""
        answers = statement.vocabulary.answers
        is_question = statement.term_count == 1 and statement.words == answers.yes[:1]  # "[yes]"
        verdict, heard = self._in_the_call(statement, samples, is_question=is_question)
        if not (verdict.accepted and self.open_model):
            return WordCheckResult(verdict, stands=False)
        transcription = self._transcribed(heard.tobytes(), statement.vocabulary)
        if is_question:
            answer = hear_yes_or_no(transcription, Answer.YES, statement.vocabulary)
            return WordCheckResult(verdict, stands=not answer.hearing.differences)
        hearing = compare(statement, transcription)
        in_doubt = doubt_remains(may_have_objected=verdict.may_have_objected, is_plain=hearing.is_plain)
        return WordCheckResult(verdict, stands=not (hearing.differences or in_doubt))

    def _in_the_call(
        self, statement: Statement, samples: Samples, *, is_question: bool
    ) -> tuple[Verdict, Samples]:
        if not languages.find(statement.vocabulary.code):
            return UNCHECKED, samples
        listener = (
            AnswerListener(statement.vocabulary, accepts_no=False, word_model=self.word_model)
            if is_question
            else listen_for_statement(statement, word_model=self.word_model)
        )
        return judge(listener, samples), samples[: listener.length]

    def _transcribe(self, sound: bytes, vocabulary: Vocabulary) -> Transcription:
        assert self.open_model
        return transcribe(np.frombuffer(sound, np.int16), vocabulary, self.open_model, self.word_model)
