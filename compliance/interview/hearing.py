"""Hearing one stretch of an interview, with the same recognisers as a call and its second hearing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from compliance.engine.answers import AnswerListener
from compliance.engine.listening import judge_whole, listen_for_statement
from compliance.engine.statement import Statement
from compliance.engine.verdict import Reason, Verdict
from compliance.interview.findings import Span
from compliance.interview.sides import Side
from compliance.second_hearing.findings import Difference
from compliance.second_hearing.hearing import hear_again
from compliance.second_hearing.transcription import transcribe
from languages.answers import Answer
from languages.vocabulary import Vocabulary
from speech.asr.phone_guessing import guess_transcript
from speech.audio import Samples
from speech.transcript import Transcript, Word
from speech.word_model import OpenModel, WordModel


@dataclass(frozen=True)
class Reading:
    """What was made of the agent's words."""

    heard: str
    heard_by: str
    changes: list[str]  # to the text itself
    additions: list[str]  # before it or after it


@dataclass(frozen=True)
class Recognisers:
    vocabulary: Vocabulary
    signer_name: str
    min_share: float
    word_model: WordModel | None
    open_model: OpenModel | None

    def check_text(self, text: Statement, side: Side, span: Span) -> Verdict:
        return self.check_reading(text, side.clip(span))

    def check_reading(self, text: Statement, samples: Samples) -> Verdict:
        return judge_whole(listen_for_statement(text, self.min_share, word_model=self.word_model), samples)

    def check_answer(self, samples: Samples, *, accepts_no: bool) -> Verdict:
        """Nobody can ask again, so what the word check cannot make out goes to the open recogniser."""
        vocabulary = self.vocabulary
        listener = AnswerListener(vocabulary, accepts_no=accepts_no, word_model=self.word_model)
        if (verdict := judge_whole(listener, samples)).answer:
            return verdict
        if answer := vocabulary.answers.meaning_of([word.text for word in self.words_in(samples)]):
            reason = Reason.ACCEPTED if answer is Answer.YES or accepts_no else Reason.REFUSAL
            return replace(verdict, reason=reason, answer=answer, transcript=guess_transcript(samples))
        return verdict

    def words_in(self, samples: Samples) -> tuple[Word, ...]:
        """None without an open model."""
        if self.open_model is None:
            return ()
        heard = transcribe(samples, self.vocabulary, self.open_model, self.word_model)
        return tuple(Word(word.text, *heard.times(word.frames)) for word in heard.words)

    def hear_agent(self, text: Statement, samples: Samples, verdict: Verdict) -> Reading:
        """`verdict` is the word check's, on the text alone. The samples may hold more."""
        if self.open_model is None:
            return Reading("", "", list(_doubts_in(verdict, text, Transcript())), [])
        hearing = hear_again(text, samples, self.open_model, self.word_model)
        differences = [each for each in hearing.differences if not self._is_harmless(each)]
        at_an_edge = [
            each for each in differences if not each.written and each.parts.start in (0, len(text.parts))
        ]
        changes = [each.cause for each in differences if each not in at_an_edge]
        return Reading(
            hearing.transcript.text,
            hearing.recogniser,
            changes or list(_doubts_in(verdict, text, hearing.transcript)),
            [each.cause if each.said else "added something unclear" for each in at_an_edge],
        )

    def _is_harmless(self, difference: Difference) -> bool:
        """A lead-in is, unless it could negate what follows. Anywhere else, only fillers are."""
        if difference.written:
            return False
        vocabulary = self.vocabulary
        fillers = "|".join(map(re.escape, self.vocabulary.interviews.fillers))
        words = set(re.sub(rf"\b({fillers})\b", " ", difference.said).split())
        if difference.parts.start == 0:
            return words.isdisjoint(vocabulary.meanings.negatives)
        free = vocabulary.small_words | vocabulary.meanings.asides | {*vocabulary.split(self.signer_name)}
        return bool(difference.said) and words <= free


def _doubts_in(verdict: Verdict, text: Statement, transcript: Transcript) -> Iterator[str]:
    """The word check's. A term that it missed is cleared if the open recogniser wrote those very words."""
    if verdict.reason is Reason.NEGATION:
        yield "may have added or dropped a “not”"
    for number, term in enumerate(verdict.terms):
        ways = (
            f"({'|'.join(re.escape(' '.join(way)) for way in part.ways)})" for part in text.term(number).parts
        )
        if not (term.heard or re.search(f" {' '.join(ways)} ", f" {transcript.text} ")):
            yield f'did not clearly say "{term.text}"'
