"""Listens for a yes or a no. Whatever is not clearly one of the two is neither, and is asked for again."""

from collections.abc import Iterator
from dataclasses import replace

from compliance.engine.decoding.grammar import Cost, Insertion, InsertionKind, Token, saying
from compliance.engine.decoding.heard import Heard, aligned
from compliance.engine.decoding.script import Script, Slot
from compliance.engine.listening import Listener
from compliance.engine.statement import Part, Statement
from compliance.engine.verdict import Reason, Verdict
from languages.answers import Answer, Answers
from languages.vocabulary import Vocabulary
from speech.asr.acoustic_model import FRAME_RATE, Frames
from speech.asr.activity import SYLLABLE, is_speech
from speech.asr.decoder import PAUSE, UNKNOWN_SPEECH, Arc
from speech.transcript import Transcript, Word
from speech.word_model import WordModel

# As in `Cost`: how much better than a plain yes or no each must fit the sound.
_CLIPPED, _PHRASE, _HEDGE, _HARMLESS, _UNKNOWN = 2.0, 6.0, 12.0, 16.0, 16.0
_WORST_FIT = -3.0  # one in a hundred words cut from the training corpus fits some yes this well
_CUT_OFF = 0.05  # seconds: an answer that starts this soon may be the end of "I don't think that's right"


class AnswerListener(Listener):
    def __init__(
        self, vocabulary: Vocabulary, *, accepts_no: bool, word_model: WordModel | None = None
    ) -> None:
        self._answers, self._accepts_no = vocabulary.answers, accepts_no
        super().__init__(Statement((Part((self._answers.yes[:1],)),), vocabulary), word_model, 1)

    def _grammar(self) -> Iterator[Arc[Token]]:
        return _grammar(self._script, self._answers)

    def _judge(self) -> Verdict:
        frames = Frames.join(self._heard)
        speech = is_speech(frames.speech)
        if not speech.any():
            return Verdict(Reason.NO_SPEECH, Transcript(()))
        path = aligned(self._model, frames.vectors, self._follower.segments)
        words = tuple(Word(item.token.text, item.start, item.end, item.phones) for item in path if item.token)
        verdict = Verdict(Reason.TOO_FEW_WORDS, Transcript(words))

        def is_other_speech(item: Heard) -> bool:
            spoken = speech[round(item.start * FRAME_RATE) : round(item.end * FRAME_RATE)].sum()
            return not item.token and spoken >= SYLLABLE

        answer = self._answers.meaning_of(" ".join(word.text for word in words).split())
        is_clear = any(isinstance(item.token, Slot) and item.fit > _WORST_FIT for item in path)
        if not (answer and is_clear) or any(map(is_other_speech, path)):
            return verdict
        if answer is Answer.YES and words[0].start < _CUT_OFF:
            return verdict
        accepted = answer is Answer.YES or self._accepts_no
        return replace(verdict, reason=Reason.ACCEPTED if accepted else Reason.REFUSAL, answer=answer)


def _grammar(script: Script, answers: Answers) -> Iterator[Arc[Token]]:
    """Any phrases in any order. After any but a harmless one, a short pause ends the turn."""
    for node in (0, script.end):
        yield Arc(node, node, PAUSE, Cost.PAUSE)
        yield Arc(node, node, UNKNOWN_SPEECH, _UNKNOWN)
        for text in answers.harmless:
            yield from saying(script, Insertion(text, InsertionKind.ASIDE), node, node, _HARMLESS)
        for text in (*answers.yes, *answers.no, *answers.hedges):
            slot = Slot(text, 0, 0, script.end)
            is_plain = text in (answers.yes[0], answers.no[0])
            cost = _HEDGE if text in answers.hedges else 0 if is_plain else _PHRASE
            yield from saying(script, slot, node, script.end, cost)
            for phones in answers.clipped.get(text, ()):
                yield Arc(node, script.end, tuple(phones.split()), _CLIPPED, slot)
